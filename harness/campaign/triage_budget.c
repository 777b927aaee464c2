#include "harness/campaign/triage_budget.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness/support/process.h"

static const double TRIAGE_SHARE = 0.3;
// A slow backend's first few hundred cases teach steering what to avoid, and so have more of the
// time.
static const double EARLY_SHARE = 0.22, EARLY_SECONDS = 900;
// After those early seconds, triage takes what it needs to keep the queue's work below this, and
// below its share of the time that is left; but the new cases keep half of all the time.
static const double LONGEST_BACKLOG_SECONDS = 600, MOST_SHARE = 0.5;
// Of triage's time, while wrong results wait too. An error is quick to name, and may hide other
// bugs.
static const double LOUD_SHARE = 0.2;
// So that the first failures of a campaign do not wait for their share to grow.
static const double HEAD_START_SECONDS = 10;
// A reduction that is taken up gets at least this long, or it would mostly be starting.
static const double SHORTEST_TURN_SECONDS = 20;
// Beyond the first, triage goes ahead whatever its share; at the second, no new case is run.
enum { LONG_QUEUE = 1000, FULL_QUEUE = 10000 };
// A long queue is listed again only after this part of it.
enum { RELISTING_PARTS = 64 };

void triage_budget_free(TriageBudget *budget) {
    arena_free(&budget->lasting);
    arena_free(&budget->listing);
    arena_free(&budget->job);
}

// With a number of cases and no time there is nothing to share, and the run can be repeated
// exactly.
static bool has_no_limit(const Plan *plan) {
    return plan->only_triages || plan->stop_at_first || (plan->cases && plan->seconds == 0);
}

static double share_of(const Plan *plan, double seconds) {
    double early = targets_are_slow(&plan->targets) ? fmin(seconds, EARLY_SECONDS) : 0;
    return EARLY_SHARE * early + TRIAGE_SHARE * (seconds - early);
}

double triage_budget_excess(double backlog, double spent, double passed, double left) {
    double behind = backlog - fmin(LONGEST_BACKLOG_SECONDS, TRIAGE_SHARE * left);
    return passed < EARLY_SECONDS ? 0 : fmax(fmin(behind, MOST_SHARE * passed - spent), 0);
}

// The seconds by which this worker is behind, if what is queued takes as long as its jobs so far.
static double excess(const TriageBudget *budget) {
    const Campaign *campaign = budget->triager->campaign;
    int waiting = budget->names.count - budget->taken + (*budget->unfinished != '\0');
    double each = budget->job_seconds / fmax(budget->finished_jobs, 1), now = process_clock();
    return triage_budget_excess(waiting * each / campaign->plan->jobs,
                                time_log_triage_seconds(&budget->triager->stats->time),
                                now - campaign->started, campaign->deadline - now);
}

// The seconds that triage may still take, of those so far.
static double credit(const TriageBudget *budget) {
    const Campaign *campaign = budget->triager->campaign;
    double whole = campaign->deadline - campaign->started,
           passed = process_clock() - campaign->started;
    if (has_no_limit(campaign->plan))
        return INFINITY;
    return fmin(share_of(campaign->plan, passed) + HEAD_START_SECONDS,
                share_of(campaign->plan, fmax(whole, passed))) -
           time_log_triage_seconds(&budget->triager->stats->time);
}

// With known issues or a baseline, a failure that is left over would fail the run, so none waits.
static bool is_due(const TriageBudget *budget, const char *name, bool is_draining) {
    const Campaign *campaign = budget->triager->campaign;
    // Polishing a finding leaves half of the share to the failures that are yet to come.
    double spent = time_log_triage_seconds(&budget->triager->stats->time);
    bool is_urgent = is_draining || excess(budget) > 0;
    if (queue_name_is_finding(name))
        return process_clock() < campaign->deadline && (is_urgent || credit(budget) > spent);
    return is_urgent || queue_name_is_quick(name) || plan_excuses_failures(campaign->plan) ||
           campaign->shared->queued > LONG_QUEUE || credit(budget) > 0;
}

static bool refresh_names(TriageBudget *budget, Diagnostic *diagnostic) {
    const Campaign *campaign = budget->triager->campaign;
    unsigned arrivals = campaign->shared->arrivals;
    bool may_be_stale =
        arrivals != budget->arrivals && (budget->taken >= budget->names.count / RELISTING_PARTS);
    if (budget->has_listed && !may_be_stale)
        return true;
    arena_reset(&budget->listing);
    budget->has_listed = true;
    budget->arrivals = arrivals;
    budget->taken = 0;
    return queue_list(&budget->listing, campaign->folder, &budget->names, diagnostic);
}

static bool take(TriageBudget *budget, const char *name, double deadline, Diagnostic *diagnostic) {
    const Triager *triager = budget->triager;
    const Campaign *campaign = triager->campaign;
    if (name_table_get(&budget->skipped, name) >= 0 ||
        !shared_state_claim(campaign->shared, campaign->plan->jobs, triager->stats, name))
        return true;
    double started = process_clock();
    bool is_ours;
    time_log_enter(&triager->stats->time, ACTIVITY_REPEATS);
    bool done = queued_failure_triage(triager, &budget->job, name, deadline, &is_ours, diagnostic);
    time_log_stop(&triager->stats->time);
    shared_state_release_claim(campaign->shared, triager->stats);
    bool is_left = is_ours && access(queue_path(&budget->job, campaign->folder, name), F_OK) == 0;
    if (is_left && queue_name_is_wrong_result(name))
        snprintf(budget->unfinished, sizeof budget->unfinished, "%s", name);
    arena_reset(&budget->job);
    if (!is_ours)
        name_table_set(&budget->skipped, arena_printf(&budget->lasting, "%s", name), 0);
    double seconds = process_clock() - started;
    if (!queue_name_is_finding(name))
        budget->longest_job = fmax(budget->longest_job, seconds);
    budget->job_seconds += seconds;
    budget->finished_jobs += is_ours && !is_left && !queue_name_is_quick(name);
    budget->spent.on_wrong_results += queue_name_is_wrong_result(name) ? seconds : 0;
    budget->spent.on_loud_failures += queue_name_is_loud(name) ? seconds : 0;
    return done;
}

void triage_budget_bring_forward(const TriageSeconds *spent, const char **names, int count) {
    if (count == 0 || !queue_name_is_wrong_result(names[0]) ||
        spent->on_loud_failures >= LOUD_SHARE * (spent->on_wrong_results + spent->on_loud_failures))
        return;
    for (int at = 1; at < count; at++) {
        const char *name = names[at];
        if (!queue_name_is_loud(name))
            continue;
        memmove(names + 1, names, (size_t)at * sizeof *names);
        names[0] = name;
        return;
    }
}

// A wrong result that has been begun is finished first, or ever smaller failures would leave many
// half reduced.
static const char *next_name(TriageBudget *budget, bool is_draining) {
    if (*budget->unfinished && is_due(budget, budget->unfinished, is_draining)) {
        const char *name = arena_printf(&budget->listing, "%s", budget->unfinished);
        *budget->unfinished = '\0';
        return name;
    }
    if (budget->taken < budget->names.count && !has_no_limit(budget->triager->campaign->plan))
        triage_budget_bring_forward(&budget->spent, budget->names.lines + budget->taken,
                                    budget->names.count - budget->taken);
    bool has_next = budget->taken < budget->names.count &&
                    is_due(budget, budget->names.lines[budget->taken], is_draining);
    return has_next ? budget->names.lines[budget->taken++] : NULL;
}

static bool work(TriageBudget *budget, bool is_draining, Diagnostic *diagnostic) {
    const Campaign *campaign = budget->triager->campaign;
    budget->skipped.arena = &budget->lasting;
    while (!campaign->plan->only_queues && !campaign->shared->stopping && !process_interrupted()) {
        if (!refresh_names(budget, diagnostic))
            return false;
        const char *name = next_name(budget, is_draining);
        if (!name)
            break;
        double turn = is_draining ? INFINITY : fmax(credit(budget), excess(budget));
        double deadline = process_clock() + fmax(turn, SHORTEST_TURN_SECONDS);
        if (!take(budget, name,
                  queue_name_is_finding(name) ? fmin(deadline, campaign->deadline) : deadline,
                  diagnostic))
            return false;
    }
    return true;
}

bool triage_budget_catch_up(TriageBudget *budget, Diagnostic *diagnostic) {
    return work(budget, false, diagnostic);
}

bool triage_budget_drain(TriageBudget *budget, Diagnostic *diagnostic) {
    return work(budget, true, diagnostic);
}

bool triage_budget_allows_cases(const TriageBudget *budget) {
    const Campaign *campaign = budget->triager->campaign;
    const Plan *plan = campaign->plan;
    int queued = campaign->shared->queued;
    if (plan->only_triages || queued >= FULL_QUEUE ||
        (plan->only_queues && plan->stop_at_first && queued > 0))
        return false;
    double reserve = fmin(budget->longest_job - WORKER_OVERTIME, plan->seconds / 2);
    return !plan_excuses_failures(plan) || reserve <= 0 ||
           process_clock() + reserve < campaign->deadline;
}
