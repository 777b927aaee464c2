// Signals, forks and the clock. Linux only.
#include "harness/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "corpus/case/diagnostic.h"
#include <math.h>

static const int BUG_SIGNALS[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
static const int INTERRUPT_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

// All that the handlers share with the program.
static volatile sig_atomic_t interrupted;
static const char *volatile words_on_bug;
// Beside the flag that it stands in for.
static double cutoff = INFINITY;

static void handle(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigaction(number, &action, NULL);
}

static void say(int descriptor, const char *words) {
    if (words && write(descriptor, words, strlen(words)) < 0)
        _exit(EXIT_TROUBLE);
}

static void on_bug(int number) {
    say(STDERR_FILENO, number == SIGABRT ? "edgewise: aborted" : "edgewise: crashed");
    say(STDERR_FILENO, "; this is a bug in edgewise, not a finding\n");
    say(STDOUT_FILENO, words_on_bug);
    _exit(EXIT_TROUBLE);
}

static void on_interrupt(int number) {
    (void)number;
    interrupted = 1;
}

void process_catch_bugs(const char *last_words) {
    static char overflow_stack[1 << 16];
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = overflow_stack, .ss_size = sizeof overflow_stack}, NULL);
    words_on_bug = last_words;
    for (int i = 0; i < COUNT_OF(BUG_SIGNALS); i++)
        handle(BUG_SIGNALS[i], on_bug);
    // An ignored SIGCHLD is inherited, and would hide how children end.
    handle(SIGCHLD, SIG_DFL);
}

void process_catch_interrupts(void) {
    for (int i = 0; i < COUNT_OF(INTERRUPT_SIGNALS); i++) {
        int number = INTERRUPT_SIGNALS[i];
        struct sigaction present;
        sigaction(number, NULL, &present);
        bool under_nohup = number == SIGHUP && present.sa_handler == SIG_IGN;
        if (!under_nohup)
            handle(number, on_interrupt);
    }
}

void process_set_cutoff(double clock) {
    cutoff = clock;
}

bool process_interrupted(void) {
    return interrupted || (isfinite(cutoff) && process_clock() >= cutoff);
}

bool process_was_signalled(void) {
    return interrupted;
}

void process_default_signals(void) {
    for (int i = 0; i < COUNT_OF(BUG_SIGNALS); i++)
        handle(BUG_SIGNALS[i], SIG_DFL);
    for (int i = 0; i < COUNT_OF(INTERRUPT_SIGNALS); i++)
        handle(INTERRUPT_SIGNALS[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

pid_t process_fork(int orphan_signal) {
    fflush(NULL); // or the child would hold a second copy of what is buffered
    pid_t parent = getpid();
    pid_t child = fork();
    if (child == 0) {
        words_on_bug = NULL;
        cutoff = INFINITY;
        prctl(PR_SET_PDEATHSIG, orphan_signal);
        if (getppid() != parent)
            _exit(EXIT_TROUBLE);
    }
    return child;
}

static void end_own_group(int number) {
    (void)number;
    kill(-getpid(), SIGKILL);
    _exit(EXIT_TROUBLE);
}

static _Noreturn void work_apart(bool (*work)(void *context), void *context) {
    process_default_signals();
    handle(SIGTERM, end_own_group);
    int nothing = open("/dev/null", O_RDWR);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        dup2(nothing, descriptor);
    _exit(!interrupted && setpgid(0, 0) == 0 && work(context) ? EXIT_CLEAN : EXIT_TROUBLE);
}

bool process_run_apart(bool (*work)(void *context), void *context, double seconds) {
    enum { NAP_NANOSECONDS = 5 * 1000 * 1000 };
    pid_t child = process_fork(SIGTERM);
    if (child == 0)
        work_apart(work, context);
    if (child < 0)
        return false;
    setpgid(child, child); // as the child does, since either may come first
    // It is reaped last, so that its number cannot pass to another group meanwhile.
    siginfo_t ended = {0};
    for (double deadline = process_clock() + seconds;
         waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && !ended.si_pid &&
         !process_interrupted() && process_clock() < deadline;)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    kill(-child, SIGKILL);
    int status;
    return TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
}

void *process_share(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        bug("out of memory (%zu bytes to share)", size);
    return memory;
}

void process_make_lock(pthread_mutex_t *lock) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    if (pthread_mutex_init(lock, &attributes) != 0)
        bug("cannot make a lock");
    pthread_mutexattr_destroy(&attributes);
}

void process_lock(pthread_mutex_t *lock) {
    if (pthread_mutex_lock(lock) == EOWNERDEAD)
        pthread_mutex_consistent(lock);
}

void process_unlock(pthread_mutex_t *lock) {
    pthread_mutex_unlock(lock);
}

double process_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int64_t process_date(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

uint64_t process_random(void) {
    enum { EXACT_BITS = 48 };
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) != 0)
        bug("no random numbers: %s", strerror(errno));
    return bits >> (64 - EXACT_BITS);
}

int process_cores(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

void process_keep_freed_memory(void) {
    enum { KEPT_BYTES = 4 << 20 };
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
}
