// What PyTorch has, from pytorch_names.txt. A line of it is a public name, perhaps with the reason
// why its kind is left out; or the schema of an overload of torch.ops.aten:
//     sum.dim_IntList core self:tensor dim:ints? keepdim:bool=False * dtype:other?=None
#ifndef EDGEWISE_PYTORCH_NAMES_H
#define EDGEWISE_PYTORCH_NAMES_H

#include "corpus/case/arena.h"
#include "corpus/case/ops.h"

// NULL if PyTorch has no such name; or else why the language lacks it, as a sentence's end.
const char *pytorch_why_left_out(Arena *arena, const char *name);

typedef struct {
    const char *name;
    const char *kind; // tensor, tensors, number, int, ints (a list, or one for all), list, bool,
                      // word, other
    const char *fallback; // the default as Python writes it, or NULL
    bool takes_none, keyword_only;
} SchemaArgument;

enum { MOST_SCHEMA_ARGUMENTS = 32 };

typedef struct Schema Schema;
struct Schema {
    const char *name, *overload;
    bool is_core;
    int count;
    SchemaArgument arguments[MOST_SCHEMA_ARGUMENTS];
    const char *rest; // of the file
};

// The first overload of that name, or with NULL of any; and the one after it. NULL at the end.
const Schema *schema_first(Arena *arena, const char *name);
const Schema *schema_next(Arena *arena, const Schema *schema, const char *name);

// The rows of the table that may stand for an operator of aten, which have one of `spellings`.
int schema_rows(const Schema *schema, bool *in_place, unsigned *spellings);
// The parameter of that row that takes the schema's argument, or -1.
int schema_slot(const Schema *schema, int argument, OpId op);

#endif
