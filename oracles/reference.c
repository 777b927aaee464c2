#include "oracles/reference.h"

#include <string.h>

#include "corpus/case/printer.h"
#include "oracles/estimate.h"
#include "oracles/vagueness.h"

enum { LONGEST_QUOTE = 160 };

static const char *describe_stop(Arena *arena, const Program *program, int run,
                                 const Evaluation *evaluation) {
    const char *cause = evaluation->machine.message;
    if (evaluation->statement < 0)
        return arena_printf(arena, "run %d: %s", run + 1, cause);
    const char *line = program_print_statement(arena, program, evaluation->statement);
    return arena_printf(arena, "statement %d (%.*s%s), run %d: %s", evaluation->statement + 1,
                        LONGEST_QUOTE, line, strlen(line) > LONGEST_QUOTE ? " ..." : "", run + 1,
                        cause);
}

static Expected *copy_expected(Arena *arena, const Expected *from, int count, bool estimated) {
    Expected *copies = ARENA_ARRAY(arena, Expected, count);
    for (int i = 0; i < count; i++) {
        copies[i].tensor = tensor_copy(arena, &from[i].tensor);
        if (from[i].bounds)
            copies[i].bounds = arena_copy(arena, from[i].bounds,
                                          sizeof(Bound) * (size_t)tensor_count(&from[i].tensor));
        copies[i].estimated = estimated;
        copies[i].vague = vagueness_describe(arena, &copies[i]);
    }
    return copies;
}

bool reference_expect(Arena *arena, const Case *subject, Expectation *expectation,
                      Diagnostic *diagnostic) {
    return reference_expect_within(arena, subject, 0, expectation, diagnostic);
}

bool reference_expect_within(Arena *arena, const Case *subject, int64_t most_elements,
                             Expectation *expectation, Diagnostic *diagnostic) {
    const Program *program = &subject->program;
    uint64_t *type_traces = ARENA_ARRAY(arena, uint64_t, program->statement_count + 1);
    expectation->runs = ARENA_ARRAY(arena, RunExpectation, subject->run_count);
    // The limit on tensors is per run, so a run's temporaries must not outlive it.
    Arena scratch = {0};
    Status status = STATUS_OK;
    for (int run = 0; run < subject->run_count && status != STATUS_INVALID; run++) {
        arena_reset(&scratch);
        Evaluation evaluation = {{&scratch, .most_elements = most_elements},
                                 .type_traces = type_traces};
        RunExpectation found, *kept = &expectation->runs[run];
        status = evaluation_run(&evaluation, program, &subject->runs[run], &found);
        kept->malformed = evaluation.machine.has_tolerated;
        if (status == STATUS_OK) {
            kept->outputs = copy_expected(arena, found.outputs, program->output_count, false);
            kept->inputs_after =
                copy_expected(arena, found.inputs_after, program->input_count, false);
        } else {
            kept->inconclusive = describe_stop(arena, program, run, &evaluation);
        }
        if (status == STATUS_INVALID)
            diagnose(diagnostic, "%s", kept->inconclusive);
    }
    arena_free(&scratch);
    return status != STATUS_INVALID;
}

static bool is_any_vague(const Expected *expected, int count) {
    for (int i = 0; i < count; i++)
        if (expected[i].vague)
            return true;
    return false;
}

// So that whatever the intervals refuse, the bounds refuse too.
static const Bound *common_bounds(Arena *arena, const Expected *estimate, const Expected *old) {
    int64_t count = tensor_count(&old->tensor);
    Bound *bounds = arena_copy(arena, estimate->bounds, sizeof(Bound) * (size_t)count);
    for (int64_t at = 0; at < count; at++) {
        bounds[at].low = fmax(bounds[at].low, old->bounds[at].low);
        bounds[at].high = fmin(bounds[at].high, old->bounds[at].high);
        bounds[at].nan &= old->bounds[at].nan;
    }
    return bounds;
}

// A tensor that the intervals decide stays as it is. A vague one keeps its values.
static Expected *merge_estimates(Arena *arena, const Expected *old, const Expected *found,
                                 int count) {
    Expected *merged = copy_expected(arena, found, count, true);
    for (int i = 0; i < count; i++) {
        if (merged[i].vague)
            merged[i].vague =
                arena_printf(arena, "%s, even by stochastic arithmetic", merged[i].vague);
        if (old && (!old[i].vague || !merged[i].bounds ||
                    !shape_equal(&merged[i].tensor.shape, &old[i].tensor.shape))) {
            merged[i] = old[i];
        } else if (old) {
            merged[i].bounds = common_bounds(arena, &merged[i], &old[i]);
            merged[i].tensor = old[i].tensor;
            merged[i].by_intervals = &old[i];
        }
    }
    return merged;
}

static void deepen_run(Arena *arena, const Case *subject, int run, RunExpectation *kept) {
    const Program *program = &subject->program;
    Arena scratch = {0};
    Evaluation evaluation = {{&scratch}};
    RunExpectation found;
    Status status = estimate_run(&evaluation, program, &subject->runs[run], &found);
    if (status == STATUS_OK)
        *kept = (RunExpectation){
            NULL, merge_estimates(arena, kept->outputs, found.outputs, program->output_count),
            merge_estimates(arena, kept->inputs_after, found.inputs_after, program->input_count),
            true};
    else if (kept->inconclusive)
        kept->inconclusive = describe_stop(arena, program, run, &evaluation);
    arena_free(&scratch);
}

void expectation_deepen(Arena *arena, const Case *subject, Expectation *expectation) {
    const Program *program = &subject->program;
    for (int run = 0; run < subject->run_count; run++) {
        RunExpectation *kept = &expectation->runs[run];
        if (kept->inconclusive || is_any_vague(kept->outputs, program->output_count) ||
            is_any_vague(kept->inputs_after, program->input_count))
            deepen_run(arena, subject, run, kept);
    }
}

bool reference_expect_deeply(Arena *arena, const Case *subject, Expectation *expectation,
                             Diagnostic *diagnostic) {
    if (!reference_expect(arena, subject, expectation, diagnostic))
        return false;
    expectation_deepen(arena, subject, expectation);
    return true;
}

bool expectation_is_malformed(const Case *subject, const Expectation *expectation) {
    for (int run = 0; run < subject->run_count; run++)
        if (expectation->runs[run].malformed)
            return true;
    return false;
}

bool expectation_is_estimated(const Case *subject, const Expectation *expectation) {
    for (int run = 0; run < subject->run_count; run++)
        if (expectation->runs[run].estimated)
            return true;
    return false;
}

const char *expectation_inconclusive(const Case *subject, const Expectation *expectation) {
    for (int run = 0; run < subject->run_count; run++)
        if (expectation->runs[run].inconclusive)
            return expectation->runs[run].inconclusive;
    return NULL;
}

static const char *first_vague(Arena *arena, const Program *program, const RunExpectation *run) {
    for (int i = 0; i < program->output_count; i++)
        if (run->outputs[i].vague)
            return arena_printf(arena, "output %d: %s", i + 1, run->outputs[i].vague);
    for (int i = 0; i < program->input_count; i++)
        if (run->inputs_after[i].vague)
            return arena_printf(arena, "input %s afterwards: %s", program_input_name(program, i),
                                run->inputs_after[i].vague);
    return NULL;
}

const char *expectation_vague(Arena *arena, const Case *subject, const Expectation *expectation) {
    for (int run = 0; run < subject->run_count; run++) {
        const RunExpectation *expected = &expectation->runs[run];
        const char *vague =
            expected->inconclusive ? NULL : first_vague(arena, &subject->program, expected);
        if (vague)
            return arena_printf(arena, "run %d, %s", run + 1, vague);
    }
    return NULL;
}

static Tensor *tensors_of(Arena *arena, const Expected *expected, int count) {
    Tensor *tensors = ARENA_ARRAY(arena, Tensor, count);
    for (int i = 0; i < count; i++)
        tensors[i] = expected[i].tensor;
    return tensors;
}

RunResult expectation_result(Arena *arena, const Case *subject, const RunExpectation *expected) {
    const Program *program = &subject->program;
    return (RunResult){program->output_count,
                       tensors_of(arena, expected->outputs, program->output_count),
                       tensors_of(arena, expected->inputs_after, program->input_count)};
}

void run_store(Arena *arena, const Program *program, Run *run, const RunResult *result) {
    run->output_count = result->output_count;
    run->outputs = result->outputs;
    run->mutated = NULL;
    for (int i = 0; i < program->input_count; i++) {
        if (tensor_identical(&run->inputs[i], &result->inputs_after[i]))
            continue;
        if (!run->mutated)
            run->mutated = ARENA_ARRAY(arena, Tensor, program->input_count);
        run->mutated[i] = result->inputs_after[i];
    }
}

typedef struct {
    Evaluation evaluation;
    int run;
    Observer *observer;
    void *context;
    int64_t calls, shown; // of this evaluation, and of any
} Observing;

static void observe_call(void *context, const Call *call, Value result) {
    Observing *observing = context;
    if (++observing->calls <= observing->shown)
        return;
    observing->shown++;
    Observation observation = {observing->run, observing->evaluation.statement, call->expr};
    if (result.type == TYPE_TENSOR) {
        Tensor copy = view_snapshot(call->machine->arena, result.view);
        observation.tensor = arena_copy(call->machine->arena, &copy, sizeof copy);
    } else if (result.type == TYPE_INT) {
        observation.integer = result.integer;
    }
    observing->observer(observing->context, &observation);
}

void reference_observe(Arena *arena, const Case *subject, Observer *observer, void *context) {
    for (int run = 0; run < subject->run_count; run++) {
        Observing observing = {{{arena, .watch = observe_call}}, run, observer, context};
        observing.evaluation.machine.watch_context = &observing;
        const Evaluation fresh = observing.evaluation;
        RunExpectation unused;
        if (evaluation_run(&observing.evaluation, &subject->program, &subject->runs[run],
                           &unused) != STATUS_UNDEFINED)
            continue;
        observing.evaluation = fresh;
        observing.calls = 0;
        estimate_values(&observing.evaluation, &subject->program, &subject->runs[run], &unused);
    }
}

void run_store_expected(Arena *arena, Case *subject, int run, const RunExpectation *expected) {
    RunResult result = expectation_result(arena, subject, expected);
    run_store(arena, &subject->program, &subject->runs[run], &result);
}
