// What comes of giving a case to a backend.
#ifndef EDGEWISE_OUTCOME_H
#define EDGEWISE_OUTCOME_H

#include "corpus/case/parser.h"
#include "corpus/case/tensor.h"

typedef enum {
    VERDICT_PASS,
    VERDICT_WRONG_VALUE,
    VERDICT_WRONG_SHAPE,
    VERDICT_WRONG_DTYPE,
    VERDICT_CRASH,
    VERDICT_ERROR,
    VERDICT_TIMEOUT,
    VERDICT_UNSUPPORTED,
    VERDICT_INCONCLUSIVE,
    VERDICT_INTERNAL,
} Verdict;

enum { VERDICT_COUNT = VERDICT_INTERNAL + 1 };

const char *verdict_name(Verdict verdict);
bool verdict_parse(const char *name, Verdict *verdict);
bool verdict_is_divergence(Verdict verdict);

// The included compiler with every optional pass off. Each further layer adds the pass of its name.
#define LAYER_UNOPTIMIZED "unoptimized"

// What one run produced.
typedef struct {
    int output_count;
    Tensor *outputs;
    Tensor *inputs_after; // one per input, changed or not
} RunResult;

// What a backend tells of its work on one case, beside the results.
typedef struct {
    Lines rewrites; // those that fired, if they were wanted: each once, as "KIND NAME"
    int compiles;   // how many programs it made of the case; 0 if it does not say
    bool screened;  // it took a shortcut that users do not take, so a failure is only a suspicion
    bool apart;     // it was in a pack, but was compiled as it would be alone
} Effort;

#endif
