// Rewrites programs and data for 32 bits: float64 becomes float32, and an integer beyond int32
// gives way to a stand-in. int64 stays, since indices need it.
#ifndef EDGEWISE_NARROWING_NARROWER_H
#define EDGEWISE_NARROWING_NARROWER_H

#include "corpus/case/case.h"

// Nobody documents what becomes of an integer that does not fit, so several things are tried.
typedef enum {
    STAND_IN_NONE, // it stays
    STAND_IN_NEAREST,
    STAND_IN_WRAPPED,
    STAND_IN_MOST,
    STAND_IN_LEAST,
    STAND_IN_ZERO,
    STAND_IN_SCATTERED, // another number each time
} StandIn;

enum { STAND_IN_COUNT = STAND_IN_SCATTERED + 1 };

// Arithmetic on Python's integers whose result is beyond int32, such as `2 ** 40`.
typedef struct {
    const Expr *call;
    int64_t result;
} WideCall;

typedef struct {
    Arena *arena;
    int wide_call_count;
    WideCall *wide_calls;
    StandIn stand_in;
    // Floats beyond float32's range, infinities too, become its largest number. OpenVINO does that
    // to float64 inputs, constants and outputs.
    bool saturates;
    bool converts_bits; // view(dtype) to 64 bits becomes a cast; otherwise it may become invalid
    int64_t floats, integers; // how many of each have been met that need narrowing
    bool estimates;           // the second oracle evaluates the narrowed program
} Narrower;

// The case must be valid.
Narrower narrower_for(Arena *arena, const Case *subject);

// Its statements and outputs; the inputs stay as they are declared.
Program narrow_program(Narrower *narrower, const Program *program);
void narrow_integers(Narrower *narrower, void *int64_data, int64_t count);
// The first keeps the dtype; the second also rounds float64 to float32.
Tensor narrow_values(Narrower *narrower, const Tensor *tensor);
Tensor narrow_tensor(Narrower *narrower, const Tensor *tensor);

#endif
