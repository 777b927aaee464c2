// Runs a composite's recipe, with the generator as its host: docs/operators.md.
#ifndef EDGEWISE_GENERATE_RECIPE_H
#define EDGEWISE_GENERATE_RECIPE_H

#include "generators/generate/builder.h"

// `self` may be NULL. Returns the slots of `arguments` that the recipe has decided, a bit for each.
unsigned recipe_draw(Builder *builder, OpId op, const Operand *self, const Expr **arguments);

#endif
