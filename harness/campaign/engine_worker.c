// Read engine_channel.h first, then from engine_worker_run, at the end, upwards.
#include "harness/campaign/engine_worker.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "corpus/case/case_file.h"
#include "corpus/case/files.h"
#include "generators/generate.h"
#include "generators/random.h"
#include "harness/campaign/scheduler.h"
#include "harness/engines/command_lines.h"
#include "harness/engines/differential.h"

#include "harness/store/corpus_store.h"
#include "harness/support/process.h"

enum { CASES_PER_RING = 32, GLANCE_MILLISECONDS = 50, MOST_DEATHS = 5, LONGEST_EXCERPT = 700 };
static const double GRACE_SECONDS = 5;

typedef struct {
    const Campaign *campaign;
    WorkerStats *stats;
    Arena *arena; // reset after each ring
    TriageBudget *budget;
    SandboxPair *plain, *instrumented;
    Random random;
    EngineChannel *channel;
    int memory, bell;
    Launched engine;
    bool has_rung;
    int deaths;
} EngineWorker;

static void count(const EngineWorker *worker, Verdict verdict, int64_t cases) {
    worker->stats->verdicts[verdict] += cases;
    worker->stats->cases += cases;
}

static void collect_counts(const EngineWorker *worker) {
    static const Verdict HARMLESS[] = {VERDICT_PASS, VERDICT_UNSUPPORTED, VERDICT_INCONCLUSIVE};
    for (int i = 0; i < COUNT_OF(HARMLESS); i++)
        count(worker, HARMLESS[i], atomic_exchange(&worker->channel->verdicts[HARMLESS[i]], 0));
}

static Text take_input(const EngineWorker *worker) {
    const EngineChannel *channel = worker->channel;
    Text input = {worker->arena};
    text_add_bytes(&input, channel->input, channel->length <= LONGEST_INPUT ? channel->length : 0);
    return input;
}

static void add_to_backend_stats(const EngineWorker *worker, const Case *subject,
                                 const Outcome *outcome) {
    const Campaign *campaign = worker->campaign;
    backend_stats_count(campaign->backend_stats[0], worker->arena, subject, outcome,
                        worker->plain->sandbox.version, campaign->date,
                        process_clock() - campaign->started);
}

static void take_sample(const EngineWorker *worker) {
    Case subject;
    Diagnostic unused;
    Text input = take_input(worker);
    worker->channel->has_sample = false;
    if (case_decode(worker->arena, input.bytes, input.length, &subject, &unused))
        add_to_backend_stats(worker, &subject, &(Outcome){VERDICT_PASS});
}

// The input is kept, since nothing else could bring it back.
static void note_internal(const EngineWorker *worker, Text input, const char *message) {
    const Campaign *campaign = worker->campaign;
    const char *store =
        arena_printf(worker->arena, "%s/%s", campaign->folder->path, STORE_INTERNAL);
    Diagnostic cause;
    if (folder_make(store, &cause) && corpus_store_add(store, input.bytes, input.length, &cause))
        diagnose(&cause, "an input of %s, now in %s: %s", engine_name(&campaign->plan->engine),
                 store, message);
    shared_state_note_internal(campaign->shared, &cause);
}

// The plain build has the first word, since that is what `replay` runs. If neither build fails in a
// process of its own, `outcome` stays as the engine saw it, for triage to call flaky.
static bool choose_pair(EngineWorker *worker, const CheckedCase *checked, Outcome *outcome,
                        SandboxPair **chosen, Diagnostic *diagnostic) {
    SandboxPair *pairs[] = {worker->plain, worker->instrumented};
    *chosen = worker->instrumented;
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        Execution execution;
        if (!judge_backend(&pairs[i]->sandbox, worker->arena, checked, &execution, diagnostic))
            return false;
        Verdict verdict = execution.outcome.verdict;
        if (verdict_is_divergence(verdict) || verdict == VERDICT_INTERNAL) {
            *outcome = execution.outcome;
            *chosen = pairs[i];
            return true;
        }
    }
    return true;
}

static bool follow_up(EngineWorker *worker, Text input, Outcome *outcome, Diagnostic *diagnostic) {
    CheckedCase checked;
    Survey unused;
    if (!differential_read(worker->arena, input.bytes, input.length, &(GeneratorOptions){0},
                           &checked, &unused)) {
        *outcome = (Outcome){VERDICT_INTERNAL, .message = "the fuzz target failed on no case"};
        return true;
    }
    SandboxPair *pair;
    // After an interrupt, it is queued as the engine saw it.
    if (!choose_pair(worker, &checked, outcome, &pair, diagnostic) && !process_interrupted())
        return false;
    Pending pending = {.subject = checked.subject,
                       *outcome,
                       .instrumented = pair == worker->instrumented,
                       .counted = verdict_name(outcome->verdict)};
    if (verdict_is_divergence(outcome->verdict) &&
        !queued_failure_add(worker->budget->triager, worker->arena, 0, &worker->plain->sandbox,
                            &pending, diagnostic))
        return false;
    // A wrong result may come of a wild write, for which the next case should not be blamed.
    pair->sandbox.fresh |= verdict_is_wrong_result(outcome->verdict);
    if (engine_channel_is_sample(text_hash(input.bytes, input.length)))
        add_to_backend_stats(worker, &checked.subject, outcome);
    return true;
}

// Takes what a dead process has left in the channel, if anything.
static bool take_failure(EngineWorker *worker, Diagnostic *diagnostic) {
    EngineChannel *channel = worker->channel;
    if (channel->turn == TURN_ENGINE)
        return true;
    Text input = take_input(worker);
    Outcome outcome = engine_channel_outcome(worker->arena, channel);
    engine_channel_add_failed(channel, text_hash(input.bytes, input.length));
    channel->allowance--;
    channel->turn = TURN_ENGINE;
    if (outcome.phase && strcmp(outcome.phase, PHASE_START) == 0)
        return diagnose(diagnostic, "backend %s cannot start in the fuzz target: %s",
                        worker->plain->sandbox.target->label, outcome.message);
    if (outcome.verdict != VERDICT_INTERNAL && !follow_up(worker, input, &outcome, diagnostic))
        return false;
    if (outcome.verdict == VERDICT_INTERNAL)
        note_internal(worker, input, outcome.message);
    count(worker, outcome.verdict, 1);
    return true;
}

// As in scheduler_reserve, the time is not up before something has been tested.
static bool is_over(const EngineWorker *worker) {
    const Campaign *campaign = worker->campaign;
    return campaign->shared->stopping || process_interrupted() ||
           !triage_budget_allows_cases(worker->budget) ||
           process_clock() >= campaign->deadline + (worker->stats->cases ? 0 : GRACE_SECONDS);
}

// False if the campaign has no more cases for this worker.
static bool grant_cases(const EngineWorker *worker) {
    EngineChannel *channel = worker->channel;
    if (channel->allowance < 0 || channel->allowance > CASES_PER_RING)
        channel->allowance = 0;
    while (channel->allowance < CASES_PER_RING && scheduler_reserve(worker->campaign))
        channel->allowance++;
    return channel->allowance > 0;
}

static bool start_engine(EngineWorker *worker, Diagnostic *diagnostic) {
    const Plan *plan = worker->campaign->plan;
    const Target *target = worker->plain->sandbox.target;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return diagnose(diagnostic, "cannot make a socket: %s", strerror(errno));
    Command command = engine_command(worker->arena, &plan->engine,
                                     (int)(worker->stats - worker->campaign->shared->workers),
                                     plan->jobs, random_next(&worker->random));
    command_aim(&command, target->label, target->config.fault, false);
    command_attach_channel(&command, worker->memory, ends[1]);
    bool started = launched_start(&worker->engine, &command, diagnostic);
    close(ends[1]);
    worker->bell = ends[0];
    worker->has_rung = worker->channel->retired = false;
    if (!started)
        close(worker->bell);
    return started;
}

// Old snapshots come to us to be reaped. Returns whether any of the engine's processes is left.
static bool reap(const EngineWorker *worker) {
    pid_t pid;
    while ((pid = waitpid(-worker->engine.pid, NULL, WNOHANG)) > 0)
        continue;
    return pid == 0;
}

// A target ends at its next ring, when no file is half written; afl-fuzz tidies up on SIGTERM.
static void stop_engine(EngineWorker *worker) {
    enum { GLANCE_MICROSECONDS = 1000 };
    pid_t group = worker->engine.pid;
    worker->channel->allowance = 0;
    if (worker->campaign->plan->engine.kind == ENGINE_AFL && reap(worker))
        kill(-group, SIGTERM);
    close(worker->bell);
    for (double end = process_clock() + GRACE_SECONDS; reap(worker) && process_clock() < end;)
        usleep(GLANCE_MICROSECONDS);
    if (reap(worker))
        kill(-group, SIGKILL);
    while (waitpid(-group, NULL, 0) > 0)
        continue;
    launched_close(&worker->engine);
    collect_counts(worker);
}

static bool restart_engine(EngineWorker *worker, bool on_case, Diagnostic *diagnostic) {
    bool expected = on_case || worker->channel->retired;
    Diagnostic cause;
    diagnose(&cause, "the engine %s %s; its last output:\n%s",
             engine_name(&worker->campaign->plan->engine),
             worker->has_rung ? "died" : "did not start",
             launched_output(worker->arena, &worker->engine, LONGEST_EXCERPT));
    if (!expected && (!worker->has_rung || ++worker->deaths == MOST_DEATHS))
        return diagnose(diagnostic, "%s", cause.message);
    if (!expected) {
        shared_state_note_internal(worker->campaign->shared, &cause);
        count(worker, VERDICT_INTERNAL, 1);
    }
    int64_t allowance = worker->channel->allowance;
    stop_engine(worker);
    worker->channel->allowance = allowance;
    return start_engine(worker, diagnostic);
}

// A target that rings waits, and the bell closes with the last of them: either way the channel is
// ours.
static bool answer(EngineWorker *worker, bool *wanted, Diagnostic *diagnostic) {
    struct pollfd bell = {worker->bell, POLLIN};
    char byte;
    bool heard = poll(&bell, 1, GLANCE_MILLISECONDS) > 0;
    bool rung = heard && read(worker->bell, &byte, 1) == 1;
    reap(worker);
    collect_counts(worker);
    if (!heard)
        return true;
    if (worker->channel->has_sample)
        take_sample(worker);
    bool on_case = worker->channel->turn != TURN_ENGINE;
    if (!take_failure(worker, diagnostic) || !triage_budget_catch_up(worker->budget, diagnostic))
        return false;
    time_log_enter(&worker->stats->time, ACTIVITY_RUN);
    if (!(*wanted = !is_over(worker) && grant_cases(worker)))
        return true;
    if (!rung)
        return restart_engine(worker, on_case, diagnostic);
    worker->has_rung = true;
    launched_forget_output(&worker->engine);
    send(worker->bell, &byte, 1, MSG_NOSIGNAL); // a death shows at the next poll
    return true;
}

static bool run_engine(EngineWorker *worker, Diagnostic *diagnostic) {
    const Plan *plan = worker->campaign->plan;
    Generated proof;
    // The mutator could not say that the options admit no program.
    if (!generate_case(worker->arena, &plan->generator, plan->seed, 0, &proof, diagnostic) ||
        !sandbox_start(&worker->plain->sandbox, diagnostic))
        return process_interrupted();
    bool wanted = scheduler_reserve(worker->campaign), going = true;
    if (!wanted)
        return true;
    worker->channel->allowance = 1;
    if (!start_engine(worker, diagnostic))
        return false;
    for (; going && wanted && !is_over(worker); arena_reset(worker->arena))
        going = answer(worker, &wanted, diagnostic);
    if (worker->engine.pid > 0)
        stop_engine(worker);
    return going;
}

bool engine_worker_run(TriageBudget *budget, Diagnostic *diagnostic) {
    const Campaign *campaign = budget->triager->campaign;
    const Builds *builds = &budget->triager->builds;
    WorkerStats *stats = budget->triager->stats;
    const Plan *plan = campaign->plan;
    const Target *target = &plan->targets.items[0];
    Arena arena = {0};
    EngineWorker worker = {campaign,
                           stats,
                           &arena,
                           budget,
                           builds_pair(builds, 0, false),
                           builds_pair(builds, 0, true)};
    EngineChannel *channel = worker.channel = engine_channel_new(&worker.memory, diagnostic);
    if (!channel)
        return false;
    uint64_t place[] = {plan->engine.history, plan->shard,
                        (uint64_t)(stats - campaign->shared->workers)};
    worker.random = random_seeded(plan->seed, text_hash(place, sizeof place));
    channel->options = plan->generator;
    channel->timeout_seconds = target->timeout_seconds;
    channel->keeps_snapshots = plan->engine.kind == ENGINE_LIBFUZZER;
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    bool done = run_engine(&worker, diagnostic);

    engine_channel_free(channel, worker.memory);
    arena_free(&arena);

    return done;
}
