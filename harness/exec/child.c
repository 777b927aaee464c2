// The child process: cuts itself off from the user's terminal and files, then serves cases.
#include "harness/exec/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "corpus/case/aliases.h"
#include "harness/exec/wanted.h"
#include "harness/exec/wire.h"
#include "harness/support/process.h"

enum { CHANNEL = 3, USUAL_DESCRIPTOR_LIMIT = 1024 };

void progress_announce(Progress *progress, const char *phase, int slot, int cases) {
    progress->slot = slot;
    progress->cases = cases;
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

static bool send_all(Text message) {
    for (size_t done = 0; done < message.length;) {
        ssize_t count = send(CHANNEL, message.bytes + done, message.length - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

// What a job knows of its host.
typedef struct {
    Progress *progress;
    int slot, cases;
    Reply *reply;
} Host;

static void enter(Job *job, const char *phase) {
    Host *host = job->host;
    host->reply->phase = phase;
    progress_announce(host->progress, phase, host->slot, host->cases);
}

// A text that does not fit is left out.
static void attach(Job *job, const char *name, const char *text) {
    Progress *progress = ((Host *)job->host)->progress;
    size_t name_size = strlen(name) + 1, text_size = strlen(text) + 1;
    if (name_size + text_size > ROOM_FOR_TEXTS - progress->texts_length)
        return;
    memcpy(progress->texts + progress->texts_length, name, name_size);
    memcpy(progress->texts + progress->texts_length + name_size, text, text_size);
    progress->texts_length += name_size + text_size;
}

static Job make_job(Arena *arena, const Request *request, const Case *subject, Host host) {
    host.reply->input_count = subject ? subject->program.input_count : 0;
    return (Job){arena,
                 subject,
                 enter,
                 arena_copy(arena, &host, sizeof host),
                 .fresh = request->fresh,
                 .may_screen = request->may_screen,
                 .wants_rewrites = request->wants_rewrites,
                 .slot = subject ? host.slot : 0};
}

static void conclude(Job *job, bool succeeded) {
    Reply *reply = ((Host *)job->host)->reply;
    if (!succeeded && job->verdict == VERDICT_PASS)
        job_fail(job, VERDICT_INTERNAL, "the backend failed without saying why");
    reply->verdict = job->verdict;
    reply->message = job->message;
    reply->effort = job->effort;
}

static bool run_all(const Backend *backend, void *session, Job *job) {
    Reply *reply = ((Host *)job->host)->reply;
    reply->results = ARENA_ARRAY(job->arena, RunResult, job->subject->run_count);
    for (; reply->result_count < job->subject->run_count; reply->result_count++) {
        enter(job, PHASE_RUN);
        if (!backend->run(session, job, reply->result_count, &reply->results[reply->result_count]))
            return false;
    }
    return true;
}

static void execute_alone(const Backend *backend, void *session, const Request *request, Job *job) {
    job->layer = *request->layer ? request->layer : NULL;
    job->attach = request->wants_texts ? attach : NULL;
    enter(job, "compile");
    conclude(job, backend->compile(session, job) && run_all(backend, session, job));
}

// No run has a result, so the reply has to be some failure.
static void inquire(const Backend *backend, void *session, const Request *request, Job *job) {
    job->attach = attach;
    enter(job, "inquiry");
    backend->inquire(session, job, request->inquiry, request->complaint);
    if (job->verdict == VERDICT_PASS)
        job_fail(job, VERDICT_UNSUPPORTED, "an inquiry runs nothing");
    conclude(job, false);
}

// Only the compiler must not see the right results, and that is in a process which is then renewed.
static void reproduce(const Target *target, void *session, const Request *request, Job *job) {
    CheckedCase checked = {*job->subject};
    Diagnostic unused;
    enter(job, "reproduce");
    if (reference_expect_deeply(job->arena, job->subject, &checked.expectation, &unused)) {
        Reproducer reproducer = {job->arena,       request->folder,
                                 job->subject,     wanted_runs(job->arena, &checked),
                                 request->inquiry, .timeout_seconds = target->timeout_seconds};
        if (target->backend->reproduce_in(session, &reproducer, &unused))
            attach(job, TEXT_SCRIPT, reproducer.script);
    }
    conclude(job, job_fail(job, VERDICT_UNSUPPORTED, "writing a reproducer runs nothing"));
}

static bool may_be_packed(Job *pack, const Job *jobs, int count) {
    for (const Job *job = jobs; job < jobs + count; job++)
        if (case_has_aliases(job->subject))
            return job_fail(pack, VERDICT_UNSUPPORTED, "a case with aliases is compiled alone");
    return true;
}

static void execute_pack(const Backend *backend, void *session, Job *pack, Job *jobs, int count) {
    for (Job *job = jobs; job < jobs + count; job++)
        job->pack = pack;
    enter(pack, "compile");
    bool going =
        may_be_packed(pack, jobs, count) && backend->compile_pack(session, pack, jobs, count);
    for (Job *job = jobs; job < jobs + count; job++) {
        bool is_out = job->verdict != VERDICT_PASS;
        conclude(job, !going || is_out || run_all(backend, session, job));
        if (going && (job->verdict == VERDICT_CRASH || job->verdict == VERDICT_INTERNAL))
            job_fail(pack, job->verdict, "%s", job->message);
        going = going && pack->verdict == VERDICT_PASS;
    }
    conclude(pack, going);
}

static bool serve_request(Arena *arena, const Target *target, void *session, Progress *progress) {
    const Backend *backend = target->backend;
    WireHeader header;
    if (!receive_all(&header, sizeof header) || !wire_header_is_sound(&header))
        return false;
    void *body = arena_alloc(arena, header.length);
    if (!receive_all(body, header.length))
        return false;
    Request request;
    Diagnostic diagnostic;
    if (!wire_read_request(arena, body, header.length, &request, &diagnostic))
        bug("%s", diagnostic.message);
    if (!request.subjects)
        bug("a request has no case");
    int count = request.count;
    Reply *replies = ARENA_ARRAY(arena, Reply, count + 1);
    Job *jobs = ARENA_ARRAY(arena, Job, count);
    for (int slot = 0; slot < count; slot++)
        jobs[slot] = make_job(arena, &request, &request.subjects[slot],
                              (Host){progress, slot, 1, &replies[slot]});
    if (count != 1) {
        Job pack =
            make_job(arena, &request, NULL, (Host){progress, WHOLE_PACK, count, &replies[count]});
        execute_pack(backend, session, &pack, jobs, count);
    } else if (*request.folder) {
        reproduce(target, session, &request, jobs);
    } else if (request.inquiry != VERDICT_PASS) {
        inquire(backend, session, &request, jobs);
    } else {
        execute_alone(backend, session, &request, jobs);
    }
    return send_all(wire_write_replies(arena, replies, count + (count > 1)));
}

static Greeting greeting_of(const Backend *backend, void *session) {
    Greeting greeting = {.version = backend->version ? backend->version(session) : NULL,
                         .pack_size = backend->pack_size ? backend->pack_size(session) : 1};
    greeting.takes_aliases = backend->takes_aliases && backend->takes_aliases(session);
    greeting.splits_quotients = backend->splits_quotients && backend->splits_quotients(session);
    if (backend->search_space)
        greeting.space = backend->search_space(session);
    greeting.layers.lines = backend->layers ? (const char **)backend->layers(session) : NULL;
    while (greeting.layers.lines && greeting.layers.lines[greeting.layers.count])
        greeting.layers.count++;
    return greeting;
}

void child_serve(const Target *target, int channel, int noise, Progress *progress) {
    isolate(channel, noise);
    const Backend *backend = target->backend;
    Arena arena = {0};
    Diagnostic diagnostic = {"it gave no reason"};
    void *session = backend->open(&target->config, &diagnostic);
    if (!session) {
        send_all(wire_write_greeting(&arena, &(Greeting){diagnostic.message}));
        _exit(EXIT_TROUBLE);
    }
    Greeting greeting = greeting_of(backend, session);
    bool connected = send_all(wire_write_greeting(&arena, &greeting));
    while (connected) {
        arena_reset(&arena);
        connected = serve_request(&arena, target, session, progress);
    }
    backend->close(session);
    // The harness may have died, and then nobody else would end what the backend has started.
    end_group(0);
    _exit(EXIT_CLEAN);
}
