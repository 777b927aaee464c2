// Signals, forks and the clock. Linux only.
#include "harness/process.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include "corpus/case/diagnostic.h"

static const int BUG_SIGNALS[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
static const int INTERRUPT_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

// All that the handlers share with the program.
static volatile sig_atomic_t interrupted;
static const char *volatile words_on_bug;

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

bool process_interrupted(void) {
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
        prctl(PR_SET_PDEATHSIG, orphan_signal);
        if (getppid() != parent)
            _exit(EXIT_TROUBLE);
    }
    return child;
}

void *process_share(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        bug("out of memory (%zu bytes to share)", size);
    return memory;
}

double process_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int process_cores(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}
