// From a builder to a case: what is returned, how the program reads, and the stored outputs.
#ifndef EDGEWISE_GENERATE_FINISH_H
#define EDGEWISE_GENERATE_FINISH_H

#include "generators/generate/builder.h"
#include "generators/generate/generated.h"

// False if the program is not worth keeping, or lacks what the profile asks for.
bool finish_case(Builder *builder, Generated *generated);

#endif
