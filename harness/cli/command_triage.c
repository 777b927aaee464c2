// `triage`: a campaign that only works off its folder's queue.
#include <string.h>

#include "backends/external/outside.h"
#include "harness/cli/campaign_flags.h"
#include "harness/cli/campaign_summary.h"
#include "reports/escape.h"

// Apart from the interpreter, an outside compiler's options only choose among its own settings.
static bool is_plain_option(const Backend *backend, const char *key) {
    if (outside_find(backend))
        return strcmp(key, "python") != 0;
    return strcmp(key, "device") == 0 || strcmp(key, "disable") == 0;
}

// A queued file is data. It may choose among our backends and their plain settings, but not name an
// interpreter, a compiler or a library.
static bool check_is_harmless(Arena *arena, const char *label, Diagnostic *diagnostic) {
    Targets targets;
    if (!targets_parse(arena, &(Lines){1, &label}, NULL, 0, &targets, diagnostic))
        return false;
    const Target *target = &targets.items[0];
    bool harmless = !target->backend->suffix;
    for (int i = 0; i < target->config.option_count; i++)
        harmless &= is_plain_option(target->backend, target->config.options[i].key);
    return harmless ||
           diagnose(diagnostic,
                    "the queue has failures on %s, which runs only where you name it with -b",
                    label);
}

static bool has_line(const Lines *lines, const char *text) {
    for (int i = 0; i < lines->count; i++)
        if (strcmp(lines->lines[i], text) == 0)
            return true;
    return false;
}

// Without -b, the backends and the planted fault are those that the failures were seen with.
static bool take_backends_from_queue(Invocation *invocation, const Folder *folder) {
    Arena *arena = invocation->arena, scratch = {0};
    Arguments *arguments = &invocation->arguments;
    Lines names = {0};
    bool taken = queue_list(arena, folder, &names, &invocation->trouble);
    for (int i = 0; taken && i < names.count; i++, arena_reset(&scratch)) {
        Pending pending;
        Diagnostic unreadable; // the summary will say so
        if (!queue_load(&scratch, folder, names.lines[i], &pending, &unreadable) ||
            has_line(&arguments->backends, pending.backend))
            continue;
        taken = check_is_harmless(&scratch, pending.backend, &invocation->trouble);
        ARENA_PUSH(arena, arguments->backends.lines, arguments->backends.count,
                   arena_printf(arena, "%s", pending.backend));
        if (pending.planted && !arguments->values[FLAG_INJECT])
            arguments->values[FLAG_INJECT] = arena_printf(arena, "%s", pending.planted);
    }
    arena_free(&scratch);
    return taken;
}

static int triage_folder(Invocation *invocation, Folder *folder) {
    Plan plan;
    Known known;
    if ((invocation->arguments.backends.count == 0 &&
         !take_backends_from_queue(invocation, folder)) ||
        !campaign_flags_plan(invocation, FLAG_TIME, &plan) ||
        !campaign_flags_known(invocation, &known) ||
        !engine_choose(invocation->arena, invocation->arguments.values[FLAG_ENGINE], true,
                       &plan.targets, &plan.engine, &invocation->trouble))
        return EXIT_TROUBLE;
    plan.only_triages = true;
    console_print(stderr, "Triaging the queue of %s\n",
                  escape_line(invocation->arena, folder->path));
    int code = campaign_summary_run(invocation, &plan, &known, folder);
    // Failures on other backends are left, and the job with them.
    Backlog backlog;
    if (code != EXIT_CLEAN ||
        !backlog_read(invocation->arena, folder, &backlog, &invocation->trouble))
        return code;
    return backlog.count > 0 ? EXIT_DIVERGED : code;
}

int command_triage(Invocation *invocation) {
    const char *path = invocation->arguments.operands.lines[0];
    Folder folder;
    if (!folder_read(&folder, path, &invocation->trouble))
        return EXIT_TROUBLE;
    bool has_begun =
        folder_has_begun(&folder) || diagnose(&invocation->trouble, "%s holds no campaign", path);
    folder_close(&folder);
    if (!has_begun || !folder_open(&folder, path, &invocation->trouble))
        return EXIT_TROUBLE;
    int code = triage_folder(invocation, &folder);
    folder_close(&folder);
    return code;
}
