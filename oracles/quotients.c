#include "oracles/quotients.h"

#include "oracles/evaluation.h"
#include "oracles/narrowing/slice.h"

typedef enum { NONE_OPEN, BOUNDED, AT_JUMP } Quotients;

static Quotients evaluate(Arena *scratch, const Program *program, const Run *run,
                          RunExpectation *found) {
    int64_t open = 0;
    Evaluation evaluation = {{scratch, .open_quotients = &open}};
    Status status = evaluation_run(&evaluation, program, run, found);
    return open == 0 ? NONE_OPEN : status == STATUS_OK ? BOUNDED : AT_JUMP;
}

// An open quotient that meets a jump excuses only the tensors that hang on it.
static bool is_explained(Arena *scratch, const Case *subject, int run, const RunResult *result,
                         const Difference *difference) {
    const Run *given = &subject->runs[run];
    Expectation wider = {ARENA_ARRAY(scratch, RunExpectation, subject->run_count)};
    Quotients whole = evaluate(scratch, &subject->program, given, &wider.runs[run]);
    if (whole != AT_JUMP)
        return whole == BOUNDED &&
               compare_result(scratch, subject, &wider, run, result).verdict == VERDICT_PASS;
    Slice slice =
        slice_for(scratch, &subject->program, given, difference->in_input, difference->position);
    return (difference->verdict == VERDICT_WRONG_VALUE || slice.sized_by_data) &&
           evaluate(scratch, &slice.program, given, &(RunExpectation){0}) == AT_JUMP;
}

Difference quotients_excuse(Arena *arena, const Case *subject, int run, const RunResult *result,
                            Difference difference) {
    if ((difference.verdict != VERDICT_WRONG_VALUE && difference.verdict != VERDICT_WRONG_SHAPE) ||
        difference.estimated || result->output_count != subject->program.output_count)
        return difference;
    Arena scratch = {0};
    bool explained = is_explained(&scratch, subject, run, result, &difference);
    arena_free(&scratch);
    if (!explained)
        return difference;
    return (Difference){
        VERDICT_INCONCLUSIVE,
        .message = arena_printf(
            arena, "run %d: the error of a plain division may explain the result", run + 1)};
}
