// What the generator and the mutator make.
#ifndef EDGEWISE_GENERATE_GENERATED_H
#define EDGEWISE_GENERATE_GENERATED_H

#include "oracles/reference.h"

typedef struct {
    Case subject; // with the reference's outputs stored
    Expectation expectation;
} Generated;

#endif
