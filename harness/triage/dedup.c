#include "harness/triage/dedup.h"

#include <string.h>

#include "generators/variants.h"
#include "harness/triage/reduction.h"
#include "oracles/survey.h"

enum { MOST_TRIES = 12, SLOW_MOST_TRIES = 2, NO_INPUT = -1 };

// The edges that a part has if the whole had them. An input that stands for a view is dense, say.
static const unsigned LASTING_EDGES = 1U << EDGE_EMPTY | 1U << EDGE_MASK | 1U << EDGE_WRITE;

// Some statements of the flattened case, or one of its inputs.
typedef struct {
    const bool *chosen;
    int input;
    CheckedCase alone;
    bool is_proven; // its form, if it fails as the whole does
} Part;

typedef struct {
    const Dedup *dedup;
    Case flat;
    Traits present;
    int count;
    Part *parts;
} Parts;

static int most_tries(const Dedup *dedup) {
    return dedup->sandbox->target->backend->slow ? SLOW_MOST_TRIES : MOST_TRIES;
}

static bool begin_parts(const Dedup *dedup, Parts *parts) {
    Variant flat;
    if (!variant_flattened(dedup->arena, dedup->subject, &flat))
        return false;
    *parts = (Parts){dedup, flat.subject, traits_present(dedup->arena, &flat.subject)};
    return true;
}

static bool is_call_of(const Trigger *trigger, const Statement *statement) {
    const Expr *value = statement->value;
    return value->kind == EXPR_CALL && value->type == TYPE_TENSOR && trigger->traits.ops[value->op];
}

// With `only`, that statement alone; with -1, every call of the trigger's operators. NULL for none.
static const bool *choose(const Parts *parts, const Trigger *trigger, int only) {
    const Program *program = &parts->flat.program;
    bool *chosen = ARENA_ARRAY(parts->dedup->arena, bool, program->statement_count), any = false;
    for (int i = 0; i < program->statement_count; i++)
        any |= chosen[i] = (only < 0 || i == only) && is_call_of(trigger, &program->statements[i]);
    return any ? chosen : NULL;
}

static bool has_part(const Parts *parts, const bool *chosen, int input) {
    for (const Part *part = parts->parts; part < parts->parts + parts->count; part++)
        if (part->input == input &&
            (!chosen ||
             memcmp(part->chosen, chosen, (size_t)parts->flat.program.statement_count) == 0))
            return true;
    return false;
}

static void add_part(Parts *parts, const Trigger *trigger, const bool *chosen, int input) {
    const Dedup *dedup = parts->dedup;
    Arena *arena = dedup->arena;
    Variant alone;
    if ((!chosen && input == NO_INPUT) || has_part(parts, chosen, input) ||
        !(chosen ? variant_isolating(arena, &parts->flat, chosen, &alone)
                 : variant_isolating_input(arena, &parts->flat, input, &alone)))
        return;
    unsigned needed =
        trigger->traits.edges & (chosen ? LASTING_EDGES : 1U << EDGE_BOOL | 1U << EDGE_STRIDED);
    if (needed & ~traits_present(arena, &alone.subject).edges)
        return;
    uint64_t form = repeats_form(arena, dedup->source, &alone.subject, dedup->outcome);
    ARENA_PUSH(arena, parts->parts, parts->count,
               (Part){chosen,
                      input,
                      {alone.subject, alone.expectation},
                      repeats_find_form(dedup->repeats, form, NULL) != NULL});
}

static void add_parts(Parts *parts, const Trigger *trigger) {
    const Program *program = &parts->flat.program;
    Traits operators = trigger->traits;
    operators.edges = 0;
    if (trigger->source != parts->dedup->source || !traits_within(&operators, &parts->present))
        return;
    for (int input = 0; trigger->calls == 0 && input < program->input_count; input++)
        add_part(parts, trigger, NULL, input);
    for (int i = 0; trigger->calls == 1 && i < program->statement_count; i++)
        add_part(parts, trigger, choose(parts, trigger, i), NO_INPUT);
    if (trigger->calls > 1)
        add_part(parts, trigger, choose(parts, trigger, -1), NO_INPUT);
}

static bool cut(const Parts *parts, const bool *chosen, int input, CheckedCase *rest) {
    Arena *arena = parts->dedup->arena;
    Variant variant;
    if (!(chosen ? variant_cutting(arena, &parts->flat, chosen, &variant)
                 : variant_cutting_input(arena, &parts->flat, input, &variant)))
        return false;
    *rest = (CheckedCase){variant.subject, variant.expectation};
    if (program_operator_count(&rest->subject.program) == 0)
        rest->subject.program.output_count = 0;
    return true;
}

// A part that merely raises an error says nothing of a wrong result.
static bool may_explain(const Dedup *dedup, const Outcome *outcome) {
    return signature_same_symptom(dedup->arena, outcome, dedup->outcome) ||
           (verdict_is_wrong_result(outcome->verdict) &&
            reduction_may_find_cause(dedup->sandbox, dedup->outcome));
}

static bool is_single(const Parts *parts, const Part *part) {
    int count = 0;
    for (int i = 0; part->chosen && i < parts->flat.program.statement_count; i++)
        count += part->chosen[i];
    return count <= 1;
}

static bool try_part(Dedup *dedup, const Parts *parts, const Part *part, Diagnostic *diagnostic) {
    Execution execution;
    if (!judge_backend(dedup->sandbox, dedup->arena, &part->alone, &execution, diagnostic))
        return false;
    if (!may_explain(dedup, &execution.outcome))
        return true;
    // Of several calls, only some may be the bug's, so dedup_run_rest chooses among them.
    bool is_cut_here = is_single(parts, part);
    dedup->has_part = !is_cut_here || cut(parts, part->chosen, part->input, &dedup->rest);
    dedup->part = part->alone;
    dedup->part_outcome = execution.outcome;
    return true;
}

bool dedup_isolate(Dedup *dedup, const Trigger *trigger, Diagnostic *diagnostic) {
    const Repeats *repeats = dedup->repeats;
    Parts parts;
    if ((!trigger && repeats->trigger_count == 0) || !begin_parts(dedup, &parts))
        return true;
    if (trigger)
        add_parts(&parts, trigger);
    for (int i = 0; !trigger && i < repeats->trigger_count; i++)
        if (!repeats->triggers[i].is_named)
            add_parts(&parts, &repeats->triggers[i]);
    int tries = most_tries(dedup);
    // Those that are likeliest to fail come first, and single calls before several.
    for (int rank = 0; rank < 3; rank++) {
        for (const Part *part = parts.parts; part < parts.parts + parts.count; part++) {
            if (rank != (part->is_proven ? 0 : is_single(&parts, part) ? 1 : 2))
                continue;
            if (dedup->has_part || tries-- <= 0)
                return true;
            if (!try_part(dedup, &parts, part, diagnostic))
                return false;
        }
    }
    return true;
}

static bool run_rest(Dedup *dedup, Outcome *outcome, Diagnostic *diagnostic) {
    Execution execution = {{VERDICT_PASS}};
    bool ran = dedup->rest.subject.program.output_count == 0 ||
               judge_backend(dedup->sandbox, dedup->arena, &dedup->rest, &execution, diagnostic);
    *outcome = execution.outcome;
    return ran;
}

static int calls_like(const Program *program, const Expr *call) {
    int count = 0;
    for (int i = 0; i < program->statement_count; i++) {
        const Expr *other = program->statements[i].value;
        count += other->kind == EXPR_CALL && other->op == call->op;
    }
    return count;
}

// The statements that call the trigger's operators, the last first. But an operator's only call is
// surely the bug's, so those come before the others. Returns how many.
static int order_cuts(const Parts *parts, const Trigger *trigger, int *order) {
    const Program *program = &parts->flat.program;
    int count = 0;
    for (int is_only = 1; is_only >= 0; is_only--)
        for (int i = program->statement_count - 1; i >= 0; i--)
            if (is_call_of(trigger, &program->statements[i]) &&
                is_only == (calls_like(program, program->statements[i].value) == 1))
                order[count++] = i;
    return count;
}

// One call at a time, so that as little as possible goes untested. If no one cut cures the case,
// what is left after the last is triaged in its turn.
bool dedup_run_rest(Dedup *dedup, const Trigger *trigger, Outcome *outcome,
                    Diagnostic *diagnostic) {
    Parts parts;
    *outcome = (Outcome){VERDICT_PASS};
    if (dedup->rest.subject.run_count > 0)
        return run_rest(dedup, outcome, diagnostic);
    if (!begin_parts(dedup, &parts))
        return true;
    if (trigger->is_named) {
        const bool *chosen = choose(&parts, trigger, -1);
        return !chosen || !cut(&parts, chosen, NO_INPUT, &dedup->rest) ||
               run_rest(dedup, outcome, diagnostic);
    }
    int tries = most_tries(dedup);
    int *order = ARENA_ARRAY(dedup->arena, int, parts.flat.program.statement_count);
    for (int i = 0, count = order_cuts(&parts, trigger, order); i < count && tries > 0; i++) {
        if (!cut(&parts, choose(&parts, trigger, order[i]), NO_INPUT, &dedup->rest))
            continue;
        if (!run_rest(dedup, outcome, diagnostic))
            return false;
        tries = verdict_is_divergence(outcome->verdict) ? tries - 1 : 0;
    }
    return true;
}
