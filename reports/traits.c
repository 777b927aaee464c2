// Traits, from the reference's survey of a case.
#include "reports/traits.h"

#include <stdlib.h>
#include <string.h>

#include "corpus/case/aliases.h"
#include "oracles/survey.h"

// No edge of a call, but one of the case.
enum { EDGE_ALIASED = EDGE_COUNT };

static bool has_layout(const Program *program) {
    for (int i = 0; i < program->input_count; i++)
        if (program->inputs[i].layout)
            return true;
    return false;
}

// Only an input counts as strided: of any other tensor, the operators say so already.
static Traits traits_of(const Case *subject, Survey survey) {
    Traits traits = {.edges = survey.edges & ~(1U << EDGE_STRIDED)};
    if (has_layout(&subject->program))
        traits.edges |= 1U << EDGE_STRIDED;
    if (case_has_aliases(subject))
        traits.edges |= 1U << EDGE_ALIASED;
    if (survey.bool_boundary)
        traits.edges |= 1U << EDGE_BOOL;
    for (int i = 0; i < survey.use_count; i++)
        traits.ops[survey.uses[i].op] = true;
    return traits;
}

Traits traits_present(Arena *arena, const Case *subject) {
    return traits_of(subject, survey_case(arena, subject));
}

static int rank_as_data(DType dtype) {
    return dtype == DTYPE_FLOAT32 ? 3 : dtype == DTYPE_BOOL ? 0 : dtype == DTYPE_INT64 ? 1 : 2;
}

DType traits_data_dtype(const Program *program) {
    DType best = program->input_count ? program->inputs[0].dtype : DTYPE_FLOAT32;
    for (int i = 1; i < program->input_count; i++) {
        DType dtype = program->inputs[i].dtype;
        int lead = rank_as_data(dtype) - rank_as_data(best);
        best = lead > 0 || (lead == 0 && dtype < best) ? dtype : best;
    }
    return best;
}

Traits traits_essential(Arena *arena, const Case *reduced) {
    Survey survey = survey_case(arena, reduced);
    Traits traits = traits_of(reduced, survey);
    traits.edges &= ~(1U << EDGE_RANK0);
    // The reducer has tried plainer inputs, but has no say in whether a result is, say, -0.0.
    if (!survey.special_inputs)
        traits.edges &= ~(1U << EDGE_SPECIAL);
    traits.dtype = traits_data_dtype(&reduced->program);
    traits.needs_dtype =
        traits.dtype != DTYPE_FLOAT32 && traits.dtype != DTYPE_BOOL; // that is an edge
    return traits;
}

bool traits_within(const Traits *part, const Traits *whole) {
    for (int op = 0; op < op_count(); op++)
        if (part->ops[op] && !whole->ops[op])
            return false;
    return (part->edges & ~whole->edges) == 0;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *traits_text(Arena *arena, const Traits *traits) {
    // By name, so that a new row in the operator table changes no signature.
    const char *names[MAX_OPS];
    size_t count = 0;
    for (int op = 0; op < op_count(); op++)
        if (traits->ops[op])
            names[count++] = OPS[op].name;
    qsort(names, count, sizeof names[0], compare_names);

    Text text = {arena};
    for (size_t i = 0; i < count; i++)
        text_printf(&text, "%s%s", i ? ", " : "", names[i]);
    if (count == 0)
        text_add(&text, "any operator");
    const char *separator = " (";
    for (int edge = 0; edge <= EDGE_ALIASED; edge++) {
        if (traits->edges & 1U << edge) {
            text_printf(&text, "%s%s", separator,
                        edge == EDGE_ALIASED ? "aliased" : EDGE_NAMES[edge]);
            separator = ", ";
        }
    }
    if (traits->edges)
        text_add_char(&text, ')');
    return text_string(&text);
}
