// `gate --update-known`.
#include <string.h>

#include "harness/gate/gate.h"
#include "reports/escape.h"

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

static void add_entry(Gate *gate, const Check *check) {
    const Result *result = &check->result;
    const char *reason = first_reason(gate->invocation->arena, check);
    if (check->id)
        known_add_finding(&gate->known, result->backend, check->id, result->outcome.verdict,
                          reason);
    else
        known_add_case(&gate->known, result->backend, result->path,
                       gate->invocation->arguments.values[FLAG_CORPUS] != NULL,
                       result->outcome.verdict, reason);
}

static void show_removal(Gate *gate, const Check *check) {
    Arena *arena = gate->invocation->arena;
    const char *reason = check_reason(arena, check);
    console_print(gate->invocation->out, "No longer listed: %s on %s%s%s\n",
                  escape_line(arena, check->result.path), check->result.backend,
                  *reason ? ": " : "", reason);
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
            check.standing = STANDING_KNOWN;
            check.entry = check.id
                              ? known_finding(&gate->known, check.result.backend, check.id)
                              : known_case(&gate->known, check.result.backend, check.result.path);
        }
        decision->checks[kept++] = check;
    }
    decision->count = kept;
}

bool gate_update_known(Gate *gate) {
    Invocation *invocation = gate->invocation;
    const Decision *decision = &gate->decision;
    for (const Check *check = decision->checks; check < decision->checks + decision->count; check++)
        if (check->standing == STANDING_NEW)
            add_entry(gate, check);
        else if (check->entry && !standing_is_fine(check->standing))
            known_change(&gate->known, check->entry, check->result.outcome.verdict);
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
