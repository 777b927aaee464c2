// One loop watches a child: its channel, its noise, its phase, the clock and the interrupt flag.
#include "harness/exec/child_process.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/exec/wire.h"
#include "harness/support/process.h"

// A change of phase wakes nobody, so the loop looks up this often.
static const double GLANCE_SECONDS = 0.05;
// Between a child's closing its channel and its being seen dead.
static const double DYING_SECONDS = 0.0001;

enum { CHUNK = 1 << 16 };

static void close_pair(const int pair[2]) {
    close(pair[0]);
    close(pair[1]);
}

bool child_process_open(ChildProcess *child, const Target *target, Diagnostic *diagnostic) {
    int channel[2], noise[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        return diagnose(diagnostic, "cannot make a socket: %s", strerror(errno));
    if (pipe2(noise, O_CLOEXEC) != 0) {
        close_pair(channel);
        return diagnose(diagnostic, "cannot make a pipe: %s", strerror(errno));
    }
    // What the child starts comes to us when it dies, to be reaped.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    Progress *progress = process_share(sizeof(Progress));
    pid_t pid = process_fork(CHILD_ORPHAN_SIGNAL);
    if (pid == 0)
        child_serve(target, channel[1], noise[1], progress);
    if (pid < 0) {
        diagnose(diagnostic, "cannot start a process: %s", strerror(errno));
        close_pair(channel);
        close_pair(noise);
        munmap(progress, sizeof(Progress));
        return false;
    }
    setpgid(pid, pid); // as the child does, since either may come first
    close(channel[1]);
    close(noise[1]);
    fcntl(noise[0], F_SETFL, O_NONBLOCK);
    *child =
        (ChildProcess){.pid = pid, .channel = channel[0], .noise = noise[0], .progress = progress};
    return true;
}

// Returns what `read` does.
static ssize_t take_noise(ChildProcess *child) {
    char chunk[CHUNK];
    ssize_t count = read(child->noise, chunk, sizeof chunk);
    if (count <= 0)
        return count;
    size_t room = sizeof child->tail;
    size_t added = (size_t)count < room ? (size_t)count : room;
    size_t kept = child->tail_length < room - added ? child->tail_length : room - added;
    memmove(child->tail, child->tail + child->tail_length - kept, kept);
    memcpy(child->tail + kept, chunk + count - added, added);
    child->tail_length = kept + added;
    return count;
}

// Leaves the child a zombie, so that its group's id stays ours until child_process_close.
static bool has_ended(const ChildProcess *child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

// What one exchange has come to. A descriptor in `watched` is -1 once the child has closed it.
typedef struct {
    ChildProcess *child;
    struct pollfd watched[2];
    const Text *request;
    size_t sent;
    Text *reply;
} Exchange;

enum { WATCH_CHANNEL, WATCH_NOISE };

static bool is_temporary(ssize_t count) {
    return count < 0 && (errno == EAGAIN || errno == EINTR);
}

static void send_some(Exchange *exchange) {
    size_t left = exchange->request->length - exchange->sent;
    if (left == 0)
        return;
    ssize_t count = send(exchange->child->channel, exchange->request->bytes + exchange->sent, left,
                         MSG_DONTWAIT | MSG_NOSIGNAL);
    if (!is_temporary(count))
        exchange->sent += count < 0 ? left : (size_t)count;
}

static bool receive_some(Exchange *exchange) {
    char chunk[CHUNK];
    ssize_t count = recv(exchange->child->channel, chunk, sizeof chunk, MSG_DONTWAIT);
    if (count > 0)
        text_add_bytes(exchange->reply, chunk, (size_t)count);
    else if (!is_temporary(count))
        exchange->watched[WATCH_CHANNEL].fd = -1;
    return count > 0;
}

// Waits for the child to do something, at most `seconds`. Returns whether more of the reply came.
static bool pump(Exchange *exchange, double seconds) {
    struct pollfd *channel = &exchange->watched[WATCH_CHANNEL];
    struct pollfd *noise = &exchange->watched[WATCH_NOISE];
    send_some(exchange);
    channel->events = exchange->sent < exchange->request->length ? POLLIN | POLLOUT : POLLIN;
    struct timespec wait = {.tv_nsec = (long)((channel->fd < 0 ? DYING_SECONDS : seconds) * 1e9)};
    if (ppoll(exchange->watched, 2, &wait, NULL) <= 0)
        return false;
    if (noise->revents && take_noise(exchange->child) == 0)
        noise->fd = -1;
    return channel->revents & ~POLLOUT && receive_some(exchange);
}

static Exchange begin_exchange(ChildProcess *child, const Text *request, Text *reply) {
    return (Exchange){child, {{child->channel, POLLIN}, {child->noise, POLLIN}}, request, 0, reply};
}

// False while more is to come.
static bool is_complete(const Text *reply, ChildEvent *event) {
    WireHeader header;
    if (reply->length < sizeof header)
        return false;
    memcpy(&header, reply->bytes, sizeof header);
    size_t length = reply->length - sizeof header;
    *event =
        wire_header_is_sound(&header) && length <= header.length ? CHILD_REPLIED : CHILD_GARBLED;
    return *event == CHILD_GARBLED || length == header.length;
}

static bool is_starting(const Progress *progress) {
    return strncmp(progress->phase, PHASE_START, sizeof progress->phase) == 0;
}

// Work on a pack takes less than on its cases one by one, and a hang in it should not cost more.
static double time_for_phase(const Progress *progress, double seconds) {
    return is_starting(progress) ? CHILD_START_SECONDS : seconds * sqrt(fmax(progress->cases, 1));
}

typedef struct {
    unsigned entered;
    double looked, phase_ends;
    double spent, starting; // on the request; and on starting a worker, which is no part of that
} Timer;

// Returns whether the child has entered a phase since the last look.
static bool advance(Timer *timer, const Progress *progress, const TimeLimits *limits) {
    double now = process_clock();
    bool is_excused = is_starting(progress) && timer->starting < CHILD_START_SECONDS;
    *(is_excused ? &timer->starting : &timer->spent) += now - timer->looked;
    timer->looked = now;
    if (progress->entered == timer->entered)
        return false;
    timer->entered = progress->entered;
    timer->phase_ends = now + time_for_phase(progress, limits->phase);
    return true;
}

ChildEvent child_process_exchange(ChildProcess *child, const Text *request, TimeLimits limits,
                                  Text *reply) {
    Exchange exchange = begin_exchange(child, request, reply);
    child->tail_length = 0;
    Timer timer = {child->progress->entered, process_clock()};
    timer.phase_ends = timer.looked + CHILD_START_SECONDS;
    bool ended = false, overdue = false, exhausted = false;
    while (!process_interrupted()) {
        ChildEvent event;
        bool is_last_look = ended || overdue || exhausted;
        if (pump(&exchange, is_last_look ? 0 : fmin(GLANCE_SECONDS, limits.phase / 4))) {
            if (is_complete(reply, &event))
                return event;
            continue;
        }
        // Each takes one more look first: the reply may have come while we were not running.
        if (ended)
            return CHILD_DIED;
        if (!advance(&timer, child->progress, &limits) && overdue)
            return CHILD_TIMED_OUT;
        if (exhausted)
            return CHILD_NEVER_ENDED;
        ended = has_ended(child);
        overdue = timer.looked > timer.phase_ends;
        exhausted = timer.spent > limits.whole;
    }
    return CHILD_INTERRUPTED;
}

const char *child_process_phase(Arena *arena, const ChildProcess *child) {
    const char *announced = child->progress->phase;
    char *phase = arena_string(arena, announced, strnlen(announced, sizeof child->progress->phase));
    for (char *at = phase; *at; at++) // a wild write may have been here
        if (!isprint((unsigned char)*at))
            *at = '?';
    return phase;
}

static void await_end(ChildProcess *child, double seconds) {
    Arena scratch = {0};
    Text ignored = {&scratch};
    Exchange exchange = begin_exchange(child, &(Text){0}, &ignored);
    shutdown(child->channel, SHUT_WR);
    for (double deadline = process_clock() + seconds;
         !has_ended(child) && process_clock() < deadline;)
        pump(&exchange, GLANCE_SECONDS);
    arena_free(&scratch);
}

int child_process_close(ChildProcess *child, double grace_seconds) {
    if (grace_seconds > 0)
        await_end(child, grace_seconds);
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL); // it may have left its group
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    while (waitpid(-child->pid, NULL, 0) > 0 || errno == EINTR)
        continue;
    take_noise(child);
    close(child->channel);
    close(child->noise);
    munmap(child->progress, sizeof(Progress));
    child->pid = 0;
    return status;
}
