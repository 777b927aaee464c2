// `report`. It only reads the folder, and runs nothing, so a campaign may be under way.
#include <stdlib.h>
#include <string.h>

#include "corpus/case/files.h"
#include "harness/cli/command.h"
#include "harness/cli/listing.h"
#include "harness/store/folder_feedback.h"
#include "harness/support/search.h"
#include "harness/support/version.h"
#include "reports/escape.h"
#include "reports/html/report.h"

static void add_command(Arena *arena, Handout *handout, const char *purpose, const char *command) {
    ARENA_PUSH(arena, handout->commands.lines, handout->commands.count, purpose);
    ARENA_PUSH(arena, handout->commands.lines, handout->commands.count, command);
}

static bool can_export(Arena *arena, const char *backend) {
    Targets targets;
    Diagnostic unknown;
    return targets_parse(arena, &(Lines){1, &backend}, NULL, 0, &targets, &unknown) &&
           targets.items[0].backend->reproduce;
}

static Handout make_handout(Invocation *invocation, const Folder *folder, const Entry *entry) {
    Arena *arena = invocation->arena;
    const Finding *finding = &entry->finding;
    const char *path = folder_finding_path(arena, folder, finding->signature.id);
    Handout handout = {console_program(arena, &entry->subject)};
    add_command(arena, &handout, "Replay it",
                invocation_replay_command(invocation, path, finding->backend, finding->planted));
    if (can_export(arena, finding->backend))
        add_command(arena, &handout, "Write the script, its files and a bug report",
                    arena_printf(arena, "%s export %s%s -b %s -o bug-%s",
                                 escape_shell(arena, invocation->program), *path == '-' ? "./" : "",
                                 escape_shell(arena, path), escape_shell(arena, finding->backend),
                                 finding->signature.id));
    return handout;
}

static const char *name_of(Arena *arena, const char *path) {
    char *real = realpath(path, NULL);
    const char *name = arena_printf(arena, "%s", real ? strrchr(real, '/') + 1 : path);
    free(real);
    return name;
}

// A file that cannot be read is told of, in the report too.
static bool add_reach(Invocation *invocation, const Folder *folder, Report *report) {
    Arena *arena = invocation->arena;
    ReachLog log = {arena};
    Diagnostic cause;
    bool loaded = folder_load_reach(folder, &log, &cause);
    if (!loaded) {
        console_error(cause.message);
        ARENA_PUSH(arena, report->unreadable.lines, report->unreadable.count,
                   arena_printf(arena, "%s", cause.message));
    }
    Reach *totals;
    report->reach_count = reach_log_totals(&log, &totals);
    report->reaches = totals;
    cJSON *list = document_list(invocation->document, "reach");
    for (int i = 0; i < report->reach_count; i++)
        reach_write(list, &totals[i]);
    return loaded;
}

static bool write_report(Invocation *invocation, const Folder *folder) {
    Arena *arena = invocation->arena;
    const Catalog *catalog = &folder->catalog;
    Handout *handouts = ARENA_ARRAY(arena, Handout, catalog->count);
    for (int i = 0; i < catalog->count; i++)
        handouts[i] = make_handout(invocation, folder, &catalog->entries[i]);
    Report report = {name_of(arena, folder->path),
                     EDGEWISE_VERSION,
                     process_date(),
                     &folder->history,
                     &folder->coverage,
                     catalog,
                     handouts,
                     folder->unreadable,
                     listing_tell_of_queue(invocation, folder)};
    bool has_reach = add_reach(invocation, folder, &report);
    const char *page = report_html(arena, &report),
               *path = search_join(arena, folder->path, "report.html");
    if (!durable_write(path, page, strlen(page), &invocation->trouble))
        return false;
    document_set_text(invocation->document, "report", path);
    listing_fill(arena, invocation->document, folder);
    console_print(invocation->out, "Wrote %s, with %s\n", escape_line(arena, path),
                  listing_summary(arena, catalog));
    return (listing_check_readable(folder) && has_reach) ||
           diagnose(&invocation->trouble, "the report leaves out what could not be read");
}

int command_report(Invocation *invocation) {
    const char *path = invocation->arguments.operands.lines[0];
    Folder folder;
    if (!folder_read(&folder, path, &invocation->trouble))
        return EXIT_TROUBLE;
    bool done = folder_has_begun(&folder)
                    ? write_report(invocation, &folder)
                    : diagnose(&invocation->trouble, "%s holds no campaign yet", path);
    folder_close(&folder);
    return done ? EXIT_CLEAN : EXIT_TROUBLE;
}
