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
    LINE_IF,     // if value: body; it has no target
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
    int variable_count; // indices and locals are numbered together
} Kernel;

typedef enum {
    STEP_COMPUTE,  // works out the uniform term `value`, into its slot
    STEP_READ,     // sets `symbol` to the load `value`
    STEP_ALLOCATE, // `value` elements
    STEP_EMBED,    // fills the buffer with `constant`
    STEP_KERNEL,
    STEP_SWEEP, // the kernel, for each `symbol` of 1, 2, 4... below `value`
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

static inline void block_add(Arena *arena, Block *block, Line line) {
    ARENA_PUSH(arena, block->lines, block->count, line);
}

static inline Term *kernel_variable(Terms *terms, Kernel *kernel, TermKind kind, DType type) {
    return term_variable(terms, kind, type, kernel->variable_count++);
}

// The one line of a kernel that does nothing but store each point's own element, or NULL.
Line *kernel_lone_store(const Kernel *kernel);

// Calls `visit` on the place of each term that a step holds, but not on their arguments.
typedef void TermVisitor(void *context, Term **place);
void loops_visit(Step *step, TermVisitor *visit, void *context);
// Puts each of those terms through term_rewrite.
void loops_rewrite(Terms *terms, Step *step, TermRewriter *rewriter, void *context);

// Calls `visit` on each element that a step reads or stores.
typedef void AccessVisitor(void *context, const Term *element, bool stores);
void loops_visit_accesses(const Step *step, AccessVisitor *visit, void *context);
void term_visit_loads(const Term *term, AccessVisitor *visit, void *context);

// Where in the list of steps a buffer is used.
typedef struct {
    Term *count;    // of its elements; NULL for an input
    int last_use;   // past the last step for an input or a result, which the host reads
    int last_store; // or -1
    int reading_steps, storing_steps; // the host counts as one that reads
} BufferUse;

// By buffer.
BufferUse *loops_buffer_uses(const Loops *loops);

#endif
