#include "harness/engines/engine_client.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "backends/backend.h"
#include "harness/exec/child_process.h"
#include "harness/support/process.h"

// All that the handler shares with the program.
static EngineChannel *volatile timed_channel;

static void on_alarm(int number) {
    (void)number;
    timed_channel->verdict = VERDICT_TIMEOUT;
    raise(SIGKILL);
}

bool engine_client_attach(EngineClient *client) {
    timed_channel = client->channel = engine_channel_attach(&client->bell);
    if (!client->channel)
        return false;
    fcntl(client->bell, F_SETFD, FD_CLOEXEC);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    return true;
}

// The worker hangs up when the campaign is over.
static void ring(const EngineClient *client) {
    char byte = 0;
    if (TEMP_FAILURE_RETRY(send(client->bell, &byte, 1, MSG_NOSIGNAL)) != 1 ||
        TEMP_FAILURE_RETRY(read(client->bell, &byte, 1)) != 1) {
        client->channel->turn = TURN_ENGINE;
        _exit(EXIT_CLEAN);
    }
}

bool engine_client_begin(EngineClient *client, const void *bytes, size_t length) {
    EngineChannel *channel = client->channel;
    if (channel->keeps_snapshots)
        snapshots_tick(&client->snapshots, channel);
    else
        prctl(PR_SET_PDEATHSIG, SIGKILL); // AFL++ stops it between cases, and may not come back
    while (channel->turn != TURN_ENGINE || channel->has_sample || channel->allowance <= 0)
        ring(client);
    uint64_t hash = text_hash(bytes, length);
    if (length > LONGEST_INPUT || engine_channel_has_failed(channel, hash))
        return false;
    client->is_repeat = hash == client->latest;
    client->latest = hash;
    memcpy(channel->input, bytes, length);
    channel->length = length;
    client->case_ends = 0;
    channel->verdict = VERDICT_PASS;
    channel->phase[0] = channel->cause.message[0] = '\0';
    channel->turn = TURN_OURS;
    return true;
}

static void set_timer(double seconds) {
    struct timeval time = {(time_t)seconds, (suseconds_t)ceil(fmod(seconds, 1) * 999999)};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = time}, NULL);
}

void engine_client_enter(EngineClient *client, const char *phase) {
    EngineChannel *channel = client->channel;
    bool is_ours = strcmp(phase, PHASE_EMIT) == 0 || strcmp(phase, PHASE_START) == 0;
    snprintf(channel->phase, sizeof channel->phase, "%s", phase);
    channel->turn = is_ours ? TURN_OURS : TURN_COMPILER;
    double now = process_clock(), limit = channel->timeout_seconds;
    if (!is_ours && client->case_ends == 0)
        client->case_ends = now + limit * (PHASES_IN_TIME_LIMIT + MOST_GENERATED_RUNS);
    if (!is_ours && now >= client->case_ends)
        on_alarm(SIGALRM);
    set_timer(is_ours ? CHILD_START_SECONDS : limit);
}

void engine_client_end(EngineClient *client, const Outcome *outcome) {
    EngineChannel *channel = client->channel;
    set_timer(0);
    if (outcome &&
        (verdict_is_divergence(outcome->verdict) || outcome->verdict == VERDICT_INTERNAL)) {
        snprintf(channel->phase, sizeof channel->phase, "%s", outcome->phase ? outcome->phase : "");
        diagnose(&channel->cause, "%s", outcome->message);
        channel->verdict = outcome->verdict;
        raise(SIGKILL);
    }
    if (outcome && !client->is_repeat) {
        channel->verdicts[outcome->verdict]++;
        channel->allowance--;
        channel->has_sample =
            outcome->verdict == VERDICT_PASS && engine_channel_is_sample(client->latest);
    }
    channel->turn = TURN_ENGINE;
}
