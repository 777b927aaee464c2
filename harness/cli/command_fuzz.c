// `fuzz`: from flags to a plan, and from a tally to the summary.
#include "harness/campaign/campaign.h"
#include "harness/cli/command.h"
#include "harness/cli/listing.h"
#include "harness/support/installed.h"
#include "reports/escape.h"
#include "reports/known.h"
#include "reports/known_failure.h"

static bool make_plan(Invocation *invocation, Plan *plan) {
    const Arguments *arguments = &invocation->arguments;
    Diagnostic *trouble = &invocation->trouble;
    *plan =
        (Plan){.shard_count = 1, .stop_at_first = arguments->values[FLAG_STOP_AT_FIRST] != NULL};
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

// What this run has made of the folder's findings.
typedef struct {
    int seen;     // in new cases
    int reran;    // only by their stored case
    int unlisted; // of both, those that --known does not accept
} Harvest;

static void show_finding(Invocation *invocation, const char *path, const Entry *entry,
                         const char *label) {
    const Finding *finding = &entry->finding;
    Arena *arena = invocation->arena;
    FILE *out = invocation->out;
    console_print(out, "\n");
    console_styled(out, STYLE_BAD, "Finding %s", finding->signature.id);
    console_print(out, " on %s: %s\n", finding->backend,
                  escape_line(arena, finding->signature.title));
    if (finding->planted) {
        console_styled(out, STYLE_NOTICE, "PLANTED by --inject %s: not a real bug.",
                       finding->planted);
        console_print(out, "\n");
    }
    console_print(out, "%s; %s in this run", label,
                  entry->hit_count ? console_amount(arena, entry->hit_count, "case")
                                   : "only its stored case");
    if (finding->outcome.flaky)
        console_print(out, "; flaky: %d of %d reruns failed", finding->repeats, finding->attempts);
    console_print(out, "; %s %s before the return.\n\n",
                  finding->reduced ? "reduced to" : "not fully reduced,",
                  console_amount(arena, entry->subject.program.statement_count, "statement"));
    console_block(out, console_program(arena, &entry->subject));
    console_print(out, "\n");
    console_block(out, finding->outcome.message);
    console_print(out, "\nReplay: %s\n",
                  invocation_replay_command(invocation, path, finding->backend, finding->planted));
}

// By any of its ids, or by the path that its file had under one.
static bool is_listed(Arena *arena, const Known *known, const Folder *folder,
                      const Finding *finding) {
    for (int i = -1; known->path && i < finding->aliases.count; i++) {
        const char *id = i < 0 ? finding->signature.id : finding->aliases.lines[i];
        const KnownEntry *entry = known_finding(known, finding->backend, id);
        if (!entry)
            entry = known_case(known, finding->backend, folder_file_named(arena, folder, id));
        if (entry && known_accepts(entry, &finding->outcome))
            return true;
    }
    return false;
}

static const char *label_for(Arena *arena, const Track *track, Moment started) {
    const Checkup *turn = track_last_turn(track);
    if (turn->at >= started)
        return turn == track->checks ? "New" : "Come back";
    return arena_printf(arena, "Known since %.10s", moment_text(arena, track->checks[0].at));
}

static void report_finding(Invocation *invocation, const Folder *folder, const Known *known,
                           const Tally *tally, const Entry *entry, Harvest *harvest) {
    Arena *arena = invocation->arena;
    const Track *track = &entry->track;
    bool fails = track_last_failure(track)->at >= tally->started;
    bool listed = is_listed(arena, known, folder, &entry->finding);
    cJSON *object = listing_add(arena, cJSON_GetObjectItem(invocation->document, "findings"),
                                folder, entry, entry->hit_count);
    document_set_flag(object, "new", track->checks[0].at >= tally->started);
    document_set_count(object, "count", entry->hit_count);
    if (known->path)
        document_set_flag(object, "known", listed);
    if (!fails)
        return;
    harvest->seen += entry->hit_count > 0;
    harvest->reran += entry->hit_count == 0;
    harvest->unlisted += !listed;
    if (!listed)
        show_finding(invocation, folder_finding_path(arena, folder, track->id), entry,
                     label_for(arena, track, tally->started));
}

static int64_t count_divergences(const Tally *tally) {
    int64_t count = 0;
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdict_is_divergence((Verdict)verdict))
            count += tally->verdicts[verdict];
    return count;
}

static void show_totals(Invocation *invocation, const Tally *tally, const Harvest *harvest) {
    Arena *arena = invocation->arena;
    FILE *out = invocation->out;
    int64_t cases = tally->checkpoint.cases, divergences = count_divergences(tally);
    console_print(out, "%s%s in %.1f s (%.0f/s)%s: %s\n", harvest->unlisted ? "\n" : "",
                  console_amount(arena, cases, "case"), tally->seconds,
                  (double)cases / tally->seconds, process_interrupted() ? ", interrupted" : "",
                  console_tally(arena, tally->verdicts));
    console_styled(out, harvest->unlisted ? STYLE_BAD : STYLE_GOOD, "%s, %s",
                   console_amount(arena, divergences, "divergence"),
                   console_amount(arena, harvest->seen, "finding"));
    if (invocation->arguments.values[FLAG_INJECT])
        console_styled(out, STYLE_NOTICE, " with a planted fault");
    if (cases > 0 && !divergences && !tally->verdicts[VERDICT_PASS])
        console_styled(out, STYLE_NOTICE, "; but no case passed, so nothing was tested");
    if (harvest->reran > 0)
        console_print(out, "; the stored case of %d more still fails", harvest->reran);
    console_print(out, "\n");
    const char *known = invocation->arguments.values[FLAG_KNOWN];
    if (known)
        console_print(out, "%d listed in %s, %d not\n",
                      harvest->seen + harvest->reran - harvest->unlisted, escape_line(arena, known),
                      harvest->unlisted);
}

static Harvest report(Invocation *invocation, const Plan *plan, const Folder *folder,
                      const Known *known, const Tally *tally) {
    Arena *arena = invocation->arena;
    cJSON *document = invocation->document;
    document_set_count(document, "cases", tally->checkpoint.cases);
    document_set_seconds(document, "seconds", tally->seconds);
    document_set_tally(document, tally->verdicts);
    document_list(document, "findings");
    document_set_count(document, "total_cases",
                       folder_case_count(folder) + tally->checkpoint.cases);
    document_set_count(document, "jobs", plan->jobs);
    document_set_text(document, "engine", engine_name(&plan->engine));
    document_set_flag(document, "interrupted", process_interrupted());
    document_set_text(document, "planted", invocation->arguments.values[FLAG_INJECT]);

    Harvest harvest = {0};
    for (int i = 0; i < folder->catalog.count; i++)
        report_finding(invocation, folder, known, tally, &folder->catalog.entries[i], &harvest);
    // "0 divergences" would mislead where nothing could be tested.
    if (tally->checkpoint.cases > 0 || !invocation->trouble.message[0])
        show_totals(invocation, tally, &harvest);
    if (folder->catalog.count > 0)
        console_print(invocation->out, "The folder has %s. To read them: %s report %s\n",
                      listing_summary(arena, &folder->catalog),
                      escape_shell(arena, invocation->program), escape_shell(arena, folder->path));
    return harvest;
}

// A finding that is seen but whose file cannot be read back must not pass for none.
static bool check_all_listed(const Folder *folder, const Tally *tally, Diagnostic *trouble) {
    for (int i = 0; i < tally->checkpoint.hit_count; i++)
        if (!catalog_find(&folder->catalog, tally->checkpoint.hits[i].id))
            return diagnose(trouble, "%s: the file of finding %s has gone", folder->path,
                            tally->checkpoint.hits[i].id);
    return true;
}

// One that cannot be read was not rerun, and may well be open.
static bool check_all_readable(const Folder *folder, Diagnostic *trouble) {
    return listing_check_readable(folder) ||
           (!trouble->message[0] &&
            diagnose(trouble, "not every finding could be rerun; mend or remove those files"));
}

static bool load_known(Invocation *invocation, Known *known) {
    const char *path = invocation->arguments.values[FLAG_KNOWN];
    *known = (Known){0};
    Diagnostic absent;
    return !path ||
           known_load(invocation->arena, path, installed_corpus(invocation->arena, &absent), known,
                      &invocation->trouble);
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
    Known known;
    if (!make_plan(invocation, &plan) || !load_known(invocation, &known) ||
        !folder_open(&folder, path ? path : "campaign", trouble))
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
    int64_t internal = tally.verdicts[VERDICT_INTERNAL]; // reruns are not among the verdicts
    if (done && tally.first_internal)
        done = diagnose(trouble, "edgewise itself failed on %s, which is no finding; first on %s",
                        console_amount(invocation->arena, internal ? internal : 1, "case"),
                        tally.first_internal);
    done = done && check_all_listed(&folder, &tally, trouble);
    done = check_all_readable(&folder, trouble) && done;
    Harvest harvest = report(invocation, &plan, &folder, &known, &tally);
    folder_close(&folder);
    if (!done)
        return EXIT_TROUBLE;
    return harvest.unlisted > 0 ? EXIT_DIVERGED : EXIT_CLEAN;
}
