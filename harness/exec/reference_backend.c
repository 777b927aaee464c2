// The `reference` backend: its session is the expectation of the case at hand.
#include "harness/exec/reference_backend.h"

#include <stdlib.h>

#include "oracles/estimate.h"

static void *reference_open(const BackendConfig *config, Diagnostic *diagnostic) {
    (void)config;
    Expectation *session = calloc(1, sizeof *session);
    if (!session)
        diagnose(diagnostic, "out of memory");
    return session;
}

static bool reference_compile(void *session, Job *job) {
    Diagnostic diagnostic;
    job->enter(job, "evaluate");
    return reference_expect(job->arena, job->subject, session, &diagnostic) ||
           job_fail(job, VERDICT_INTERNAL, "%s", diagnostic.message);
}

// A run on which the intervals give up is sent only if the second oracle can judge it.
static bool reference_run(void *session, Job *job, int run, RunResult *result) {
    const RunExpectation *expected = &((const Expectation *)session)->runs[run];
    RunExpectation values;
    if (expected->inconclusive) {
        Evaluation evaluation = {{job->arena}};
        if (estimate_values(&evaluation, &job->subject->program, &job->subject->runs[run],
                            &values) != STATUS_OK)
            return job_fail(job, VERDICT_INTERNAL, "%s", expected->inconclusive);
        expected = &values;
    }
    *result = expectation_result(job->arena, job->subject, expected);
    return true;
}

const Backend REFERENCE_BACKEND = {
    .name = "reference",
    .summary = "the reference interpreter, which says what is right",
    .timeout_seconds = 600,
    .open = reference_open,
    .compile = reference_compile,
    .run = reference_run,
    .close = free,
};
