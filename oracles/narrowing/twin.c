#include "oracles/narrowing/twin.h"

#include "corpus/case/aliases.h"
#include "oracles/narrowing/narrower.h"
#include "oracles/reference.h"

static bool mentions(const Expr *expr, int variable) {
    for (int i = 0; expr && i < expr->count; i++)
        if (mentions(expr->children[i], variable))
            return true;
    return expr && expr->kind == EXPR_VARIABLE && expr->variable == variable;
}

static bool is_used(const Program *program, int variable) {
    bool used = false;
    for (int i = 0; !used && i < program->statement_count; i++)
        used = mentions(program->statements[i].value, variable);
    for (int i = 0; !used && i < program->output_count; i++)
        used = mentions(program->outputs[i], variable);
    return used;
}

static bool is_memory_used(Arena *arena, const Case *subject, int position) {
    const Program *program = &subject->program;
    const bool *linked = aliases_linked(arena, subject, position);
    for (int i = 0; i < program->input_count; i++)
        if (linked[i] && is_used(program, program->inputs[i].variable))
            return true;
    return false;
}

// One that nothing uses stays as it is, and so is never the difference between the two cases.
static void narrow_input(Narrower *narrower, Case *twin, int position) {
    Input *input = &twin->program.inputs[position];
    if (!is_memory_used(narrower->arena, twin, position))
        return;
    for (int run = 0; run < twin->run_count; run++) {
        Tensor *tensor = &twin->runs[run].inputs[position];
        // A constant is the same in every run, which scattered stand-ins would not be.
        *tensor = run > 0 && input->constant ? twin->runs[0].inputs[position]
                                             : narrow_tensor(narrower, tensor);
        Alias alias = run_alias(&twin->runs[run], position);
        if (alias.kind != ALIAS_NONE)
            *tensor = twin->runs[run].inputs[alias.of];
        input->dtype = tensor->dtype;
    }
}

static Case narrow_case(Narrower *narrower, const Case *subject) {
    Arena *arena = narrower->arena;
    Case twin = {narrow_program(narrower, &subject->program), subject->run_count,
                 ARENA_ARRAY(arena, Run, subject->run_count), .settings = subject->settings};
    size_t count = (size_t)twin.program.input_count;
    twin.program.inputs = arena_copy(arena, twin.program.inputs, sizeof(Input) * count);
    for (int run = 0; run < twin.run_count; run++)
        twin.runs[run] = (Run){arena_copy(arena, subject->runs[run].inputs, sizeof(Tensor) * count),
                               .aliases = subject->runs[run].aliases};
    for (int i = 0; i < twin.program.input_count; i++)
        narrow_input(narrower, &twin, i);
    return twin;
}

// 0 for an invalid case, 1 for an inconclusive one, and 2 for one with right answers.
static int worth_of(const Case *subject) {
    Arena scratch = {0};
    Expectation expectation;
    Diagnostic unused;
    int worth = !reference_expect(&scratch, subject, &expectation, &unused) ? 0
                : expectation_inconclusive(subject, &expectation)           ? 1
                                                                            : 2;
    arena_free(&scratch);
    return worth;
}

Twinning twin_make(Arena *arena, const Case *subject, Case *twin) {
    Narrower narrower = narrower_for(arena, subject);
    narrower.converts_bits = true;
    int best = 0;
    for (int stand_in = STAND_IN_NONE + 1; stand_in < STAND_IN_COUNT && best < 2; stand_in++) {
        narrower.stand_in = (StandIn)stand_in;
        Case candidate = narrow_case(&narrower, subject);
        if (narrower.floats == 0 && narrower.integers == 0)
            return TWIN_NEEDLESS;
        int worth = worth_of(&candidate);
        if (worth > best) {
            best = worth;
            *twin = candidate;
        }
        if (narrower.integers == 0)
            break;
    }
    return best > 0 ? TWIN_MADE : TWIN_IMPOSSIBLE;
}
