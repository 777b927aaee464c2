// `gate --update-known`.
#include <string.h>
#include <unistd.h>

#include "harness/cli/gate/gate.h"
#include "reports/escape.h"
#include "reports/known_failure.h"
#include "reports/paths.h"

enum { LONGEST_REASON = 160 };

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
            !known_accepts(gone->entry, &result->outcome))
            continue;
        if (found)
            return NULL;
        found = gone;
    }
    return found;
}

static const char *reason_for(const Gate *gate, const Check *check) {
    Arena *arena = gate->invocation->arena;
    const Check *moved = check->id ? NULL : before_move(&gate->decision, &check->result);
    if (moved && (moved->entry->reason || moved->entry->link))
        return check_reason(arena, moved);
    bool says_it = !check->id && known_says_for(arena, &check->result.outcome);
    return says_it ? NULL : first_reason(arena, check);
}

static void add_entry(Gate *gate, const Check *check) {
    const Result *result = &check->result;
    const char *reason = reason_for(gate, check);
    if (check->id)
        known_add_finding(&gate->known, result->backend, check->id, result->outcome.verdict,
                          reason);
    else
        known_add_case(&gate->known, result->backend, result->path,
                       gate->invocation->arguments.values[FLAG_CORPUS] != NULL, &result->outcome,
                       reason);
}

static void show_removal(Gate *gate, const Check *check) {
    Arena *arena = gate->invocation->arena;
    const char *reason = check_reason(arena, check);
    console_print(gate->invocation->out, "No longer listed: %s on %s%s%s\n",
                  escape_line(arena, check->result.path), check->result.backend,
                  *reason ? ": " : "", reason);
}

// A finding may be listed under an earlier id.
static const KnownEntry *present_entry(const Known *known, const Check *check) {
    const Result *result = &check->result;
    if (!check->id)
        return known_case(known, result->backend, result->path);
    bool by_id = check->entry && check->entry->finding;
    return known_finding(known, result->backend, by_id ? check->entry->finding : check->id);
}

static void accept_changes(Gate *gate) {
    Decision *decision = &gate->decision;
    int kept = 0;
    for (int i = 0; i < decision->count; i++) {
        Check check = decision->checks[i];
        if (check.standing == STANDING_FIXED || check.standing == STANDING_GONE)
            show_removal(gate, &check);
        if (check.standing == STANDING_GONE)
            continue;
        if (check.standing == STANDING_FIXED) {
            check = (Check){STANDING_PASSED, check.result};
        } else if (check.standing == STANDING_NEW || check.standing == STANDING_CHANGED) {
            check.entry = present_entry(&gate->known, &check);
            check.standing = standing_of(&check.result, check.entry);
        }
        decision->checks[kept++] = check;
    }
    decision->count = kept;
}

// A gate may run for hours, in which a person or another gate may have written to the file.
static bool read_again(Gate *gate) {
    Known *known = &gate->known;
    return access(known->path, F_OK) != 0 ||
           known_load(known->arena, known->path, known->corpus, known, &gate->invocation->trouble);
}

bool gate_update_known(Gate *gate) {
    Invocation *invocation = gate->invocation;
    const Decision *decision = &gate->decision;
    if (!read_again(gate))
        return false;
    for (const Check *check = decision->checks; check < decision->checks + decision->count; check++)
        if (check->standing == STANDING_NEW)
            add_entry(gate, check);
        else if (check->entry && !standing_is_fine(check->standing))
            known_change(&gate->known, check->entry, &check->result.outcome);
    if (!known_save(&gate->known, &invocation->trouble))
        return false;
    int added = decision_count(decision, STANDING_NEW);
    int changed = decision_count(decision, STANDING_CHANGED);
    int removed =
        decision_count(decision, STANDING_FIXED) + decision_count(decision, STANDING_GONE);
    gate_add_summary(
        gate, arena_printf(invocation->arena,
                           "The known-issues file is updated: %d added, %d changed, %d removed",
                           added, changed, removed));
    cJSON *section = document_section(invocation->document, "updated");
    document_set_count(section, "added", added);
    document_set_count(section, "changed", changed);
    document_set_count(section, "removed", removed);
    accept_changes(gate);
    return true;
}
