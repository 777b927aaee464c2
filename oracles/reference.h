// The reference interpreter: what a case must give.
#ifndef EDGEWISE_REFERENCE_H
#define EDGEWISE_REFERENCE_H

#include "corpus/case/case.h"
#include "corpus/case/outcome.h"
#include "oracles/expected.h"

typedef struct {
    const char *inconclusive; // NULL, or why this run has no right answer; the rest is then unset
    Expected *outputs;        // one per returned value
    Expected *inputs_after;   // one per input
    bool estimated;           // some tensor is
    bool malformed;           // a call is, and PyTorch only skips the check, as on an empty tensor
} RunExpectation;

typedef struct {
    RunExpectation *runs;
} Expectation;

// Evaluates every run from its inputs; stored outputs play no part. Fails, naming the statement
// and the run, on a case that PyTorch rejects or that breaks a rule or a limit of the language.
bool reference_expect(Arena *arena, const Case *subject, Expectation *expectation,
                      Diagnostic *diagnostic);
// The same, but fails also at a tensor of more than `most_elements`, before any time goes into it.
bool reference_expect_within(Arena *arena, const Case *subject, int64_t most_elements,
                             Expectation *expectation, Diagnostic *diagnostic);

// As reference_expect, and then expectation_deepen. Whatever gives a verdict needs this one.
bool reference_expect_deeply(Arena *arena, const Case *subject, Expectation *expectation,
                             Diagnostic *diagnostic);
// Asks the second oracle about each run that is inconclusive or vague. That takes a dozen
// evaluations of such a run, and changes nothing else.
void expectation_deepen(Arena *arena, const Case *subject, Expectation *expectation);
// Whether the second oracle has a say in some run.
bool expectation_is_estimated(const Case *subject, const Expectation *expectation);
bool expectation_is_malformed(const Case *subject, const Expectation *expectation);

// The reason of the first inconclusive run, or NULL.
const char *expectation_inconclusive(const Case *subject, const Expectation *expectation);

// Names the first output, or input afterwards, that is vague; or NULL. Such a case never passes.
const char *expectation_vague(Arena *arena, const Case *subject, const Expectation *expectation);

// The values of a conclusive run, as a backend would return them.
RunResult expectation_result(Arena *arena, const Case *subject, const RunExpectation *expected);

// Makes `result` the stored outputs of `run`, with a `mutated` entry for each changed input.
void run_store(Arena *arena, const Program *program, Run *run, const RunResult *result);
// The same, with the reference's own answer to that run of the case.
void run_store_expected(Arena *arena, Case *subject, int run, const RunExpectation *expected);

// A call that has just been evaluated. A tensor comes as a dense copy that the observer may keep.
typedef struct {
    int run;
    int statement;
    const Expr *call;
    const Tensor *tensor; // if the call's type is TYPE_TENSOR
    int64_t integer;      // if it is TYPE_INT
} Observation;

typedef void Observer(void *context, const Observation *observation);

// Shows every call of every run to `observer`, up to where a run is invalid, or has no
// right answer for another reason than the width of its intervals.
void reference_observe(Arena *arena, const Case *subject, Observer *observer, void *context);

#endif
