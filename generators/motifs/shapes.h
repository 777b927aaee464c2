// The sizes of one graft of a motif.
#ifndef EDGEWISE_MOTIFS_SHAPES_H
#define EDGEWISE_MOTIFS_SHAPES_H

#include "generators/generate/builder.h"
#include "generators/motifs/motif.h"

// Start with `Shapes shapes = {motif}`.
typedef struct {
    const Motif *motif;
    Extent sizes[MOST_SIZE_NAMES];
    unsigned known, fixed; // a bit for each name; a fixed one is a size of a tensor that exists
    Form leading;          // what `...` stands for
    bool knows_leading;
} Shapes;

typedef struct {
    int equal; // how often, in percent, all free sizes are the same
    int least; // of a free size
} SizeWishes;

// Makes the parameter have this form, or returns false and changes nothing.
bool shapes_fit(Builder *builder, Shapes *shapes, const MotifParam *param, const Form *form);
// Draws all that is still open.
void shapes_draw(Builder *builder, Shapes *shapes, SizeWishes wishes);

// Each changes one size that has been drawn, and abandons if none may change.
void shapes_make_dynamic(Builder *builder, Shapes *shapes);
void shapes_make_empty(Builder *builder, Shapes *shapes);
void shapes_make_one(Builder *builder, Shapes *shapes);
// The largest parameter gets about that many elements.
void shapes_make_large(Builder *builder, Shapes *shapes, int64_t elements);

Extent shapes_size(const Shapes *shapes, const Term *term);
Form shapes_form(const Shapes *shapes, const MotifParam *param);
// The elements of the largest parameter, in any run; an empty axis counts as 1.
double shapes_largest(const Shapes *shapes);

#endif
