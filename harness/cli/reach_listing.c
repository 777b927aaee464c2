#include "harness/cli/reach_listing.h"

#include <string.h>

#include "reports/escape.h"

enum { GAPS_IN_BRIEF = 3 };

static void add_to_document(Invocation *invocation, const Reach *reach) {
    cJSON *list = cJSON_GetObjectItem(invocation->document, "reach");
    reach_write(list ? list : document_list(invocation->document, "reach"), reach);
}

static void show_heading(const Invocation *invocation, const Reach *reach) {
    Arena *arena = invocation->arena;
    console_print(invocation->out, "Reach of %s on %s", console_amount(arena, reach->cases, "case"),
                  escape_line(arena, reach->backend));
    if (reach->compiled)
        console_print(invocation->out, ", at %.2f compiles or exports a case",
                      reach_compiles_per_case(reach));
    console_print(invocation->out, "%s\n", reach->count ? ":" : ": it reports no rewrites");
}

static void show_counts(const Invocation *invocation, const ReachKind *kind) {
    Arena *arena = invocation->arena;
    console_print(invocation->out, "  %s: %d of %d reached, %d out of scope, %s",
                  escape_line(arena, kind->kind), kind->reached, kind->count,
                  kind->count - kind->reached - kind->gaps,
                  console_amount(arena, kind->gaps, "gap"));
}

static void show_rewrites(const Invocation *invocation, const ReachKind *kind) {
    Arena *arena = invocation->arena;
    const char *reason = NULL;
    for (const Reached *each = kind->rewrites; each < kind->rewrites + kind->count; each++) {
        const char *name = escape_line(arena, each->name);
        if (each->cases) {
            console_print(invocation->out, "    %7lld  %s\n", (long long)each->cases, name);
            continue;
        }
        if (!reason || strcmp(reason, each->out_of_scope) != 0)
            console_print(invocation->out, "    Never reached, %s%s:\n",
                          *each->out_of_scope ? "out of scope: " : "gaps",
                          escape_line(arena, each->out_of_scope));
        reason = each->out_of_scope;
        console_print(invocation->out, "    %7s  %s\n", "", name);
    }
}

static void show_some_gaps(const Invocation *invocation, const ReachKind *kind) {
    for (int i = 0; i < kind->gaps && i < GAPS_IN_BRIEF; i++)
        console_print(invocation->out, "%s%s", i ? ", " : ": ",
                      escape_line(invocation->arena, kind->rewrites[kind->reached + i].name));
    console_print(invocation->out, "%s\n", kind->gaps > GAPS_IN_BRIEF ? ", ..." : "");
}

void reach_listing_full(Invocation *invocation, const Reach *reach) {
    add_to_document(invocation, reach);
    show_heading(invocation, reach);
    ReachKind *kinds;
    for (int i = 0, count = reach_kinds(invocation->arena, reach, &kinds); i < count; i++) {
        show_counts(invocation, &kinds[i]);
        console_print(invocation->out, "\n");
        show_rewrites(invocation, &kinds[i]);
    }
}

static void show_brief(Invocation *invocation, const Reach *reach) {
    add_to_document(invocation, reach);
    show_heading(invocation, reach);
    ReachKind *kinds;
    for (int i = 0, count = reach_kinds(invocation->arena, reach, &kinds); i < count; i++) {
        show_counts(invocation, &kinds[i]);
        show_some_gaps(invocation, &kinds[i]);
    }
}

static bool is_among(const Targets *targets, const char *backend) {
    for (int i = 0; i < targets->count; i++)
        if (strcmp(targets->items[i].label, backend) == 0)
            return true;
    return false;
}

void reach_listing_of_folder(Invocation *invocation, const Folder *folder, const Targets *targets) {
    ReachLog log = {invocation->arena};
    folder_load_reach(folder, &log, &(Diagnostic){0});
    document_list(invocation->document, "reach");
    Reach *totals;
    for (int i = 0, count = reach_log_totals(&log, &totals); i < count; i++)
        if (!targets || is_among(targets, totals[i].backend))
            show_brief(invocation, &totals[i]);
}
