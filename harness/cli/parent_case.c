#include "harness/cli/parent_case.h"

#include "generators/neighbours.h"
#include "harness/exec/judge.h"

static bool check_alone(const Arguments *arguments, Diagnostic *trouble) {
    static const Flag OF_PROGRAMS[] = {FLAG_AROUND,     FLAG_OPS,    FLAG_SKIP_OPS, FLAG_MOTIFS,
                                       FLAG_REQUIRE_OP, FLAG_DTYPES, FLAG_PROFILE};
    for (int i = 0; i < COUNT_OF(OF_PROGRAMS); i++)
        if (arguments->values[OF_PROGRAMS[i]])
            return diagnose(trouble, "--inputs-of keeps the program, so it takes no %s",
                            flag_info(OF_PROGRAMS[i])->name);
    return true;
}

static bool check_has_answer(Arena *arena, const CheckedCase *checked, Diagnostic *trouble) {
    const char *doubt = expectation_inconclusive(&checked->subject, &checked->expectation);
    doubt = doubt ? doubt : expectation_vague(arena, &checked->subject, &checked->expectation);
    Outcome stored = judge_stored(arena, checked);
    if (stored.reference_disagrees)
        return diagnose(trouble, "%s", stored.message);
    return !doubt || diagnose(trouble, "the case is inconclusive: %s", doubt);
}

bool parent_case_load(Arena *arena, const Arguments *arguments, GeneratorOptions *options,
                      Diagnostic *trouble) {
    const char *const *values = arguments->values;
    options->keeps_program = values[FLAG_INPUTS_OF] != NULL;
    const char *path = values[options->keeps_program ? FLAG_INPUTS_OF : FLAG_AROUND];
    CheckedCase checked;
    if (!path)
        return true;
    if ((options->keeps_program && !check_alone(arguments, trouble)) ||
        !checked_case_load_filled(arena, path, &checked, trouble))
        return false;
    if (!check_has_answer(arena, &checked, trouble))
        return diagnose_within(trouble, "%s", path);
    if (!options->keeps_program && !neighbours_check_mutable(&checked.subject, trouble))
        return diagnose_within(trouble, "%s is too large for --around, though not for --inputs-of",
                               path);
    const Generated parent = {checked.subject, checked.expectation};
    options->parent = arena_copy(arena, &parent, sizeof parent);
    options->full_mix = true; // only that has room for large tensors
    return true;
}
