// One loop watches a child: its channel, its noise, its phase, the clock and the interrupt flag.
#include "harness/link.h"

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

#include "harness/process.h"
#include "harness/wire.h"

// A change of phase wakes nobody, so the loop looks up this often.
static const double GLANCE_SECONDS = 0.05;
// Between a child's closing its channel and its being seen dead.
static const double DYING_SECONDS = 0.0001;

enum { CHUNK = 1 << 16 };

static void close_pair(const int pair[2]) {
    close(pair[0]);
    close(pair[1]);
}

bool link_open(Link *link, const Target *target, Diagnostic *diagnostic) {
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
    *link = (Link){.pid = pid, .channel = channel[0], .noise = noise[0], .progress = progress};
    return true;
}

// Returns what `read` does.
static ssize_t take_noise(Link *link) {
    char chunk[CHUNK];
    ssize_t count = read(link->noise, chunk, sizeof chunk);
    if (count <= 0)
        return count;
    size_t room = sizeof link->tail;
    size_t added = (size_t)count < room ? (size_t)count : room;
    size_t kept = link->tail_length < room - added ? link->tail_length : room - added;
    memmove(link->tail, link->tail + link->tail_length - kept, kept);
    memcpy(link->tail + kept, chunk + count - added, added);
    link->tail_length = kept + added;
    return count;
}

// Leaves the child a zombie, so that its group's id stays ours until link_close.
static bool has_ended(const Link *link) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)link->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

// What one exchange has come to. A descriptor in `watched` is -1 once the child has closed it.
typedef struct {
    Link *link;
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
    ssize_t count = send(exchange->link->channel, exchange->request->bytes + exchange->sent, left,
                         MSG_DONTWAIT | MSG_NOSIGNAL);
    if (!is_temporary(count))
        exchange->sent += count < 0 ? left : (size_t)count;
}

static bool receive_some(Exchange *exchange) {
    char chunk[CHUNK];
    ssize_t count = recv(exchange->link->channel, chunk, sizeof chunk, MSG_DONTWAIT);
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
    if (noise->revents && take_noise(exchange->link) == 0)
        noise->fd = -1;
    return channel->revents & ~POLLOUT && receive_some(exchange);
}

static Exchange begin_exchange(Link *link, const Text *request, Text *reply) {
    return (Exchange){link, {{link->channel, POLLIN}, {link->noise, POLLIN}}, request, 0, reply};
}

// False while more is to come.
static bool is_complete(const Text *reply, LinkEvent *event) {
    WireHeader header;
    if (reply->length < sizeof header)
        return false;
    memcpy(&header, reply->bytes, sizeof header);
    size_t length = reply->length - sizeof header;
    *event = wire_header_is_sound(&header) && length <= header.length ? LINK_REPLIED : LINK_GARBLED;
    return *event == LINK_GARBLED || length == header.length;
}

// Work on a pack takes less than on its cases one by one, and a hang in it should not cost more.
static double time_for_phase(const Progress *progress, double timeout_seconds) {
    if (strncmp(progress->phase, PHASE_START, sizeof progress->phase) == 0)
        return LINK_START_SECONDS;
    return timeout_seconds * sqrt(fmax(progress->cases, 1));
}

LinkEvent link_exchange(Link *link, const Text *request, double timeout_seconds, Text *reply) {
    Exchange exchange = begin_exchange(link, request, reply);
    link->tail_length = 0;
    unsigned entered = link->progress->entered;
    double deadline = process_clock() + LINK_START_SECONDS;
    bool ended = false, overdue = false;
    while (!process_interrupted()) {
        LinkEvent event;
        if (pump(&exchange, ended || overdue ? 0 : fmin(GLANCE_SECONDS, timeout_seconds / 4))) {
            if (is_complete(reply, &event))
                return event;
            continue;
        }
        // Either takes one more look first: the reply may have come while we were not running.
        if (ended)
            return LINK_DIED;
        if (link->progress->entered != entered) {
            entered = link->progress->entered;
            deadline = process_clock() + time_for_phase(link->progress, timeout_seconds);
        } else if (overdue) {
            return LINK_TIMED_OUT;
        }
        ended = has_ended(link);
        overdue = process_clock() > deadline;
    }
    return LINK_INTERRUPTED;
}

const char *link_phase(Arena *arena, const Link *link) {
    const char *announced = link->progress->phase;
    char *phase = arena_string(arena, announced, strnlen(announced, sizeof link->progress->phase));
    for (char *at = phase; *at; at++) // a wild write may have been here
        if (!isprint((unsigned char)*at))
            *at = '?';
    return phase;
}

static void await_end(Link *link, double seconds) {
    Arena scratch = {0};
    Text ignored = {&scratch};
    Exchange exchange = begin_exchange(link, &(Text){0}, &ignored);
    shutdown(link->channel, SHUT_WR);
    for (double deadline = process_clock() + seconds;
         !has_ended(link) && process_clock() < deadline;)
        pump(&exchange, GLANCE_SECONDS);
    arena_free(&scratch);
}

int link_close(Link *link, double grace_seconds) {
    if (grace_seconds > 0)
        await_end(link, grace_seconds);
    kill(-link->pid, SIGKILL);
    kill(link->pid, SIGKILL); // it may have left its group
    int status = 0;
    while (waitpid(link->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    while (waitpid(-link->pid, NULL, 0) > 0 || errno == EINTR)
        continue;
    take_noise(link);
    close(link->channel);
    close(link->noise);
    munmap(link->progress, sizeof(Progress));
    link->pid = 0;
    return status;
}
