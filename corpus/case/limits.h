// The stated limits of a case. Anything beyond them is refused as bad input.
#ifndef EDGEWISE_LIMITS_H
#define EDGEWISE_LIMITS_H

enum {
    MAX_FILE_BYTES = 512 << 20, // of JSON, after unzipping
    MAX_TEXT_BYTES = 64 << 20,  // of that, beside the data of tensors
    MAX_STATEMENTS = 10000,     // the `return` included
    MAX_NESTING = 64,           // of JSON, and of an expression
    MAX_RANK = 8,
    MAX_ITEMS = 4096,        // of a tuple that an operator makes
    MAX_RUN_BYTES = 1 << 30, // the inputs of one run and every tensor that it makes, together
};

#endif
