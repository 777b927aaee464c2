// Swarm testing: each case draws its own operators, dtypes and features, and leaves out the rest.
// What is left out makes room for rare combinations of what stays.
#ifndef EDGEWISE_SWARM_H
#define EDGEWISE_SWARM_H

#include "generators/options.h"
#include "generators/random.h"

typedef struct {
    int runs, steps;
    int op_weights[MAX_OPS];
    int op_count;
    uint16_t ops[MAX_OPS]; // those that have a weight
    int dtype_weights[DTYPE_COUNT];
    bool takes_gradient;
    int top_rank;
    int64_t room; // the most elements of an input

    // How often, in percent, each feature is taken where it could be.
    int dynamic;       // a size that changes between runs
    int empty;         // a size of 0
    int wide;          // a size round a vector width
    int run_time;      // an integer known only at run time
    int masks;         // a mask in an index
    int positions;     // an integer tensor in an index
    int in_place;      // the in-place form of an operator
    int special;       // NaN, an infinity, -0.0, an extreme
    int rough;         // a float that is not a small dyadic number
    int mixed;         // operands of different dtypes
    int layouts;       // an input that is not dense
    int constants;     // an input that is part of the model
    int chains;        // an operator applied to its own result
    int overwrites;    // a write to what has just been read
    int extra_outputs; // a value that is returned although it is used
} Swarm;

Swarm swarm_draw(Random *random, const GeneratorOptions *options);

// How often a case takes that composite, against the others.
int swarm_composite_weight(const GeneratorOptions *options, int op);

typedef bool OpChooser(OpId op, int context);
// One of the operators that `admits` takes, or of all if it is NULL, by weight. -1 if there is
// none.
int swarm_draw_op(const Swarm *swarm, Random *random, OpChooser *admits, int context);

#endif
