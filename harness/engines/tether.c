#include "harness/engines/tether.h"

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
#include "harness/link.h"
#include "harness/process.h"

// All that the handler shares with the program.
static Hatch *volatile timed_hatch;

static void on_alarm(int number) {
    (void)number;
    timed_hatch->verdict = VERDICT_TIMEOUT;
    raise(SIGKILL);
}

bool tether_attach(Tether *tether) {
    timed_hatch = tether->hatch = hatch_attach(&tether->bell);
    if (!tether->hatch)
        return false;
    fcntl(tether->bell, F_SETFD, FD_CLOEXEC);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    return true;
}

// The worker hangs up when the campaign is over.
static void ring(const Tether *tether) {
    char byte = 0;
    if (TEMP_FAILURE_RETRY(send(tether->bell, &byte, 1, MSG_NOSIGNAL)) != 1 ||
        TEMP_FAILURE_RETRY(read(tether->bell, &byte, 1)) != 1) {
        tether->hatch->turn = TURN_ENGINE;
        _exit(EXIT_CLEAN);
    }
}

bool tether_begin(Tether *tether, const void *bytes, size_t length) {
    Hatch *hatch = tether->hatch;
    if (hatch->keeps_snapshots)
        snapshots_tick(&tether->snapshots, hatch);
    else
        prctl(PR_SET_PDEATHSIG, SIGKILL); // AFL++ stops it between cases, and may not come back
    while (hatch->turn != TURN_ENGINE || hatch->has_sample || hatch->allowance <= 0)
        ring(tether);
    uint64_t hash = text_hash(bytes, length);
    if (length > LONGEST_INPUT || hatch_has_failed(hatch, hash))
        return false;
    tether->is_repeat = hash == tether->latest;
    tether->latest = hash;
    memcpy(hatch->input, bytes, length);
    hatch->length = length;
    hatch->verdict = VERDICT_PASS;
    hatch->phase[0] = hatch->cause.message[0] = '\0';
    hatch->turn = TURN_OURS;
    return true;
}

static void set_timer(double seconds) {
    struct timeval time = {(time_t)seconds, (suseconds_t)ceil(fmod(seconds, 1) * 999999)};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = time}, NULL);
}

void tether_enter(Tether *tether, const char *phase) {
    Hatch *hatch = tether->hatch;
    bool is_ours = strcmp(phase, PHASE_EMIT) == 0 || strcmp(phase, PHASE_START) == 0;
    snprintf(hatch->phase, sizeof hatch->phase, "%s", phase);
    hatch->turn = is_ours ? TURN_OURS : TURN_COMPILER;
    set_timer(is_ours ? LINK_START_SECONDS : hatch->timeout_seconds);
}

void tether_end(Tether *tether, const Outcome *outcome) {
    Hatch *hatch = tether->hatch;
    set_timer(0);
    if (outcome &&
        (verdict_is_divergence(outcome->verdict) || outcome->verdict == VERDICT_INTERNAL)) {
        snprintf(hatch->phase, sizeof hatch->phase, "%s", outcome->phase ? outcome->phase : "");
        diagnose(&hatch->cause, "%s", outcome->message);
        hatch->verdict = outcome->verdict;
        raise(SIGKILL);
    }
    if (outcome && !tether->is_repeat) {
        hatch->verdicts[outcome->verdict]++;
        hatch->allowance--;
        hatch->has_sample = outcome->verdict == VERDICT_PASS && hatch_is_sample(tether->latest);
    }
    hatch->turn = TURN_ENGINE;
}
