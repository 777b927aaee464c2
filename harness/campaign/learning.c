#include "harness/campaign/learning.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "harness/store/folder_feedback.h"
#include "harness/support/console.h"
#include "harness/support/process.h"
#include "harness/support/version.h"

enum { LONGEST_VERSION = 1024 };

typedef struct {
    atomic_bool has_started;
    char version[LONGEST_VERSION]; // that the feature stats are of
    Moment forgotten;
} TargetState;

struct Learning {
    ReachLog earlier_reach;
    FeedbackRecord earlier_feedback;
    TargetState *targets; // in shared memory, under the shared state's lock
};

static size_t bytes_for(const Campaign *campaign, size_t each) {
    return each * (size_t)campaign->plan->targets.count;
}

static bool runs_rounds(const Plan *plan) {
    return !plan->only_triages && plan->engine.kind == ENGINE_RANDOM;
}

static void load(const Campaign *campaign) {
    Learning *learning = campaign->learning;
    Diagnostic cause;
    if (!folder_load_reach(campaign->folder, &learning->earlier_reach, &cause))
        console_error(cause.message);
    if (campaign->plan->steers &&
        !folder_load_feedback(campaign->folder, &learning->earlier_feedback, &cause))
        console_error(cause.message);
}

static void restore(const Campaign *campaign, int target) {
    const Learning *learning = campaign->learning;
    const char *label = campaign->plan->targets.items[target].label;
    Reach *totals;
    for (int i = reach_log_totals(&learning->earlier_reach, &totals) - 1; i >= 0; i--)
        if (strcmp(totals[i].backend, label) == 0)
            reach_stats_restore(&campaign->reach_stats[target], &totals[i]);
    const BackendFeedback *saved = feedback_record_find(&learning->earlier_feedback, label);
    if (!saved)
        return;
    snprintf(learning->targets[target].version, LONGEST_VERSION, "%s", saved->version);
    learning->targets[target].forgotten = saved->forgotten;
    steering_restore(&campaign->feature_stats[target], saved);
    kept_cases_restore(campaign->kept_cases[target], saved);
}

void learning_begin(Arena *arena, Campaign *campaign) {
    const Plan *plan = campaign->plan;
    campaign->feature_stats = process_share(bytes_for(campaign, sizeof(FeatureStats)));
    campaign->reach_stats = process_share(bytes_for(campaign, sizeof(ReachStats)));
    campaign->kept_cases = ARENA_ARRAY(arena, KeptCases *, plan->targets.count);
    campaign->learning = ARENA_NEW(arena, Learning);
    *campaign->learning =
        (Learning){{arena}, {arena}, process_share(bytes_for(campaign, sizeof(TargetState)))};
    if (runs_rounds(plan))
        load(campaign);
    for (int target = 0; target < plan->targets.count; target++) {
        // The mutator leaves out what the other options forbid, but cannot add what they ask for.
        campaign->kept_cases[target] = kept_cases_new(
            &plan->targets.items[target], &campaign->reach_stats[target],
            plan->generator.profile == PROFILE_ALL && !plan->generator.required_count);
        restore(campaign, target);
    }
}

void learning_free(Campaign *campaign) {
    for (int target = 0; target < campaign->plan->targets.count; target++)
        kept_cases_free(campaign->kept_cases[target]);
    munmap(campaign->feature_stats, bytes_for(campaign, sizeof(FeatureStats)));
    munmap(campaign->reach_stats, bytes_for(campaign, sizeof(ReachStats)));
    munmap(campaign->learning->targets, bytes_for(campaign, sizeof(TargetState)));
}

void learning_note_reruns(const Campaign *campaign) {
    const Catalog *catalog = &campaign->folder->catalog;
    for (int i = 0; i < catalog->count; i++) {
        const Entry *entry = &catalog->entries[i];
        int target = plan_find_target(campaign->plan, entry->finding.backend);
        if (target < 0 || !track_is_fixed(&entry->track) ||
            track_last_turn(&entry->track)->at < campaign->date ||
            campaign->learning->targets[target].forgotten == campaign->date)
            continue;
        campaign->learning->targets[target].forgotten = campaign->date;
        steering_forget(&campaign->feature_stats[target]);
    }
}

// What is unsupported depends on our own emitters too.
static void note_version(const Campaign *campaign, int target, const Sandbox *sandbox) {
    TargetState *state = &campaign->learning->targets[target];
    const char *fault = sandbox->target->config.fault;
    char version[LONGEST_VERSION];
    snprintf(version, sizeof version, "%s; edgewise %s%s%s", sandbox->version, EDGEWISE_VERSION,
             fault ? "; " : "", fault ? fault : "");
    if (strcmp(state->version, version) != 0 && state->forgotten != campaign->date)
        steering_forget(&campaign->feature_stats[target]);
    memcpy(state->version, version, sizeof version);
}

void learning_note_backend(const Campaign *campaign, int target, const Sandbox *sandbox) {
    TargetState *state = &campaign->learning->targets[target];
    if (state->has_started)
        return;
    shared_state_lock(campaign->shared);
    note_version(campaign, target, sandbox);
    reach_stats_list(&campaign->reach_stats[target], &sandbox->space);
    state->has_started = true;
    shared_state_unlock(campaign->shared);
}

static bool save_reach(Arena *scratch, const Campaign *campaign, Diagnostic *diagnostic) {
    const ReachLog *earlier = &campaign->learning->earlier_reach;
    const Targets *targets = &campaign->plan->targets;
    ReachLog log = {scratch};
    for (int i = 0; i < targets->count; i++) {
        ReachRun run = {
            campaign->id, campaign->date,
            reach_stats_record(scratch, &campaign->reach_stats[i], targets->items[i].label)};
        if (run.reach.cases > 0 && reach_is_known(&run.reach))
            reach_log_add(&log, &run);
    }
    bool has_news = log.count > 0;
    for (int i = 0; has_news && i < earlier->count; i++)
        reach_log_add(&log, &earlier->runs[i]);
    return folder_save_reach(campaign->folder, &log, diagnostic);
}

static BackendFeedback record_target(Arena *scratch, const Campaign *campaign, int target) {
    const TargetState *state = &campaign->learning->targets[target];
    shared_state_lock(campaign->shared);
    BackendFeedback saved = {campaign->plan->targets.items[target].label,
                             arena_printf(scratch, "%s", state->version), campaign_now(campaign),
                             state->forgotten};
    shared_state_unlock(campaign->shared);
    steering_record(scratch, &campaign->feature_stats[target], &saved);
    kept_cases_record(scratch, campaign->kept_cases[target], &saved);
    return saved;
}

static bool save_feedback(Arena *scratch, const Campaign *campaign, Diagnostic *diagnostic) {
    const FeedbackRecord *earlier = &campaign->learning->earlier_feedback;
    FeedbackRecord record = {scratch};
    for (int target = 0; target < campaign->plan->targets.count; target++) {
        BackendFeedback saved = record_target(scratch, campaign, target);
        if (saved.feature_count > 0 || saved.kept_count > 0 ||
            feedback_record_find(earlier, saved.backend))
            feedback_record_join(&record, &saved);
    }
    bool has_news = record.count > 0;
    for (int i = 0; has_news && i < earlier->count; i++)
        if (!feedback_record_find(&record, earlier->backends[i].backend))
            feedback_record_join(&record, &earlier->backends[i]);
    return folder_save_feedback(campaign->folder, &record, diagnostic);
}

bool learning_save(const Campaign *campaign, Diagnostic *diagnostic) {
    if (!runs_rounds(campaign->plan))
        return true;
    Arena scratch = {0};
    bool saved = save_reach(&scratch, campaign, diagnostic) &&
                 (!campaign->plan->steers || save_feedback(&scratch, campaign, diagnostic));
    arena_free(&scratch);
    return saved;
}
