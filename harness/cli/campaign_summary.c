#include "harness/cli/campaign_summary.h"

#include <string.h>

#include "harness/cli/known_update.h"
#include "harness/cli/listing.h"
#include "harness/cli/reach_listing.h"
#include "reports/escape.h"

typedef struct {
    Invocation *invocation;
    const Plan *plan;
    const Known *known;
    const Folder *folder;
    Decision decision;
    Assessment assessment;
    // Of the findings that have failed in this run.
    int seen;     // in new cases
    int reran;    // only by their stored case
    int unlisted; // of both, those that --known does not accept
} Summary;

static const char *label_for(Arena *arena, const Track *track, Moment started) {
    const Checkup *turn = track_last_turn(track);
    if (turn->at >= started)
        return turn == track->checks ? "New" : "Come back";
    return arena_printf(arena, "Known since %.10s", moment_text(arena, track->checks[0].at));
}

static void show_finding(const Summary *summary, const Entry *entry, const Check *check) {
    Invocation *invocation = summary->invocation;
    const char *label =
        label_for(invocation->arena, &entry->track, summary->assessment.tally.started);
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
    if (check->remark) {
        console_styled(out, STYLE_NOTICE, "\nNot accepted as a known issue: %s.", check->remark);
        console_print(out, "\n");
    }
    console_print(out, "\nReplay: %s\n", check->replay);
}

static const Check *check_of(const Decision *decision, const Entry *entry) {
    for (const Check *check = decision->checks; check < decision->checks + decision->count; check++)
        if (check->id && strcmp(check->id, entry->finding.signature.id) == 0)
            return check;
    return NULL;
}

// For a finding that has not failed in this run, and so needs no excuse.
static bool is_listed(const Summary *summary, const Finding *finding) {
    for (int i = -1; i < finding->aliases.count; i++)
        if (known_finding(summary->known, finding->backend,
                          i < 0 ? finding->signature.id : finding->aliases.lines[i]))
            return true;
    return false;
}

static void report_finding(Summary *summary, const Entry *entry) {
    Invocation *invocation = summary->invocation;
    Moment started = summary->assessment.tally.started;
    const Check *check = check_of(&summary->decision, entry);
    cJSON *object =
        listing_add(invocation->arena, cJSON_GetObjectItem(invocation->document, "findings"),
                    summary->folder, entry, entry->hit_count);
    document_set_flag(object, "new", entry->track.checks[0].at >= started);
    document_set_count(object, "count", entry->hit_count);
    document_set_text(object, "standing", check ? standing_name(check->standing) : NULL);
    if (invocation->arguments.values[FLAG_KNOWN])
        document_set_flag(object, "known",
                          check ? check->standing == STANDING_KNOWN
                                : is_listed(summary, &entry->finding));
    if (!check || track_last_failure(&entry->track)->at < started)
        return;
    summary->seen += entry->hit_count > 0;
    summary->reran += entry->hit_count == 0;
    summary->unlisted += !standing_is_fine(check->standing);
    if (!standing_is_fine(check->standing))
        show_finding(summary, entry, check);
}

static int64_t count_divergences(const Tally *tally) {
    int64_t count = 0;
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdict_is_divergence((Verdict)verdict))
            count += tally->verdicts[verdict];
    return count;
}

const char *campaign_summary_time(Arena *arena, cJSON *object, const Tally *tally) {
    static const char *const NAMES[ACTIVITY_COUNT][2] = {
        [ACTIVITY_START] = {"start", "starting"},
        [ACTIVITY_RERUN] = {"rerun", "rerunning findings"},
        [ACTIVITY_GENERATE] = {"generate", "generating"},
        [ACTIVITY_RUN] = {"run", "running cases"},
        [ACTIVITY_REPEATS] = {"repeats", "proving repeats"},
        [ACTIVITY_CONFIRM] = {"confirm", "confirming"},
        [ACTIVITY_REDUCE] = {"reduce", "reducing"},
        [ACTIVITY_LOCALIZE] = {"localize", "localizing"},
        [ACTIVITY_KNOWN] = {"known", "checking known issues"}};
    double sums[2] = {0}; // of all else, and of triage
    Text parts[2] = {{arena}, {arena}};
    for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
        sums[activity >= ACTIVITY_REPEATS] += tally->activities[activity];
    double total = sums[0] + sums[1];
    for (int activity = 0; activity < ACTIVITY_COUNT; activity++) {
        double seconds = tally->activities[activity];
        Text *part = &parts[activity >= ACTIVITY_REPEATS];
        document_set_seconds(document_section(object, "time"), NAMES[activity][0], seconds);
        if (seconds > total / 200)
            text_printf(part, "%s%.0f%% %s", part->length ? ", " : "", 100 * seconds / total,
                        NAMES[activity][1]);
    }
    if (parts[1].length)
        text_printf(&parts[0], "%s%.0f%% triage (%s)", parts[0].length ? ", " : "",
                    100 * sums[1] / total, text_string(&parts[1]));
    return parts[0].length ? arena_printf(arena, "Time: %s", text_string(&parts[0])) : NULL;
}

static void show_totals(const Summary *summary, const char *time) {
    Invocation *invocation = summary->invocation;
    const Tally *tally = &summary->assessment.tally;
    Arena *arena = invocation->arena;
    FILE *out = invocation->out;
    int64_t cases = tally->checkpoint.cases;
    const char *findings = console_amount(arena, summary->seen, "finding");
    Style style = standings_are_fine(&summary->decision) ? STYLE_GOOD : STYLE_BAD;
    if (summary->plan->only_triages) {
        console_styled(out, style, "%s from the queue, in %.1f s", findings, tally->seconds);
    } else {
        console_print(out, "%s in %.1f s (%.*f/s)%s: %s\n", console_amount(arena, cases, "case"),
                      tally->seconds, (double)cases < 10 * tally->seconds ? 2 : 0,
                      (double)cases / tally->seconds, process_interrupted() ? ", interrupted" : "",
                      console_tally(arena, tally->verdicts));
        console_styled(out, style, "%s, %s",
                       console_amount(arena, count_divergences(tally), "divergence"), findings);
    }
    if (invocation->arguments.values[FLAG_INJECT])
        console_styled(out, STYLE_NOTICE, " with a planted fault");
    if (summary->plan->baseline)
        console_print(out, "; the baseline %s shares %s",
                      escape_line(arena, summary->plan->baseline->label),
                      console_amount(arena, tally->shared_failures, "failure"));
    if (summary->reran > 0)
        console_print(out, "; the stored case of %d more still fails", summary->reran);
    console_print(out, "\n");
    if (time)
        console_print(out, "%s\n", time);
    if (summary->known->path)
        console_print(out, "%d listed in %s, %d not\n",
                      summary->seen + summary->reran - summary->unlisted,
                      escape_line(arena, summary->known->path), summary->unlisted);
}

// What keeps the run from passing, but for the findings that have been shown.
static void show_remarks(const Summary *summary) {
    Invocation *invocation = summary->invocation;
    Arena *arena = invocation->arena;
    const Decision *decision = &summary->decision;
    for (const Check *check = decision->checks; check < decision->checks + decision->count;
         check++) {
        if (check->standing != STANDING_PENDING && check->standing != STANDING_NO_PASS)
            continue;
        console_styled(invocation->out, STYLE_NOTICE, "%s on %s: %s", check_name(arena, check),
                       escape_line(arena, check->result.backend),
                       escape_line(arena, check_remark(arena, check)));
        console_print(invocation->out, "\n");
    }
    for (int i = 0; i < decision->summary.count; i++)
        console_print(invocation->out, "%s\n", decision->summary.lines[i]);
    const char *folder = summary->folder->path;
    listing_tell_of_queue(invocation, summary->folder);
    if (summary->folder->catalog.count > 0)
        console_print(invocation->out, "The folder has %s. To read them: %s report %s\n",
                      listing_summary(arena, &summary->folder->catalog),
                      escape_shell(arena, invocation->program), escape_shell(arena, folder));
}

static void report(Summary *summary) {
    Invocation *invocation = summary->invocation;
    const Plan *plan = summary->plan;
    const Folder *folder = summary->folder;
    const Tally *tally = &summary->assessment.tally;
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

    if (plan->baseline) {
        document_set_text(document, "baseline", plan->baseline->label);
        document_set_count(document, "shared", tally->shared_failures);
    }
    if (!plan->only_triages)
        document_set(document, "seed",
                     cJSON_CreateRaw(
                         arena_printf(invocation->arena, "%llu", (unsigned long long)plan->seed)));
    const char *time = campaign_summary_time(invocation->arena, document, tally);
    for (int i = 0; i < folder->catalog.count; i++)
        report_finding(summary, &folder->catalog.entries[i]);
    console_print(invocation->out, "%s", summary->unlisted ? "\n" : "");
    if (!plan->only_triages)
        reach_listing_of_folder(invocation, folder, &plan->targets);
    // "0 divergences" would mislead where nothing could be tested.
    if (tally->checkpoint.cases > 0 || !invocation->trouble.message[0])
        show_totals(summary, time);
    show_remarks(summary);
}

int campaign_summary_run(Invocation *invocation, Plan *plan, Known *known, Folder *folder) {
    Summary summary = {invocation, plan, known, folder};
    process_catch_interrupts();
    bool done =
        assess_campaign(invocation, plan, known, folder, &summary.decision, &summary.assessment);
    if (done && invocation->arguments.values[FLAG_UPDATE_KNOWN])
        done = known_update(invocation, known, plan, &summary.decision);
    report(&summary);
    if (!done)
        return EXIT_TROUBLE;
    return standings_are_fine(&summary.decision) ? EXIT_CLEAN : EXIT_DIVERGED;
}
