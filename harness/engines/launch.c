#include "harness/engines/launch.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/support/process.h"

static void add_all(Arena *arena, Lines *lines, const char *const *texts) {
    for (; *texts; texts++)
        ARENA_PUSH(arena, lines->lines, lines->count, *texts);
}

void command_add(Command *command, const char *const *words) {
    add_all(command->arena, &command->words, words);
}

void command_set(Command *command, const char *const *settings) {
    add_all(command->arena, &command->settings, settings);
}

void command_pass(Command *command, int descriptor) {
    if (command->passed_count == COUNT_OF(command->passed))
        bug("too many descriptors for one command");
    command->passed[command->passed_count++] = descriptor;
}

void command_aim(Command *command, const char *backend, const char *fault, bool explains) {
    Arena *arena = command->arena;
    // A process that is forked and killed all the time cannot be checked for leaks.
    const char *options =
        explains ? "abort_on_error=1:detect_leaks=0:symbolize=1:print_summary=1"
                 : "abort_on_error=1:detect_leaks=0:symbolize=0:malloc_context_size=0:"
                   "quarantine_size_mb=8:handle_segv=0:handle_sigbus=0:handle_sigfpe=0";
    COMMAND_SET(command, arena_printf(arena, ENV_BACKEND "=%s", backend),
                arena_printf(arena, ENV_INJECT "=%s", fault ? fault : ""),
                arena_printf(arena, "ASAN_OPTIONS=%s", options),
                arena_printf(arena, "UBSAN_OPTIONS=halt_on_error=1:%s", options));
}

void command_attach_channel(Command *command, int channel, int bell) {
    command_pass(command, channel);
    if (bell != NO_BELL)
        command_pass(command, bell);
    COMMAND_SET(command, arena_printf(command->arena, ENV_CHANNEL "=%d %d", channel, bell));
}

static _Noreturn void become(const Command *command, int log) {
    if (command->own_group)
        setpgid(0, 0);
    process_default_signals();
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (dup2(nothing, STDIN_FILENO) < 0 || dup2(log, STDOUT_FILENO) < 0 ||
        dup2(log, STDERR_FILENO) < 0)
        _exit(EXIT_TROUBLE);
    for (int i = 0; i < command->passed_count; i++)
        fcntl(command->passed[i], F_SETFD, 0);
    for (int i = 0; i < command->settings.count; i++)
        putenv((char *)command->settings.lines[i]);
    char **words = ARENA_ARRAY(command->arena, char *, command->words.count + 1);
    memcpy(words, command->words.lines, sizeof *words * (size_t)command->words.count);
    execvp(words[0], words);
    fprintf(stderr, "%s: %s\n", words[0], strerror(errno));
    _exit(EXIT_TROUBLE);
}

bool launched_start(Launched *launched, const Command *command, Diagnostic *diagnostic) {
    *launched = (Launched){-1, memfd_create("edgewise-log", MFD_CLOEXEC)};
    if (launched->log >= 0 && fcntl(launched->log, F_SETFL, O_APPEND) == 0)
        launched->pid = process_fork(command->orphan_signal);
    if (launched->pid == 0)
        become(command, launched->log);
    if (launched->pid < 0) {
        diagnose(diagnostic, "cannot start %s: %s", command->words.lines[0], strerror(errno));
        launched_close(launched);
        return false;
    }
    if (command->own_group)
        setpgid(launched->pid, launched->pid); // as the child does, since either may come first
    return true;
}

int launched_wait(const Launched *launched) {
    enum { GLANCE_MICROSECONDS = 2000 };
    int status = 0;
    while (waitpid(launched->pid, &status, WNOHANG) == 0) {
        if (process_interrupted())
            kill(getpgid(launched->pid) == launched->pid ? -launched->pid : launched->pid, SIGKILL);
        usleep(GLANCE_MICROSECONDS);
    }
    return status;
}

const char *launched_output(Arena *arena, const Launched *launched, size_t most) {
    off_t size = lseek(launched->log, 0, SEEK_END);
    off_t start = size > (off_t)most ? size - (off_t)most : 0;
    char *raw = arena_alloc(arena, most + 1);
    Text text = {arena};
    if (pread(launched->log, raw, most, start) < 0)
        return "";
    for (const char *at = start && strchr(raw, '\n') ? strchr(raw, '\n') + 1 : raw; *at; at++) {
        if (*at == '\033')
            while (at[1] && !isalpha((unsigned char)*at))
                at++;
        else if (*at == '\n' ? text.length > 0 && text.bytes[text.length - 1] != '\n'
                             : !iscntrl((unsigned char)*at))
            text_add_char(&text, *at);
    }
    size_t length = text.length - (text.length > 0 && text.bytes[text.length - 1] == '\n');
    return arena_string(arena, text_string(&text), length);
}

void launched_forget_output(const Launched *launched) {
    (void)!ftruncate(launched->log, 0);
}

void launched_close(Launched *launched) {
    if (launched->log >= 0)
        close(launched->log);
    *launched = (Launched){0, -1};
}
