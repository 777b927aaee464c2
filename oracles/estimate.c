#include "oracles/estimate.h"

#include "oracles/floats/arithmetic.h"
#include "oracles/interpreter/sampling.h"

// With fewer random samples, all of them would too often lie near the truth by chance.
enum { RANDOM_SAMPLES = 8, SAMPLES = RANDOM_SAMPLES + 2 };

static Status run_with(Sampling *sampling, Keep keep, Evaluation *evaluation,
                       const Program *program, const Run *run, RunExpectation *expected) {
    sampling->keep = keep;
    evaluation->machine.sampling = sampling;
    real_arithmetic = keep == KEEP_ESTIMATE ? ARITHMETIC_TRUTH : ARITHMETIC_SAMPLE;
    Status status = evaluation_run(evaluation, program, run, expected);
    real_arithmetic = ARITHMETIC_INTERVALS;
    evaluation->machine.sampling = NULL;
    return status;
}

// `evaluation` only says how to evaluate, and gets the reason for a failure.
static Status take_sample(Sampling *sampling, Keep keep, Evaluation *evaluation,
                          const Program *program, const Run *run) {
    Arena scratch = {0};
    Evaluation own = *evaluation;
    own.machine.arena = &scratch;
    RunExpectation unused;
    Status status = run_with(sampling, keep, &own, program, run, &unused);
    if (status != STATUS_OK) {
        evaluation->statement = own.statement;
        evaluation->machine.message =
            arena_printf(evaluation->machine.arena, "%s", own.machine.message);
    }
    arena_free(&scratch);
    return status;
}

// A bool, an index or a shape on which the samples disagree needs no check of its own: it comes
// from a float whose estimate straddles a jump, and there the last evaluation gives up.
Status estimate_run(Evaluation *evaluation, const Program *program, const Run *run,
                    RunExpectation *expected) {
    Sampling sampling = {0};
    Status status = STATUS_OK;
    for (int sample = 0; sample < SAMPLES && status == STATUS_OK; sample++) {
        Keep keep = sample == 0 ? KEEP_OUTWARD : sample == 1 ? KEEP_DOWNWARD : KEEP_RANDOM;
        status = take_sample(&sampling, keep, evaluation, program, run);
        sample_log_end_sample(&sampling.log);
    }
    if (status == STATUS_OK)
        status = run_with(&sampling, KEEP_ESTIMATE, evaluation, program, run, expected);
    sampling_free(&sampling);
    return status;
}

Status estimate_values(Evaluation *evaluation, const Program *program, const Run *run,
                       RunExpectation *expected) {
    Sampling sampling = {0};
    Status status = run_with(&sampling, KEEP_VALUE, evaluation, program, run, expected);
    sampling_free(&sampling);
    return status;
}
