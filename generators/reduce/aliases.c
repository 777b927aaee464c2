// Steps on inputs that share their memory.
#include "corpus/case/aliases.h"
#include "generators/reduce/reducer.h"

// In one run, or with -1 in all.
static bool try_weaker(Reducer *reducer, int input, int only_run, AliasKind kind) {
    Case draft = reducer_draft(reducer);
    bool changed = false;
    for (int run = 0; run < draft.run_count; run++) {
        if ((only_run >= 0 && run != only_run) || run_alias(&draft.runs[run], input).kind <= kind)
            continue;
        draft.runs[run].aliases[input].kind = kind;
        changed = true;
    }
    return changed && reducer_try(reducer, draft);
}

// Where the failure needs one tensor, but not that it comes in twice.
static bool try_merging(Reducer *reducer, int input, Alias alias) {
    Case draft = reducer_draft(reducer);
    alias.kind = ALIAS_SAME;
    draft_substitute(reducer->drafts, &draft, 0, draft.program.inputs[input].variable,
                     alias_expr(reducer->drafts, &draft.program, alias));
    draft_remove_input(&draft, input);
    return reducer_try(reducer, draft);
}

bool simplify_alias(Reducer *reducer, int input) {
    if (try_weaker(reducer, input, -1, ALIAS_NONE) || try_weaker(reducer, input, -1, ALIAS_SAME))
        return true;
    for (int run = 0; run < reducer->best.run_count; run++) {
        Alias alias = run_alias(&reducer->best.runs[run], input);
        if (alias.kind != ALIAS_NONE &&
            (try_merging(reducer, input, alias) || try_weaker(reducer, input, run, ALIAS_NONE)))
            return true;
    }
    return false;
}
