#include "harness/triage/essentials.h"

#include "corpus/case/settings.h"
#include "reports/signature.h"

typedef struct {
    Sandbox *sandbox;
    Arena *arena;
    CheckedCase *checked;
    Execution *execution;
    Diagnostic *diagnostic;
    bool broken;
} Search;

// Returns whether the candidate has taken the place of the case.
static bool try_instead(Search *search, CheckedCase candidate) {
    Execution execution;
    search->sandbox->fresh = true;
    search->broken = search->broken || !judge_with_texts(search->sandbox, search->arena, &candidate,
                                                         &execution, search->diagnostic);
    if (search->broken ||
        !signature_same_symptom(search->arena, &execution.outcome, &search->execution->outcome))
        return false;
    *search->checked = candidate;
    *search->execution = execution;
    return true;
}

// With that run alone, or with all the others.
static CheckedCase with_runs(const Search *search, int run, bool alone) {
    const CheckedCase *whole = search->checked;
    CheckedCase part = *whole;
    part.subject.runs = ARENA_ARRAY(search->arena, Run, whole->subject.run_count);
    part.expectation.runs = ARENA_ARRAY(search->arena, RunExpectation, whole->subject.run_count);
    part.subject.run_count = 0;
    for (int at = 0; at < whole->subject.run_count; at++) {
        if ((at == run) != alone)
            continue;
        part.expectation.runs[part.subject.run_count] = whole->expectation.runs[at];
        part.subject.runs[part.subject.run_count++] = whole->subject.runs[at];
    }
    return part;
}

bool essentials_keep(Sandbox *sandbox, Arena *arena, CheckedCase *checked, Execution *execution,
                     Diagnostic *diagnostic) {
    Search search = {sandbox, arena, checked, execution, diagnostic};
    const Case *subject = &checked->subject;
    if (subject->run_count > 2) // most bugs show at once
        try_instead(&search, with_runs(&search, 0, true));
    for (int run = subject->run_count - 1; run >= 0 && subject->run_count > 1; run--)
        try_instead(&search, with_runs(&search, run, false));
    for (int place = subject->settings.count - 1; place >= 0; place--) {
        CheckedCase plainer = *checked;
        plainer.subject.settings = settings_without(arena, &subject->settings, place);
        try_instead(&search, plainer);
    }
    return !search.broken;
}
