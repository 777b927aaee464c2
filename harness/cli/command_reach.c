// `reach`: which rewrites stored cases wake. It judges nothing, so a backend may take shortcuts.
#include "harness/cli/reach_listing.h"
#include "harness/exec/pack.h"
#include "harness/support/search.h"

typedef struct {
    Invocation *invocation;
    Search search; // a file that cannot be read gets an `error`
    Sandbox sandbox;
    Reach reach;
    int64_t verdicts[VERDICT_COUNT];
} Probe;

static void count_case(Probe *probe, const char *path, const Execution *execution) {
    Reach *reach = &probe->reach;
    const Effort *effort = &execution->effort;
    probe->verdicts[execution->outcome.verdict]++;
    reach->cases++;
    reach->compiled += effort->compiles > 0;
    reach->compiles += effort->compiles;
    for (int i = 0; i < effort->rewrites.count; i++) {
        Reached *rewrite = reach_entry(reach, effort->rewrites.lines[i]);
        if (rewrite->cases++ == 0)
            rewrite->example = path;
    }
}

static bool load_case(const Probe *probe, Arena *scratch, Found *found, CheckedCase *checked) {
    Diagnostic cause;
    if (!found->error && !checked_case_load(scratch, found->path, checked, &cause))
        found->error = arena_printf(probe->invocation->arena, "%s", cause.message);
    return !found->error;
}

static bool run_pack(Probe *probe, Arena *scratch, int first, int size) {
    Diagnostic *trouble = &probe->invocation->trouble;
    CheckedCase *checked_cases = ARENA_ARRAY(scratch, CheckedCase, size);
    const char **paths = ARENA_ARRAY(scratch, const char *, size);
    int count = 0;
    for (int at = first; at < first + size && at < probe->search.count; at++)
        if (load_case(probe, scratch, &probe->search.found[at], &checked_cases[count]))
            paths[count++] = probe->search.found[at].path;
    Pack pack = pack_make(&probe->sandbox, scratch, checked_cases, count);
    for (int at = 0; at < count; at++) {
        if (!pack_judge(&pack, at, trouble))
            return false;
        count_case(probe, paths[at], &pack.executions[at]);
    }
    return !process_interrupted() || diagnose(trouble, "interrupted");
}

static void show(Probe *probe) {
    Invocation *invocation = probe->invocation;
    reach_listing_full(invocation, &probe->reach);
    cJSON *list = cJSON_GetObjectItem(invocation->document, "reach");
    document_set_tally(cJSON_GetArrayItem(list, cJSON_GetArraySize(list) - 1), probe->verdicts);
    console_print(invocation->out, "Verdicts, which only replay confirms: %s\n",
                  console_tally(invocation->arena, probe->verdicts));
}

// Shows what it has, even after an interrupt.
static bool probe_target(Invocation *invocation, Search search, const Target *target) {
    Arena *arena = invocation->arena, scratch = {0};
    Probe probe = {invocation,
                   search,
                   {target, .may_screen = true, .wants_rewrites = true},
                   {target->label, {arena}}};
    bool going = sandbox_start(&probe.sandbox, &invocation->trouble);
    const SearchSpace *space = &probe.sandbox.space;
    for (int i = 0; i < space->rewrite_count; i++)
        reach_entry(&probe.reach, space->rewrites[i].name)->out_of_scope =
            arena_printf(arena, "%s", space->rewrites[i].out_of_scope);
    int size = probe.sandbox.pack_size;
    for (int first = 0; going && first < search.count; first += size, arena_reset(&scratch))
        going = run_pack(&probe, &scratch, first, size);
    sandbox_stop(&probe.sandbox);
    arena_free(&scratch);
    if (probe.reach.cases > 0)
        show(&probe);
    return going;
}

static bool check_all_read(Invocation *invocation, const Search *search) {
    int errors = 0;
    for (int i = 0; i < search->count; i++) {
        if (search->found[i].error)
            console_error(search->found[i].error);
        errors += search->found[i].error != NULL;
    }
    return errors == 0 || diagnose(&invocation->trouble, "%s could not be read",
                                   console_amount(invocation->arena, errors, "path"));
}

int command_reach(Invocation *invocation) {
    Targets targets;
    if (!invocation->arguments.backends.count) {
        diagnose(&invocation->trouble, "reach needs -b BACKEND");
        return EXIT_TROUBLE;
    }
    if (!invocation_add_corpus(invocation) || !invocation_targets(invocation, NULL, &targets))
        return EXIT_TROUBLE;
    Search search = search_cases(invocation->arena, &invocation->arguments.operands);
    process_catch_interrupts();
    for (int i = 0; i < targets.count; i++)
        if (!probe_target(invocation, search, &targets.items[i]))
            return EXIT_TROUBLE;
    return check_all_read(invocation, &search) ? EXIT_CLEAN : EXIT_TROUBLE;
}
