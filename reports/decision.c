#include "reports/decision.h"

#include <string.h>

#include "reports/known_failure.h"

static const char *const STANDING_NAMES[STANDING_COUNT] = {
    [STANDING_PASSED] = "passed",   [STANDING_KNOWN] = "known",     [STANDING_NEW] = "new",
    [STANDING_CHANGED] = "changed", [STANDING_FIXED] = "fixed",     [STANDING_GONE] = "gone",
    [STANDING_NO_PASS] = "no-pass", [STANDING_PENDING] = "pending", [STANDING_TROUBLE] = "trouble",
    [STANDING_SHARED] = "shared",
};

Standing standing_of(const Result *result, const KnownEntry *entry) {
    Verdict verdict = result->outcome.verdict;
    if (!result->backend || verdict == VERDICT_INTERNAL)
        return STANDING_TROUBLE;
    bool accepted = entry && known_accepts(entry, &result->outcome);
    if (verdict == VERDICT_PASS)
        return !entry || accepted ? STANDING_PASSED : STANDING_FIXED;
    if (!entry)
        return STANDING_NEW;
    return accepted ? STANDING_KNOWN : STANDING_CHANGED;
}

const char *standing_name(Standing standing) {
    return STANDING_NAMES[standing];
}

const char *check_name(Arena *arena, const Check *check) {
    return check->id ? arena_printf(arena, "finding %s", check->id) : check->result.path;
}

const char *check_remark(Arena *arena, const Check *check) {
    const Outcome *outcome = &check->result.outcome;
    const char *verdict = check->title ? check->title : verdict_name(outcome->verdict);
    const char *listed = check->entry ? known_verdicts_text(arena, check->entry->verdicts) : "";
    if (check->remark)
        return check->id ? arena_printf(arena, "%s, but %s", verdict, check->remark)
                         : check->remark;
    switch (check->standing) {
    case STANDING_PASSED:
    case STANDING_KNOWN:
    case STANDING_SHARED:
    case STANDING_NEW:
    case STANDING_PENDING:
        return arena_printf(arena, "%s%s", verdict, outcome->flaky ? " (flaky)" : "");
    case STANDING_CHANGED:
    case STANDING_FIXED:
        return arena_printf(arena, "%s, but %s", verdict,
                            known_objection(arena, check->entry, outcome));
    case STANDING_GONE:
        return arena_printf(arena, "listed as %s, but there is no such case", listed);
    case STANDING_NO_PASS:
        return "not one passes, so the backend may not work at all";
    case STANDING_TROUBLE:
        break;
    }
    return arena_string(arena, outcome->message, strcspn(outcome->message, "\n"));
}

const char *check_reason(Arena *arena, const Check *check) {
    const KnownEntry *entry = check->entry;
    const char *reason = entry && known_reason(entry) ? known_reason(entry) : "";
    if (!entry || !entry->link || strstr(reason, entry->link))
        return reason;
    return arena_printf(arena, "%s%s%s", reason, *reason ? " " : "", entry->link);
}

int decision_count(const Decision *decision, Standing standing) {
    int count = 0;
    for (int i = 0; i < decision->count; i++)
        count += decision->checks[i].standing == standing;
    return count;
}

bool standings_are_fine(const Decision *decision) {
    for (int i = 0; i < decision->count; i++)
        if (!standing_is_fine(decision->checks[i].standing))
            return false;
    return true;
}

bool decision_passes(const Decision *decision) {
    return decision_count(decision, STANDING_PASSED) > 0 && standings_are_fine(decision);
}

const char *decision_tally(Arena *arena, const Decision *decision) {
    static const struct {
        Standing standing;
        const char *words;
    } PARTS[] = {{STANDING_TROUBLE, "not done"}, {STANDING_NEW, "new"},
                 {STANDING_CHANGED, "changed"},  {STANDING_FIXED, "fixed but still listed"},
                 {STANDING_GONE, "gone"},        {STANDING_NO_PASS, "without a pass"},
                 {STANDING_PENDING, "pending"},  {STANDING_KNOWN, "known"}};
    Text text = {arena};
    for (int i = 0; i < COUNT_OF(PARTS); i++) {
        int count = decision_count(decision, PARTS[i].standing);
        if (count > 0)
            text_printf(&text, "%s%d %s", text.length ? ", " : "", count, PARTS[i].words);
    }
    return text_string(&text);
}
