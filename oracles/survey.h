// Which operators of a case meet which edges, as the reference sees them in its runs.
#ifndef EDGEWISE_SURVEY_H
#define EDGEWISE_SURVEY_H

#include "corpus/case/case.h"

// Each holds for a call if it holds for a tensor that the call takes or gives, in any run.
typedef enum {
    EDGE_EMPTY,   // has no elements; for a write by index, also: selects none
    EDGE_RANK0,   // has rank 0
    EDGE_BOOL,    // is bool
    EDGE_DYNAMIC, // changes shape between runs; for a write by index, also: its selection does
    EDGE_STRIDED, // is an operand, and is permuted, stepped, offset or expanded in memory
    EDGE_SPECIAL, // holds NaN, an infinity, -0.0, or an extreme of a signed integer type
    EDGE_MASK,    // is a mask in an index
    EDGE_WRITE,   // is written in place
} Edge;

enum { EDGE_COUNT = EDGE_WRITE + 1 };
extern const char *const EDGE_NAMES[EDGE_COUNT];

typedef struct {
    OpId op;
    DType dtype;       // of the result
    unsigned edges;    // bit 1 << Edge
    int rank;          // of the result
    bool takes_scalar; // where a tensor could stand
    bool empties;      // in some run, it makes or selects nothing although no operand is empty
} Use;

typedef struct {
    int use_count;
    Use *uses;               // the calls that make or change a tensor, in the order of evaluation
    unsigned edges;          // of all uses together, and special values in any input
    bool special_inputs;     // an input holds a special value
    bool bool_boundary;      // an input or an output is bool
    bool only_empty_outputs; // in every run
} Survey;

// NaN, an infinity, -0.0, or an extreme of a signed integer type.
bool element_is_special(const Tensor *tensor, int64_t at);
bool float_is_special(double value);

// The case must be valid.
Survey survey_case(Arena *arena, const Case *subject);

#endif
