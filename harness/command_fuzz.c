// `fuzz`: from flags to a plan, and from a tally to the summary.
#include <string.h>

#include "harness/campaign.h"
#include "harness/command.h"
#include "reports/escape.h"

static bool make_plan(Invocation *invocation, Plan *plan) {
    const Arguments *arguments = &invocation->arguments;
    Diagnostic *trouble = &invocation->trouble;
    *plan =
        (Plan){.shard_count = 1, .stop_at_first = arguments->values[FLAG_STOP_AT_FIRST] != NULL};
    if (arguments->values[FLAG_KNOWN])
        return diagnose(trouble, "--known is not available in this version");
    uint64_t jobs = (uint64_t)process_cores();
    if (!arguments_number(arguments, FLAG_CASES, 1, MOST_CASES, &plan->cases, trouble) ||
        !arguments_number(arguments, FLAG_SEED, 0, UINT64_MAX, &plan->seed, trouble) ||
        !arguments_number(arguments, FLAG_JOBS, 1, MOST_WORKERS, &jobs, trouble) ||
        !arguments_seconds(arguments, FLAG_TIME, &plan->seconds, trouble) ||
        !arguments_shard(arguments, &plan->shard, &plan->shard_count, trouble) ||
        !invocation_generator(invocation, &plan->generator) ||
        !invocation_targets(invocation, "cpu", &plan->targets) ||
        !engine_choose(invocation->arena, arguments->values[FLAG_ENGINE],
                       arguments->values[FLAG_NO_CORPUS], &plan->targets, &plan->engine, trouble))
        return false;
    plan->steers = !arguments->values[FLAG_NO_STEER] && plan->engine.kind == ENGINE_RANDOM;
    if (!plan->generator.runs && targets_are_slow(&plan->targets))
        plan->generator.runs = MOST_GENERATED_RUNS;
    plan->jobs = jobs < MOST_WORKERS ? (int)jobs : MOST_WORKERS;
    return true;
}

static void announce(Invocation *invocation, const Plan *plan, const Folder *folder) {
    Arena *arena = invocation->arena;
    const char *fault = invocation->arguments.values[FLAG_INJECT];
    console_print(stderr, "Fuzzing");
    for (int i = 0; i < plan->targets.count; i++)
        console_print(stderr, "%s %s", i ? "," : "", plan->targets.items[i].label);
    if (plan->engine.kind != ENGINE_RANDOM)
        console_print(stderr, " by %s", engine_name(&plan->engine));
    if (fault)
        console_styled(stderr, STYLE_NOTICE, " with the planted fault %s", fault);
    console_print(stderr, ": seed %llu, %s, in %s", (unsigned long long)plan->seed,
                  console_amount(arena, plan->jobs, "worker"), escape_line(arena, folder->path));
    if (folder_case_count(folder) > 0)
        console_print(stderr, ", after %s",
                      console_amount(arena, folder_case_count(folder), "earlier case"));
    console_print(stderr, "%s\n", plan->cases || plan->seconds > 0 ? "" : "; Ctrl-C stops it");
}

static void show_finding(Invocation *invocation, const char *path, const Case *subject,
                         const Finding *finding, const Sighting *sighting) {
    Arena *arena = invocation->arena;
    FILE *out = invocation->out;
    console_print(out, "\n");
    console_styled(out, STYLE_BAD, "Finding %s", sighting->id);
    console_print(out, " on %s: %s\n", finding->backend,
                  escape_line(arena, finding->signature.title));
    if (finding->planted) {
        console_styled(out, STYLE_NOTICE, "PLANTED by --inject %s: not a real bug.",
                       finding->planted);
        console_print(out, "\n");
    }
    console_print(out, "%s; %s in this run", sighting->is_new ? "New" : "Known",
                  console_amount(arena, sighting->count, "case"));
    if (finding->outcome.flaky)
        console_print(out, "; flaky: %d of %d reruns failed", finding->repeats, finding->attempts);
    console_print(out, "; %s %s before the return.\n\n",
                  finding->reduced ? "reduced to" : "not fully reduced,",
                  console_amount(arena, subject->program.statement_count, "statement"));
    console_block(out, console_program(arena, subject));
    console_print(out, "\n");
    console_block(out, finding->outcome.message);
    console_print(out, "\nReplay: %s\n",
                  invocation_replay_command(invocation, path, finding->backend, finding->planted));
}

static Sighting find_sighting(const Checkpoint *checkpoint, const char *id) {
    for (int i = 0; i < checkpoint->sighting_count; i++)
        if (strcmp(checkpoint->sightings[i].id, id) == 0)
            return checkpoint->sightings[i];
    return (Sighting){.count = 0};
}

static void report_finding(Invocation *invocation, const Folder *folder, const Tally *tally,
                           const char *id, cJSON *findings) {
    Case subject;
    Finding finding;
    Diagnostic diagnostic;
    if (!folder_load_finding(invocation->arena, folder, id, &subject, &finding, &diagnostic)) {
        console_error(diagnostic.message);
        return;
    }
    const char *path = folder_finding_path(invocation->arena, folder, id);
    Sighting sighting = find_sighting(&tally->checkpoint, id);
    if (sighting.count > 0)
        show_finding(invocation, path, &subject, &finding, &sighting);
    cJSON *entry = document_append(findings);
    document_set_text(entry, "id", id);
    document_set_text(entry, "title", finding.signature.title);
    document_set_text(entry, "backend", finding.backend);
    document_set_outcome(entry, &finding.outcome);
    document_set_text(entry, "case", path);
    document_set_text(entry, "planted", finding.planted);
    document_set_flag(entry, "new", sighting.is_new);
    document_set_count(entry, "count", sighting.count);
    document_set_count(entry, "total_count", folder_finding_count(folder, id) + sighting.count);
}

static int64_t count_divergences(const Tally *tally) {
    int64_t count = 0;
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdict_is_divergence((Verdict)verdict))
            count += tally->verdicts[verdict];
    return count;
}

static void show_totals(Invocation *invocation, const Tally *tally, int findings_in_folder) {
    Arena *arena = invocation->arena;
    FILE *out = invocation->out;
    int64_t cases = tally->checkpoint.cases, divergences = count_divergences(tally);
    int seen = tally->checkpoint.sighting_count;
    console_print(out, "%s%s in %.1f s (%.0f/s)%s: %s\n", seen ? "\n" : "",
                  console_amount(arena, cases, "case"), tally->seconds,
                  (double)cases / tally->seconds, process_interrupted() ? ", interrupted" : "",
                  console_tally(arena, tally->verdicts));
    console_styled(out, divergences ? STYLE_BAD : STYLE_GOOD, "%s, %s",
                   console_amount(arena, divergences, "divergence"),
                   console_amount(arena, seen, "finding"));
    if (invocation->arguments.values[FLAG_INJECT])
        console_styled(out, STYLE_NOTICE, " with a planted fault");
    if (cases > 0 && !divergences && !tally->verdicts[VERDICT_PASS])
        console_styled(out, STYLE_NOTICE, "; but no case passed, so nothing was tested");
    if (findings_in_folder > seen)
        console_print(out, "; the folder has %d more from earlier runs", findings_in_folder - seen);
    console_print(out, "\n");
}

static void report(Invocation *invocation, const Plan *plan, const Folder *folder,
                   const Tally *tally) {
    cJSON *document = invocation->document;
    document_set_count(document, "cases", tally->checkpoint.cases);
    document_set_seconds(document, "seconds", tally->seconds);
    document_set_tally(document, tally->verdicts);
    cJSON *findings = cJSON_AddArrayToObject(document, "findings");
    document_set_count(document, "total_cases",
                       folder_case_count(folder) + tally->checkpoint.cases);
    document_set_count(document, "jobs", plan->jobs);
    document_set_text(document, "engine", engine_name(&plan->engine));
    document_set_flag(document, "interrupted", process_interrupted());
    document_set_text(document, "planted", invocation->arguments.values[FLAG_INJECT]);

    Lines ids;
    folder_finding_ids(invocation->arena, folder, &ids, &invocation->trouble);
    for (int i = 0; i < ids.count; i++)
        report_finding(invocation, folder, tally, ids.lines[i], findings);
    // "0 divergences" would mislead where nothing could be tested.
    if (tally->checkpoint.cases > 0 || !invocation->trouble.message[0])
        show_totals(invocation, tally, ids.count);
}

static bool keep_corpus(Invocation *invocation, const Engine *engine) {
    int size;
    Diagnostic cause;
    if (!engine_end(engine, &size, &cause))
        return !invocation->trouble.message[0] &&
               diagnose(&invocation->trouble, "%s", cause.message);
    if (!engine->corpus)
        return true;
    document_set_text(invocation->document, "corpus", engine->corpus);
    document_set_count(invocation->document, "corpus_cases", size);
    console_print(stderr, "Kept %s in %s\n", console_amount(invocation->arena, size, "case"),
                  escape_line(invocation->arena, engine->corpus));
    return true;
}

int command_fuzz(Invocation *invocation) {
    const char *path = invocation->arguments.values[FLAG_OUTPUT];
    Diagnostic *trouble = &invocation->trouble;
    Plan plan;
    Folder folder;
    if (!make_plan(invocation, &plan) || !folder_open(&folder, path ? path : "campaign", trouble))
        return EXIT_TROUBLE;
    if (!engine_begin(invocation->arena, &plan.engine, folder.path,
                      (uint64_t)folder_case_count(&folder), trouble)) {
        folder_close(&folder);
        return EXIT_TROUBLE;
    }
    process_catch_interrupts();
    announce(invocation, &plan, &folder);
    Tally tally;
    bool done = campaign_run(invocation->arena, &plan, &folder, &tally, trouble);
    done = keep_corpus(invocation, &plan.engine) && done;
    if (done && tally.first_internal)
        done = diagnose(trouble, "edgewise itself failed on %s, which is no finding; first on %s",
                        console_amount(invocation->arena, tally.verdicts[VERDICT_INTERNAL], "case"),
                        tally.first_internal);
    report(invocation, &plan, &folder, &tally);
    folder_close(&folder);
    if (!done)
        return EXIT_TROUBLE;
    return tally.checkpoint.sighting_count > 0 ? EXIT_DIVERGED : EXIT_CLEAN;
}
