#include "harness/cli/known_update.h"

#include <string.h>
#include <unistd.h>

#include "harness/campaign/builds.h"
#include "harness/campaign/context.h"
#include "harness/triage/confirm.h"
#include "harness/triage/pin.h"
#include "reports/escape.h"
#include "reports/identity.h"
#include "reports/known_failure.h"
#include "reports/paths.h"

enum { LONGEST_REASON = 160 };

// What an entry is to say.
typedef struct {
    Outcome outcome;
    Pin pin;
} Listing;

typedef struct {
    Invocation *invocation;
    Known *known;
    Decision *decision;
    Builds builds;
    Listing *listings; // by check
} Update;

// What the backend said stands in for a reason until someone writes a better one.
static const char *first_reason(Arena *arena, const Check *check) {
    const char *text = check->title ? check->title : check->result.outcome.message;
    size_t length = strcspn(text, "\n");
    if (length <= LONGEST_REASON)
        return length ? arena_string(arena, text, length) : NULL;
    for (length = LONGEST_REASON; length > 0 && (text[length] & 0xc0) == 0x80;)
        length--; // to the start of a character
    return arena_printf(arena, "%.*s...", (int)length, text);
}

// The one entry that has gone from elsewhere, and is of this file name and this failure; or NULL.
static const Check *before_move(const Decision *decision, const Result *result) {
    const Check *found = NULL;
    for (const Check *gone = decision->checks; gone < decision->checks + decision->count; gone++) {
        if (gone->standing != STANDING_GONE || !gone->entry ||
            strcmp(gone->result.backend, result->backend) != 0 ||
            strcmp(path_name(gone->result.path), path_name(result->path)) != 0 ||
            !known_accepts_symptom(gone->entry, &result->outcome))
            continue;
        if (found)
            return NULL;
        found = gone;
    }
    return found;
}

static const char *reason_for(const Update *update, const Check *check) {
    Arena *arena = update->invocation->arena;
    const Check *moved = check->id ? NULL : before_move(update->decision, &check->result);
    if (moved && (moved->entry->reason || moved->entry->link))
        return check_reason(arena, moved);
    bool says_it = !check->id && known_says_for(arena, &check->result.outcome);
    return says_it ? NULL : first_reason(arena, check);
}

// A finding may be held against the entry of a stored case, which is then what has to be pinned.
static const char *listed_case(const Update *update, const Check *check) {
    if (!check->id)
        return check->result.path;
    const char *path = check->entry ? known_case_path(update->known, check->entry) : NULL;
    return path && access(path, F_OK) == 0 ? path : NULL;
}

static bool measure(Update *update, const Check *check, Listing *listing) {
    Arena *arena = update->invocation->arena;
    Diagnostic *trouble = &update->invocation->trouble;
    const Result *result = &check->result;
    const char *path = listed_case(update, check);
    SandboxPair *pair =
        builds_pair(&update->builds, plan_find_target(update->builds.plan, result->backend), false);
    Sandbox *sandbox = sandbox_pair_choose(pair, result->planted != NULL);
    CheckedCase checked = {.subject = check->id ? *check->subject : (Case){.run_count = 0}};
    listing->outcome = result->outcome;
    if (check->common) {
        listing->pin =
            pin_of_operators(arena, check->common, check->entry ? &check->entry->pin : NULL,
                             result->outcome.verdict);
        return true;
    }
    if (!verdict_is_divergence(result->outcome.verdict))
        return true;
    if (!(path ? checked_case_load(arena, path, &checked, trouble)
               : reference_expect_deeply(arena, &checked.subject, &checked.expectation, trouble)) ||
        (check->id && path &&
         !confirm_stored_case(sandbox, arena, &checked, &listing->outcome, trouble)))
        return false;
    listing->outcome.digest = path ? listing->outcome.digest : NULL; // a finding's may be old
    if (verdict_is_divergence(listing->outcome.verdict) &&
        !pin_measure(sandbox, arena, &checked, &listing->outcome, &listing->pin, trouble))
        return false;
    if (!path && (listing->pin.got || listing->pin.fails))
        listing->pin.witness = pin_witness(arena, &checked.subject);
    // As where only an engine's build shows it.
    if (verdict_is_wrong_result(listing->outcome.verdict) && !listing->pin.got)
        listing->pin = (Pin){DIGEST_ANY};
    return true;
}

static void tell_of_any(const Update *update, const Check *check) {
    Arena *arena = update->invocation->arena;
    console_print(update->invocation->out,
                  "%s on %s is not wrong in the same way each time, so it is listed with got=any\n",
                  escape_line(arena, check_name(arena, check)), check->result.backend);
}

static void write_entry(const Update *update, const Check *check, const Listing *listing) {
    const Result *result = &check->result;
    Known *known = update->known;
    if (check->standing == STANDING_NEW && check->id)
        known_add_finding(known, result->backend, check->exact_id, result->outcome.verdict,
                          &listing->pin, reason_for(update, check));
    else if (check->standing == STANDING_NEW)
        known_add_case(known, result->backend, result->path,
                       update->invocation->arguments.values[FLAG_CORPUS] != NULL, &result->outcome,
                       &listing->pin, reason_for(update, check));
    else if (check->entry && !standing_is_fine(check->standing))
        known_change(known, check->entry, &listing->outcome, &listing->pin);
    // A broad id, or an alias, gives way to the id that says exactly which bug is meant.
    if (check->id && check->entry && check->entry->finding &&
        !known_finding(known, result->backend, check->exact_id))
        known_rename(known, check->entry, check->exact_id);
    if (pin_takes_any(&listing->pin))
        tell_of_any(update, check);
}

static void show_removal(const Update *update, const Check *check) {
    Arena *arena = update->invocation->arena;
    const char *reason = check_reason(arena, check);
    console_print(update->invocation->out, "No longer listed: %s on %s%s%s\n",
                  escape_line(arena, check->result.path), check->result.backend,
                  *reason ? ": " : "", reason);
}

static void accept(const Update *update, Check *check) {
    const Result *result = &check->result;
    const char *path = check->entry ? known_case_path(update->known, check->entry) : NULL;
    if (!check->id)
        path = result->path;
    check->entry = path ? known_case(update->known, result->backend, path)
                        : known_finding(update->known, result->backend, check->exact_id);
    check->remark = NULL;
    check->standing = !check->id     ? standing_of(result, check->entry)
                      : check->entry ? STANDING_KNOWN
                                     : STANDING_NEW;
}

static bool needs_listing(const Check *check) {
    return check->standing == STANDING_NEW || check->standing == STANDING_CHANGED;
}

static void accept_changes(const Update *update) {
    Decision *decision = update->decision;
    int kept = 0;
    for (int i = 0; i < decision->count; i++) {
        Check check = decision->checks[i];
        if (check.standing == STANDING_FIXED || check.standing == STANDING_GONE)
            show_removal(update, &check);
        if (check.standing == STANDING_GONE)
            continue;
        if (check.standing == STANDING_FIXED)
            check = (Check){STANDING_PASSED, check.result};
        else if (needs_listing(&check))
            accept(update, &check);
        decision->checks[kept++] = check;
    }
    decision->count = kept;
}

// A gate may run for hours, in which a person or another gate may have written to the file.
static bool read_again(const Update *update) {
    Known *known = update->known;
    return access(known->path, F_OK) != 0 || known_load(known->arena, known->path, known->corpus,
                                                        known, &update->invocation->trouble);
}

static void tell_counts(const Update *update) {
    Arena *arena = update->invocation->arena;
    Decision *decision = update->decision;
    int added = decision_count(decision, STANDING_NEW);
    int changed = decision_count(decision, STANDING_CHANGED);
    int removed =
        decision_count(decision, STANDING_FIXED) + decision_count(decision, STANDING_GONE);
    ARENA_PUSH(arena, decision->summary.lines, decision->summary.count,
               arena_printf(arena,
                            "The known-issues file is updated: %d added, %d changed, %d removed",
                            added, changed, removed));
    cJSON *section = document_section(update->invocation->document, "updated");
    document_set_count(section, "added", added);
    document_set_count(section, "changed", changed);
    document_set_count(section, "removed", removed);
}

bool known_update(Invocation *invocation, Known *known, const Plan *plan, Decision *decision) {
    Update update = {invocation, known, decision, builds_make(invocation->arena, plan),
                     ARENA_ARRAY(invocation->arena, Listing, decision->count)};
    bool measured = true;
    for (int i = 0; measured && i < decision->count; i++)
        measured = !needs_listing(&decision->checks[i]) ||
                   measure(&update, &decision->checks[i], &update.listings[i]);
    builds_stop(&update.builds);
    if (!measured || !read_again(&update))
        return false;
    for (int i = 0; i < decision->count; i++)
        write_entry(&update, &decision->checks[i], &update.listings[i]);
    if (!known_save(known, &invocation->trouble))
        return false;
    tell_counts(&update);
    accept_changes(&update);
    return true;
}
