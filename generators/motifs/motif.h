// A motif: a small program that optimizers look for, with its dtypes and sizes left open.
// docs/motifs.md has the format.
#ifndef EDGEWISE_MOTIFS_MOTIF_H
#define EDGEWISE_MOTIFS_MOTIF_H

#include "corpus/case/case.h"

enum { MOST_MOTIF_PARAMS = 24, MOST_SIZE_NAMES = 24, USUAL_MOTIF_WEIGHT = 2 };

typedef enum { TERM_NUMBER, TERM_NAME, TERM_SUM, TERM_DIFFERENCE, TERM_PRODUCT } TermKind;

// A size as it is written, such as `2 * n + 1`.
typedef struct Term Term;
struct Term {
    TermKind kind;
    int64_t number; // or the position of the name
    const Term *left, *right;
};

typedef struct {
    const char *name; // for `one_of(16, 17)`, that text
    int choice_count; // 0 for a size that is free
    int64_t *choices;
} SizeName;

typedef struct {
    const char *name;
    unsigned dtypes; // a bit for each; parameters with the same set get the same dtype
    bool constant, positive, distinct;
    const Term *below; // NULL, or it holds positions on an axis of this size
    bool has_leading;  // `...`
    int rank;          // without those axes
    const Term *sizes[MAX_RANK];
    const Layout *layout;
} MotifParam;

// A statement, without comments and on one line.
typedef struct {
    const char *text;
    int number; // in the file
} MotifLine;

typedef struct {
    const char *name, *file;
    int line, weight;
    bool is_built_in;
    int param_count, size_count, body_count;
    MotifParam *params;
    SizeName *sizes;
    MotifLine *body;
    const Case *source; // in place of a body, for a motif that is a case file; it may have no runs
} Motif;

typedef struct MotifList {
    int count;
    Motif *items;
} MotifList;

// The position of that name among the motif's sizes; it is added if it is new.
int motif_size_named(Arena *arena, Motif *motif, const char *name);
// "FILE:LINE: motif NAME", for a diagnostic.
const char *motif_place(Arena *arena, const Motif *motif, int line);
// Fails if there are more parameters or names of sizes than a graft can take.
bool motif_within_limits(const Motif *motif, Diagnostic *diagnostic);

// Whether its text has the operator's name as a word, so that it may well call it.
bool motif_mentions(const Motif *motif, OpId op);

// The case's named sizes are left open. Its dtypes, layouts and constants stay.
Motif motif_of_case(Arena *arena, const char *path, const Case *source);

#endif
