// Program to text, in one spelling of arguments that the parser reads back as the same program.
#ifndef EDGEWISE_PRINTER_H
#define EDGEWISE_PRINTER_H

#include "corpus/case/parser.h"

// The last line of `program` is the `return`. The statements of `v, i = x.sort()` share a line.
Source program_print(Arena *arena, const Program *program);

// Statement `statement_count` is the `return`.
const char *program_print_statement(Arena *arena, const Program *program, int statement);

#endif
