// A program: declared inputs, straight-line statements, and the tensors returned.
// Each variable is bound once; binding a name again makes another variable of that name.
#ifndef EDGEWISE_PROGRAM_H
#define EDGEWISE_PROGRAM_H

#include "corpus/case/expr.h"
#include "corpus/case/tensor.h"

enum { NO_VARIABLE = -1 };

typedef struct {
    const char *name; // NULL for a static dimension; equal names are equal sizes
    int64_t size;     // static only
} Dim;

typedef struct {
    int variable;
    DType dtype;
    int rank;
    Dim dims[MAX_RANK];
    const Layout *layout; // NULL is dense and row-major
    bool constant;        // part of the model: static, the same in every run, never written
} Input;

// `variable = value`, or an in-place call on its own.
typedef struct {
    int variable;
    const Expr *value;
} Statement;

typedef struct {
    int variable_count;
    const char **names; // by variable; some variables may be unused
    int input_count;
    Input *inputs;
    int statement_count; // without the `return`
    Statement *statements;
    int output_count;
    const Expr **outputs;
} Program;

static inline const char *program_input_name(const Program *program, int input) {
    return program->names[program->inputs[input].variable];
}

// The same program with variables numbered in order, and named by us alone: inputs x0, x1...,
// results t0, t1..., dimensions n0, n1... What it prints holds no text of the original.
Program program_renamed(Arena *arena, const Program *program);

bool dim_equal(const Dim *a, const Dim *b);
bool program_equal(const Program *a, const Program *b);

// The calls that make or change a tensor.
int program_operator_count(const Program *program);
bool program_calls(const Program *program, OpId op);

#endif
