#include "harness/triage/probes.h"

#include <math.h>

#include "generators/variants.h"
#include "reports/signature.h"

enum { MOST_OPERATOR_PROBES = 32, RUNS_AT_ONE_SIZE = 8 };

// Stored pins depend on which probes there are, so a new operator must not add one.
enum { LAST_PROBED_OP = OP_ZERO };

// Ever tamer, for programs that have no one answer for the wilder.
static const double WILD[] = {-2.5, 3, 0, 0.25, -1, 100, NAN, -7, 1.75, INFINITY, 2, -0.5, -1000};
static const double TAME[] = {-2.5, 3, 0, 0.25, -1, 9, -7, 1.75, 2, -0.5, 5};
static const double POSITIVE[] = {2, 3, 1, 5, 1.25, 9, 7};

typedef struct {
    Arena *arena;
    int count;
    Probe *items;
} Probes;

static void add(Probes *probes, const char *name, const Variant *variant) {
    ARENA_PUSH(probes->arena, probes->items, probes->count,
               (Probe){name, {variant->subject, variant->expectation}});
}

static bool add_refilled(Probes *probes, const Case *subject, DType dtype, int growth, int runs) {
    const Refilling refillings[] = {{dtype, COUNT_OF(WILD), WILD, growth, runs},
                                    {dtype, COUNT_OF(TAME), TAME, growth, runs},
                                    {dtype, COUNT_OF(POSITIVE), POSITIVE, growth, runs}};
    for (int i = 0; i < COUNT_OF(refillings); i++) {
        Variant variant;
        if (variant_refilled(probes->arena, subject, &refillings[i], &variant)) {
            add(probes, dtype_name(dtype), &variant);
            return true;
        }
    }
    return false;
}

// A few dozen elements with many values; or, where the sizes cannot grow, many runs.
static void add_richer(Probes *probes, const Case *subject, DType dtype) {
    static const int GROWTH_BY_RANK[] = {0, 36, 6, 2};
    int rank = 0;
    for (int i = 0; i < subject->program.input_count; i++)
        rank = subject->program.inputs[i].rank > rank ? subject->program.inputs[i].rank : rank;
    int growth = rank < COUNT_OF(GROWTH_BY_RANK) ? GROWTH_BY_RANK[rank] : 1;
    if (growth == 0 || !add_refilled(probes, subject, dtype, growth, subject->run_count))
        add_refilled(probes, subject, dtype, 0, RUNS_AT_ONE_SIZE);
}

static void add_other_operators(Probes *probes, const Case *subject) {
    Traits present = traits_present(probes->arena, subject);
    int end = probes->count + MOST_OPERATOR_PROBES;
    for (int from = 0; from < op_count(); from++) {
        for (int to = 0; present.ops[from] && to <= LAST_PROBED_OP && probes->count < end; to++) {
            Variant variant;
            if (!present.ops[to] && OPS[to].group == OPS[from].group &&
                variant_with_operator(probes->arena, subject, (OpId)from, (OpId)to, &variant))
                add(probes, arena_printf(probes->arena, "%s()", OPS[to].name), &variant);
        }
    }
}

// A slow backend gets fewer, and each probe that hangs would cost the whole time limit.
int probes_for(Arena *arena, const Sandbox *sandbox, const Case *subject, const Outcome *outcome,
               Probe **probes) {
    bool slow = sandbox->target->backend->slow,
         is_wrong = verdict_is_wrong_result(outcome->verdict);
    DType own = traits_data_dtype(&subject->program);
    Probes made = {arena};
    *probes = NULL;
    if (outcome->verdict == VERDICT_TIMEOUT || (slow && !is_wrong) ||
        subject->program.input_count == 0)
        return 0;
    if (is_wrong)
        add_richer(&made, subject, own);
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        Variant variant;
        if (dtype == (int)own || !variant_retyped(arena, subject, own, (DType)dtype, &variant))
            continue;
        add(&made, dtype_name((DType)dtype), &variant);
        if (is_wrong && !slow)
            add_richer(&made, &variant.subject, (DType)dtype);
    }
    // Elsewhere the operator is a part of the signature, so that another one is another finding.
    if (!signature_needs_traits(outcome))
        add_other_operators(&made, subject);
    *probes = made.items;
    return made.count;
}
