// The supervisor: starts the workers, replaces those that die, shows the status, saves the state.
#include "harness/campaign/campaign.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/campaign/journal.h"
#include "harness/campaign/rerun.h"
#include "harness/campaign/status.h"
#include "harness/campaign/worker.h"
#include "harness/support/process.h"
#include "harness/triage/evidence.h"

// A folder with a long history is saved less often, so that saving takes no more than this share.
static const double SAVE_SECONDS = 5, LONGEST_SAVE_SECONDS = 60, SAVING_SHARE = 0.01;
enum { TICK_NANOSECONDS = 100 * 1000 * 1000, MOST_WORKER_DEATHS = 20 };

typedef struct {
    Campaign campaign;
    const char *stream;
    pid_t *workers; // by worker; 0 where there is none
    int running, deaths;
    bool told_to_stop;
} Supervisor;

Moment campaign_now(const Campaign *campaign) {
    return campaign->date + (Moment)((process_clock() - campaign->started) * 1000);
}

// An engine has one target, and its cases pass no backend stats.
void campaign_verdicts(const Campaign *campaign, const Tally *tally, int target,
                       int64_t verdicts[VERDICT_COUNT]) {
    if (campaign->plan->targets.count == 1)
        memcpy(verdicts, tally->verdicts, sizeof tally->verdicts);
    else
        backend_stats_verdicts(campaign->backend_stats[target], verdicts);
}

const char *campaign_case_name(Arena *arena, const Campaign *campaign, uint64_t index) {
    if (campaign->plan->engine.kind != ENGINE_RANDOM)
        return arena_printf(arena, "a case of %s", engine_name(&campaign->plan->engine));
    return arena_printf(arena, "case %llu of seed %llu", (unsigned long long)index,
                        (unsigned long long)campaign->plan->seed);
}

static void start_worker(Supervisor *supervisor, int stats) {
    const Campaign *campaign = &supervisor->campaign;
    campaign->shared->workers[stats].unfinished = campaign->shared->next_case;
    pid_t pid = process_fork(SIGKILL);
    if (pid == 0) {
        close(campaign->folder->lock); // so that it is free the moment the supervisor dies
        worker_run(campaign, &campaign->shared->workers[stats]);
        _exit(EXIT_CLEAN);
    }
    if (pid < 0) {
        Diagnostic cause;
        diagnose(&cause, "cannot start a worker: %s", strerror(errno));
        shared_state_fail(campaign->shared, &cause);
        return;
    }
    supervisor->workers[stats] = pid;
    supervisor->running++;
}

// A worker runs only our own code, so its death is our bug. That should not end the night.
static void replace_worker(Supervisor *supervisor, Arena *scratch, int number) {
    SharedState *shared = supervisor->campaign.shared;
    WorkerStats *stats = &shared->workers[number];
    Diagnostic cause;
    diagnose(&cause, "%s: a worker of edgewise died",
             campaign_case_name(scratch, &supervisor->campaign, stats->unfinished));
    shared_state_note_internal(shared, &cause);
    stats->cases++;
    stats->verdicts[VERDICT_INTERNAL] += supervisor->campaign.plan->targets.count;
    stats->reducing = false;
    stats->unfinished = NO_CASE;
    if (++supervisor->deaths == MOST_WORKER_DEATHS) {
        diagnose(&cause, "stopped after %d workers died", MOST_WORKER_DEATHS);
        shared_state_fail(shared, &cause);
    }
    if (!shared->stopping)
        start_worker(supervisor, number);
}

// Also reaps the children that a dead worker has left to us.
static void reap(Supervisor *supervisor, Arena *scratch) {
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        for (int stats = 0; stats < supervisor->campaign.plan->jobs; stats++) {
            if (supervisor->workers[stats] != pid)
                continue;
            supervisor->workers[stats] = 0;
            supervisor->running--;
            if (status != 0)
                replace_worker(supervisor, scratch, stats);
            break;
        }
    }
}

// Ctrl-C reaches the workers by itself, but a signal sent to this process alone does not.
static void pass_on_interrupt(Supervisor *supervisor) {
    if (!process_interrupted() || supervisor->told_to_stop)
        return;
    supervisor->told_to_stop = true;
    supervisor->campaign.shared->stopping = true;
    for (int stats = 0; stats < supervisor->campaign.plan->jobs; stats++)
        if (supervisor->workers[stats])
            kill(supervisor->workers[stats], SIGTERM);
}

static uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static Tally take_tally(Arena *arena, const Supervisor *supervisor) {
    const Campaign *campaign = &supervisor->campaign;
    SharedState *shared = campaign->shared;
    // Shards that have run their share all stop at the same place, and so go on in step.
    uint64_t next = shared->next_case, end = campaign->end_case;
    Tally tally = {
        {supervisor->stream, next > end && next - end < campaign->plan->shard_count ? end : next},
        .seconds = process_clock() - campaign->started,
        .started = campaign->date};
    Checkpoint *checkpoint = &tally.checkpoint;
    for (const WorkerStats *stats = shared->workers; stats < shared->workers + campaign->plan->jobs;
         stats++) {
        checkpoint->next_case = lesser(checkpoint->next_case, stats->unfinished);
        checkpoint->cases += stats->cases;
        tally.reducing += stats->reducing;
        for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
            tally.verdicts[verdict] += stats->verdicts[verdict];
    }
    checkpoint->hits = shared_state_copy_sightings(arena, shared, &checkpoint->hit_count);
    return tally;
}

// Returns how long to wait before the next.
static double save(const Campaign *campaign, const Tally *tally, bool is_last) {
    double before = process_clock();
    Diagnostic cause;
    if (!journal_save(campaign, tally, is_last, &cause))
        shared_state_fail(campaign->shared, &cause);
    return fmin(fmax(SAVE_SECONDS, (process_clock() - before) / SAVING_SHARE),
                LONGEST_SAVE_SECONDS);
}

static void supervise(Supervisor *supervisor) {
    const Campaign *campaign = &supervisor->campaign;
    sigset_t deaths, before;
    sigemptyset(&deaths);
    sigaddset(&deaths, SIGCHLD);
    sigprocmask(SIG_BLOCK, &deaths, &before);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (int stats = 0; stats < campaign->plan->jobs && !campaign->shared->stopping; stats++)
        start_worker(supervisor, stats);

    Arena lasting = {0}, scratch = {0};
    Status status = {campaign, &lasting};
    int saved_hits = 0;
    for (double save_at = SAVE_SECONDS; supervisor->running > 0; arena_reset(&scratch)) {
        sigtimedwait(&deaths, NULL, &(struct timespec){.tv_nsec = TICK_NANOSECONDS});
        pass_on_interrupt(supervisor);
        reap(supervisor, &scratch);
        Tally tally = take_tally(&scratch, supervisor);
        status_update(&status, &scratch, &tally);
        if (tally.seconds >= save_at || tally.checkpoint.hit_count > saved_hits) {
            save_at = tally.seconds + save(campaign, &tally, false);
            saved_hits = tally.checkpoint.hit_count;
        }
    }
    status_clear(&status);
    arena_free(&lasting);
    arena_free(&scratch);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static size_t feature_stats_bytes(const Plan *plan) {
    return sizeof(FeatureStats) * (size_t)plan->targets.count;
}

static Campaign lay_out(Arena *arena, const Plan *plan, Folder *folder, const char *stream) {
    Campaign campaign = {plan, folder, shared_state_new(),
                         history_next_case(&folder->history, stream), .started = process_clock()};
    campaign.end_case = plan->cases ? campaign.first_case + plan->cases : NO_CASE;
    campaign.deadline = plan->seconds > 0 ? campaign.started + plan->seconds : INFINITY;
    // A shard has the cases whose number leaves its own as the remainder.
    campaign.first_case +=
        (plan->shard + plan->shard_count - campaign.first_case % plan->shard_count) %
        plan->shard_count;
    campaign.shared->next_case = campaign.first_case;
    if (campaign.end_case > campaign.first_case)
        campaign.quota = (campaign.end_case - campaign.first_case - 1) / plan->shard_count + 1;
    campaign.feature_stats = process_share(feature_stats_bytes(plan));
    campaign.backend_stats = ARENA_ARRAY(arena, BackendStats *, plan->targets.count);
    for (int target = 0; target < plan->targets.count; target++)
        campaign.backend_stats[target] = backend_stats_new(campaign.shared);
    for (int stats = 0; stats < plan->jobs; stats++)
        campaign.shared->workers[stats].unfinished = NO_CASE;
    journal_begin(&campaign);
    return campaign;
}

static void save_now(Arena *arena, const Supervisor *supervisor, bool is_last, Tally *tally) {
    *tally = take_tally(arena, supervisor);
    save(&supervisor->campaign, tally, is_last);
}

// Workers find the files as the rerun has left them.
static void rerun(Arena *arena, const Supervisor *supervisor, Tally *tally) {
    const Campaign *campaign = &supervisor->campaign;
    Diagnostic cause;
    if (campaign->shared->stopping || campaign->folder->catalog.count == 0)
        return;
    if (!rerun_findings(campaign, tally, &cause))
        shared_state_fail(campaign->shared, &cause);
    save_now(arena, supervisor, false, tally);
}

// For the findings that no worker has seen to, such as an engine's.
static void complete_findings(const Campaign *campaign) {
    const Targets *targets = &campaign->plan->targets;
    Arena scratch = {0};
    for (int target = 0; target < targets->count; target++) {
        SandboxPair pair = sandbox_pair_make(&scratch, &targets->items[target]);
        evidence_gather(&scratch, campaign, &pair);
        sandbox_pair_stop(&pair);
    }
    arena_free(&scratch);
}

bool campaign_run(Arena *arena, const Plan *plan, Folder *folder, Tally *tally,
                  Diagnostic *diagnostic) {
    const char *stream = history_stream(&folder->arena, plan->seed, plan->shard, plan->shard_count);
    Supervisor supervisor = {lay_out(arena, plan, folder, stream), stream,
                             ARENA_ARRAY(arena, pid_t, plan->jobs)};
    SharedState *shared = supervisor.campaign.shared;
    save_now(arena, &supervisor, false, tally); // a folder that cannot be written should say so now
    rerun(arena, &supervisor, tally);
    supervise(&supervisor);
    complete_findings(&supervisor.campaign);
    save_now(arena, &supervisor, true, tally);

    if (shared->first_internal.message[0])
        tally->first_internal = arena_printf(arena, "%s", shared->first_internal.message);
    bool done = !shared->failure.message[0] || diagnose(diagnostic, "%s", shared->failure.message);
    for (int target = 0; target < plan->targets.count; target++)
        backend_stats_free(supervisor.campaign.backend_stats[target]);
    shared_state_free(shared);
    munmap(supervisor.campaign.feature_stats, feature_stats_bytes(plan));
    return done;
}
