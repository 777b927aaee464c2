// The loop IR: a list of steps that the host takes in order. All elements are computed by kernels;
// the rest is sizes and memory. It knows no target: printing it is a dialect's job.
#ifndef EDGEWISE_LOOPS_H
#define EDGEWISE_LOOPS_H

#include "backends/compiler/graph.h"
#include "backends/compiler/term.h"

typedef enum {
    LINE_DEFINE, // variable = value
    LINE_ASSIGN, // the same, to a variable that is defined
    LINE_STORE,  // target = value
    LINE_UPDATE, // the same, where `value` reads `target` and other points may update it too
    LINE_LOOP,   // for target from 0 to below value: body
} LineKind;

typedef struct Line Line;

typedef struct {
    int count;
    Line *lines;
} Block;

struct Line {
    LineKind kind;
    Term *target; // a local, an index, or the load of the element that is stored
    Term *value;
    Block *body;
};

// A body that runs once for each point of a domain, in any order or all at once.
typedef struct {
    const Node *origin;
    int rank;
    Term **extents;
    Term *count;    // of points
    Term **point;   // an index for each axis
    Term *position; // of the point, in row-major order
    Block body;
} Kernel;

typedef enum {
    STEP_COMPUTE,  // works out the uniform term `value`, into its slot
    STEP_READ,     // sets `symbol` to the load `value`
    STEP_ALLOCATE, // `value` elements
    STEP_EMBED,    // fills the buffer with `constant`
    STEP_KERNEL,
    STEP_RELEASE,
} StepKind;

typedef struct {
    StepKind kind;
    int buffer;
    Term *value, *symbol;
    const Tensor *constant;
    Kernel *kernel;
} Step;

enum { NO_BUFFER = -1 };

// A tensor that the host and the program both see.
typedef struct {
    int buffer;
    DType dtype;
    int rank;
    Term **sizes;
} Port;

// Start with `Loops loops = {terms, program}`.
typedef struct {
    Terms *terms;
    const Program *program;
    int step_count;
    Step *steps;
    int buffer_count;
    DType *buffers;
    Port *inputs; // the host fills buffer k with input k, in its layout, and sets the size symbols
    // Dense. The outputs, then a port for each input: that input, if its shape was changed in
    // place, or else NO_BUFFER.
    int result_count;
    Port *results;
} Loops;

static inline void loops_add(Loops *loops, Step step) {
    ARENA_PUSH(loops->terms->arena, loops->steps, loops->step_count, step);
}

// Calls `visit` on the place of each term that a step holds, but not on their arguments.
typedef void TermVisitor(void *context, Term **place);
void loops_visit(Step *step, TermVisitor *visit, void *context);

#endif
