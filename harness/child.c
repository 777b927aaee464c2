// The child process: cuts itself off from the user's terminal and files, then serves cases.
#include "harness/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/process.h"
#include "harness/wire.h"

enum { CHANNEL = 3, USUAL_DESCRIPTOR_LIMIT = 1024 };

void progress_announce(Progress *progress, const char *phase) {
    size_t length = strnlen(phase, sizeof progress->phase - 1);
    memcpy(progress->phase, phase, length);
    progress->phase[length] = '\0';
    progress->entered++;
}

static void end_group(int number) {
    (void)number;
    kill(0, SIGKILL);
}

// Leaves /dev/null as input, `noise` as both outputs, `channel` as CHANNEL, and nothing else.
static bool arrange_descriptors(int channel, int noise) {
    channel = fcntl(channel, F_DUPFD, CHANNEL + 1);
    noise = fcntl(noise, F_DUPFD, CHANNEL + 1);
    int nothing = open("/dev/null", O_RDONLY);
    if (channel < 0 || noise < 0 || nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 ||
        dup2(noise, STDOUT_FILENO) < 0 || dup2(noise, STDERR_FILENO) < 0 ||
        dup3(channel, CHANNEL, O_CLOEXEC) < 0)
        return false;
#ifdef SYS_close_range
    if (syscall(SYS_close_range, CHANNEL + 1, ~0U, 0) == 0)
        return true;
#endif
    for (int descriptor = CHANNEL + 1; descriptor < USUAL_DESCRIPTOR_LIMIT; descriptor++)
        close(descriptor);
    return true;
}

static void isolate(int channel, int noise) {
    if (setpgid(0, 0) != 0 || !arrange_descriptors(channel, noise))
        _exit(EXIT_TROUBLE);
    sigaction(CHILD_ORPHAN_SIGNAL, &(struct sigaction){.sa_handler = end_group}, NULL);
    process_default_signals();
    // The limit is inherited, but does not bind a core that is piped to a program.
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_DUMPABLE, 0);
}

static bool receive_all(void *buffer, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t count = read(CHANNEL, (char *)buffer + done, length - done);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool send_reply(Arena *arena, const Reply *reply, int input_count) {
    Text message = wire_write_reply(arena, reply, input_count);
    for (size_t done = 0; done < message.length;) {
        ssize_t count = send(CHANNEL, message.bytes + done, message.length - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static void enter(Job *job, const char *phase) {
    progress_announce(job->host, phase);
}

static Reply execute(const Backend *backend, void *session, Job *job) {
    int run_count = job->subject->run_count;
    Reply reply = {.results = ARENA_ARRAY(job->arena, RunResult, run_count)};
    enter(job, "compile");
    bool going = backend->compile(session, job);
    while (going && reply.result_count < run_count) {
        enter(job, PHASE_RUN);
        going = backend->run(session, job, reply.result_count, &reply.results[reply.result_count]);
        reply.result_count += going;
    }
    if (going)
        return reply;
    if (job->verdict == VERDICT_PASS)
        job_fail(job, VERDICT_INTERNAL, "the backend failed without saying why");
    reply.verdict = job->verdict;
    reply.message = job->message;
    return reply;
}

static bool serve_case(Arena *arena, const Backend *backend, void *session, Progress *progress) {
    WireHeader header;
    if (!receive_all(&header, sizeof header) || !wire_header_is_sound(&header))
        return false;
    void *body = arena_alloc(arena, header.length);
    if (!receive_all(body, header.length))
        return false;
    Case subject;
    Diagnostic diagnostic;
    if (!wire_read_case(arena, body, header.length, &subject, &diagnostic))
        return send_reply(arena, &(Reply){VERDICT_INTERNAL, diagnostic.message}, 0);
    Job job = {.arena = arena, .subject = &subject, .enter = enter, .host = progress};
    Reply reply = execute(backend, session, &job);
    return send_reply(arena, &reply, subject.program.input_count);
}

void child_serve(const Target *target, int channel, int noise, Progress *progress) {
    isolate(channel, noise);
    const Backend *backend = target->backend;
    Arena arena = {0};
    Diagnostic diagnostic = {"it gave no reason"};
    void *session = backend->open(&target->config, &diagnostic);
    if (!session) {
        send_reply(&arena, &(Reply){VERDICT_INTERNAL, diagnostic.message}, 0);
        _exit(EXIT_TROUBLE);
    }
    const char *version = backend->version ? backend->version(session) : NULL;
    bool connected = send_reply(&arena, &(Reply){VERDICT_PASS, version}, 0);
    while (connected) {
        arena_reset(&arena);
        connected = serve_case(&arena, backend, session, progress);
    }
    backend->close(session);
    // The harness may have died, and then nobody else would end what the backend has started.
    end_group(0);
    _exit(EXIT_CLEAN);
}
