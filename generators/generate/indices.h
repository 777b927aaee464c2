// What goes between the brackets of `x[...]`.
#ifndef EDGEWISE_GENERATE_INDICES_H
#define EDGEWISE_GENERATE_INDICES_H

#include "generators/generate/builder.h"

typedef enum {
    INDEX_TO_READ,
    INDEX_TO_WRITE, // picks no element twice
    INDEX_TO_VIEW,  // holds no tensor
} IndexUse;

const Expr *draw_index(Builder *builder, const Form *form, IndexUse use);
// Tensors alone, for the leading axes, as index_put takes them.
const Expr *draw_index_tensors(Builder *builder, const Form *form, IndexUse use);
const Expr *draw_slice(Builder *builder, Extent size);
// `tensor[index]`, evaluated but not added.
const Operand *index_probe(Builder *builder, const Operand *tensor, const Expr *index);

#endif
