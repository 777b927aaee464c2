// The supervisor: starts the workers, replaces those that die, shows the status, saves the state.
#include "harness/campaign/campaign.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/campaign/journal.h"
#include "harness/campaign/learning.h"
#include "harness/campaign/rerun.h"
#include "harness/campaign/status.h"
#include "harness/campaign/worker.h"
#include "harness/store/queue.h"
#include "harness/support/process.h"

// A folder with a long history is saved less often, so that saving takes no more than this share.
static const double SAVE_SECONDS = 5, LONGEST_SAVE_SECONDS = 60, SAVING_SHARE = 0.01;
enum { TICK_NANOSECONDS = 100 * 1000 * 1000 };

typedef struct {
    Campaign campaign;
    const char *stream;
    pid_t *workers; // by worker; 0 where there is none
    int running, deaths;
    bool told_to_stop;
    double rerun_seconds;
} Supervisor;

static void start_worker(Supervisor *supervisor, int number) {
    const Campaign *campaign = &supervisor->campaign;
    campaign->shared->workers[number].unfinished = campaign->shared->next_case;
    pid_t pid = process_fork(SIGKILL);
    if (pid == 0) {
        close(campaign->folder->lock); // so that it is free the moment the supervisor dies
        worker_run(campaign, &campaign->shared->workers[number]);
        _exit(EXIT_CLEAN);
    }
    if (pid < 0) {
        Diagnostic cause;
        diagnose(&cause, "cannot start a worker: %s", strerror(errno));
        shared_state_fail(campaign->shared, &cause);
        return;
    }
    supervisor->workers[number] = pid;
    supervisor->running++;
}

// A worker runs only our own code, so its death is our bug or a kill from outside. Neither should
// end the night.
static void replace_worker(Supervisor *supervisor, Arena *scratch, int number, int status) {
    SharedState *shared = supervisor->campaign.shared;
    WorkerStats *stats = &shared->workers[number];
    bool was_killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    Diagnostic cause;
    diagnose(&cause, "%s: a worker of edgewise died%s",
             *stats->claim ? queue_path(scratch, supervisor->campaign.folder, stats->claim)
                           : campaign_case_name(scratch, &supervisor->campaign, stats->unfinished),
             was_killed ? ", killed from outside or for memory" : "");
    shared_state_note_internal(shared, &cause);
    if (!*stats->claim) {
        stats->cases++;
        stats->verdicts[VERDICT_INTERNAL] += supervisor->campaign.plan->targets.count;
    }
    shared_state_abandon_claim(shared, stats);
    time_log_stop(&stats->time);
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
        for (int number = 0; number < supervisor->campaign.plan->jobs; number++) {
            if (supervisor->workers[number] != pid)
                continue;
            supervisor->workers[number] = 0;
            supervisor->running--;
            if (status != 0)
                replace_worker(supervisor, scratch, number, status);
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
    for (int number = 0; number < supervisor->campaign.plan->jobs; number++)
        if (supervisor->workers[number])
            kill(supervisor->workers[number], SIGTERM);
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
        {[ACTIVITY_RERUN] = supervisor->rerun_seconds},
        shared->queued,
        ARENA_ARRAY(arena, int64_t, campaign->plan->targets.count),
        .started = campaign->date,
        shared->shared_failures};
    Checkpoint *checkpoint = &tally.checkpoint;
    for (const WorkerStats *stats = shared->workers; stats < shared->workers + campaign->plan->jobs;
         stats++) {
        checkpoint->next_case = lesser(checkpoint->next_case, stats->unfinished);
        checkpoint->cases += stats->cases;
        for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
            tally.activities[activity] += time_log_seconds(&stats->time, (Activity)activity);
        for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
            tally.verdicts[verdict] += stats->verdicts[verdict];
    }
    checkpoint->hits = shared_state_copy_hits(arena, shared, &checkpoint->hit_count);
    for (int target = 0; target < campaign->plan->targets.count; target++) {
        int64_t verdicts[VERDICT_COUNT];
        campaign_verdicts(campaign, &tally, target, verdicts);
        tally.passes[target] = verdicts[VERDICT_PASS];
    }
    return tally;
}

static double seconds_to_next_save(double began) {
    return fmin(fmax(SAVE_SECONDS, (process_clock() - began) / SAVING_SHARE), LONGEST_SAVE_SECONDS);
}

// These two return how long to wait before the next.
static double save(const Campaign *campaign, const Tally *tally, bool is_last) {
    double before = process_clock();
    Diagnostic cause;
    if (!journal_save(campaign, tally, is_last, &cause))
        shared_state_fail(campaign->shared, &cause);
    return seconds_to_next_save(before);
}

static double save_learning(const Campaign *campaign) {
    double before = process_clock();
    Diagnostic cause;
    if (!learning_save(campaign, &cause))
        shared_state_fail(campaign->shared, &cause);
    return seconds_to_next_save(before);
}

static void supervise(Supervisor *supervisor) {
    const Campaign *campaign = &supervisor->campaign;
    sigset_t deaths, before;
    sigemptyset(&deaths);
    sigaddset(&deaths, SIGCHLD);
    sigprocmask(SIG_BLOCK, &deaths, &before);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (int number = 0; number < campaign->plan->jobs && !campaign->shared->stopping; number++)
        start_worker(supervisor, number);

    Arena lasting = {0}, scratch = {0};
    Status status = {campaign, &lasting};
    int saved_hits = 0;
    double save_learning_at = SAVE_SECONDS;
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
        if (tally.seconds >= save_learning_at)
            save_learning_at = tally.seconds + save_learning(campaign);
    }
    status_clear(&status);
    arena_free(&lasting);
    arena_free(&scratch);
    sigprocmask(SIG_SETMASK, &before, NULL);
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
    campaign.backend_stats = ARENA_ARRAY(arena, BackendStats *, plan->targets.count);
    for (int target = 0; target < plan->targets.count; target++)
        campaign.backend_stats[target] = backend_stats_new(campaign.shared);
    for (int number = 0; number < plan->jobs; number++)
        campaign.shared->workers[number].unfinished = NO_CASE;
    campaign.repeats = repeats_new();
    journal_begin(&campaign);
    learning_begin(arena, &campaign);
    return campaign;
}

static void save_now(Arena *arena, const Supervisor *supervisor, bool is_last, Tally *tally) {
    *tally = take_tally(arena, supervisor);
    save(&supervisor->campaign, tally, is_last);
}

// Workers find the files as the rerun has left them.
static void rerun(Arena *arena, Supervisor *supervisor, Tally *tally) {
    const Campaign *campaign = &supervisor->campaign;
    Diagnostic cause;
    if (campaign->shared->stopping || campaign->plan->only_triages ||
        campaign->folder->catalog.count == 0)
        return;
    if (!rerun_findings(campaign, tally, &cause))
        shared_state_fail(campaign->shared, &cause);
    learning_note_reruns(campaign);
    supervisor->rerun_seconds = process_clock() - campaign->started;
    save_now(arena, supervisor, false, tally);
}

static void count_queued(const Campaign *campaign) {
    Arena scratch = {0};
    Backlog backlog;
    Diagnostic cause;
    if (!backlog_read(&scratch, campaign->folder, &backlog, &cause))
        shared_state_fail(campaign->shared, &cause);
    for (int i = 0; i < backlog.count; i++)
        campaign->shared->queued += plan_find_target(campaign->plan, backlog.items[i].backend) >= 0;
    arena_free(&scratch);
}

bool campaign_run(Arena *arena, const Plan *plan, Folder *folder, Tally *tally,
                  Diagnostic *diagnostic) {
    const char *stream = history_stream(&folder->arena, plan->seed, plan->shard, plan->shard_count);
    Supervisor supervisor = {lay_out(arena, plan, folder, stream), stream,
                             ARENA_ARRAY(arena, pid_t, plan->jobs)};
    SharedState *shared = supervisor.campaign.shared;
    save_now(arena, &supervisor, false, tally); // a folder that cannot be written should say so now
    count_queued(&supervisor.campaign);
    rerun(arena, &supervisor, tally);
    supervise(&supervisor);

    save_learning(&supervisor.campaign);
    save_now(arena, &supervisor, true, tally);

    if (shared->first_internal.message[0])
        tally->first_internal = arena_printf(arena, "%s", shared->first_internal.message);
    bool done = !shared->failure.message[0] || diagnose(diagnostic, "%s", shared->failure.message);
    for (int target = 0; target < plan->targets.count; target++)
        backend_stats_free(supervisor.campaign.backend_stats[target]);
    repeats_free(supervisor.campaign.repeats);
    shared_state_free(shared);
    learning_free(&supervisor.campaign);
    return done;
}
