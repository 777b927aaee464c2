// The judgement of one case on one backend.
#ifndef EDGEWISE_RESULT_H
#define EDGEWISE_RESULT_H

#include "corpus/case/outcome.h"

// Which of the two has judged a result: docs/deep-programs.md.
typedef enum { ORACLE_NONE, ORACLE_INTERVALS, ORACLE_STOCHASTIC } Oracle;

typedef struct {
    Verdict verdict;
    const char *phase;        // where the backend stopped; NULL if it ran to the end
    const char *message;      // NULL for a pass
    bool reference_disagrees; // with the stored outputs, so that no backend was asked
    bool flaky;
    bool screened; // the backend has taken a shortcut, so a failure is yet to be seen without it
    const char *layer;   // the first that fails, where the backend has several and they were tried
    const char *culprit; // the part of the compiler that is to blame, where the backend names one
    const char *cause; // the fault in words that all its failures share, where the backend has some
    const char *digest; // of a wrong result: how it is wrong; DIGEST_ANY if that varies
    Oracle oracle;      // of a pass or a wrong result
} Outcome;

#define DIGEST_ANY "any"
// The layer of a failure that a case shows only when it is compiled together with others.
#define LAYER_PACK "pack"

// A line of what `replay` and `gate` report.
typedef struct {
    const char *path;
    const char *backend; // NULL where `path` could not be judged; the message then says why
    const char *planted; // the fault, or NULL
    Outcome outcome;
    double seconds;
} Result;

// NULL for ORACLE_NONE.
static inline const char *oracle_name(Oracle oracle) {
    return oracle == ORACLE_NONE ? NULL : oracle == ORACLE_INTERVALS ? "intervals" : "stochastic";
}

static inline bool verdict_is_wrong_result(Verdict verdict) {
    return verdict == VERDICT_WRONG_VALUE || verdict == VERDICT_WRONG_SHAPE ||
           verdict == VERDICT_WRONG_DTYPE;
}

#endif
