#include "backends/cpu/toolchain.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backends/external/spawn.h"
#include "corpus/case/files.h"

static const char DEFAULT_FLAGS[] = "-O3 -march=native";

static const char *compiler_of(const BackendConfig *config) {
    const char *compiler = backend_option(config, "cc");
    return compiler ? compiler : "cc";
}

// Collects what the command prints. On failure, the diagnostic says how it ended.
static bool run(const char *const *command, Text *output, Diagnostic *diagnostic) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return diagnose(diagnostic, "cannot make a pipe: %s", strerror(errno));
    pid_t child;
    bool started = spawn_start(command, environ, (int[]){STDIN_FILENO, ends[1], ends[1]}, 3, &child,
                               diagnostic);
    close(ends[1]);
    char chunk[4096];
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(ends[0], chunk, sizeof chunk))) > 0;)
        text_add_bytes(output, chunk, (size_t)got);
    close(ends[0]);
    return started && (spawn_wait(child, diagnostic) ||
                       diagnose(diagnostic, "%s %s", command[0], diagnostic->message));
}

static const char *ask_version(Arena *arena, const BackendConfig *config, Diagnostic *diagnostic) {
    Text output = {arena};
    if (run((const char *[]){compiler_of(config), "--version", NULL}, &output, diagnostic))
        return arena_string(arena, text_string(&output), strcspn(text_string(&output), "\n"));
    diagnose(diagnostic, "%s; install gcc or clang, or name one: -b cpu-cc:cc=PATH",
             diagnostic->message);
    return NULL;
}

bool toolchain_exists(const BackendConfig *config, Diagnostic *diagnostic) {
    Arena arena = {0};
    bool exists = ask_version(&arena, config, diagnostic) != NULL;
    arena_free(&arena);
    return exists;
}

// The user's flags come first, so that they cannot undo what the text relies on.
static void compose_command(Toolchain *toolchain, const char *compiler, const char *flags) {
    Arena *arena = &toolchain->arena;
    const char *const ending[] = {
        "-fwrapv",         "-fno-strict-aliasing", "-w",  "-pipe", "-shared", "-fPIC", "-o",
        toolchain->binary, toolchain->source,      "-lm", NULL};
    int count = 0;
    ARENA_PUSH(arena, toolchain->command, count, compiler);
    for (char *rest = arena_string(arena, flags, strlen(flags)), *word;
         (word = strsep(&rest, " "));)
        if (*word)
            ARENA_PUSH(arena, toolchain->command, count, word);
    for (int i = 0; i < COUNT_OF(ending); i++)
        ARENA_PUSH(arena, toolchain->command, count, ending[i]);
}

static void unload(Toolchain *toolchain) {
    if (toolchain->library)
        dlclose(toolchain->library);
    toolchain->library = NULL;
}

// What the compiler said, from its first complaint on, and without the place in our folder.
static const char *complaint_in(const char *output) {
    const char *error = strstr(output, "error: ");
    if (!error)
        return output;
    while (error > output && error[-1] != ':' && error[-1] != '\n')
        error--;
    return error + strspn(error, " ");
}

// Files that cannot be written or loaded are no fault of the compiler's.
static Verdict load(Toolchain *toolchain, Arena *arena, const char *text, Diagnostic *diagnostic) {
    unload(toolchain);
    if (!file_replace(toolchain->source, text, strlen(text), diagnostic))
        return VERDICT_INTERNAL;
    Text output = {arena};
    if (!run(toolchain->command, &output, diagnostic)) {
        if (output.length)
            diagnose(diagnostic, "%s", complaint_in(text_string(&output)));
        return strstr(text_string(&output), strerror(ENOSPC)) ? VERDICT_INTERNAL : VERDICT_ERROR;
    }
    toolchain->library = dlopen(toolchain->binary, RTLD_NOW);
    if (!toolchain->library)
        diagnose(diagnostic, "%s", dlerror());
    return toolchain->library ? VERDICT_PASS : VERDICT_INTERNAL;
}

bool toolchain_open(Toolchain *toolchain, const BackendConfig *config, Diagnostic *diagnostic) {
    Arena *arena = &toolchain->arena;
    const char *version = ask_version(arena, config, diagnostic);
    if (!version || !scratch_take(arena, &toolchain->scratch, diagnostic))
        return false;
    setenv("TMPDIR", toolchain->scratch.path, 1);
    const char *flags = backend_option(config, "flags");
    flags = flags ? flags : DEFAULT_FLAGS;
    toolchain->version = arena_printf(arena, "%s, %s", version, flags);
    toolchain->source = arena_printf(arena, "%s/programs.c", toolchain->scratch.path);
    toolchain->binary = arena_printf(arena, "%s/programs.so", toolchain->scratch.path);
    compose_command(toolchain, compiler_of(config), flags);
    return load(toolchain, arena, "void run0(void) {}\n", diagnostic) == VERDICT_PASS ||
           diagnose_within(diagnostic, "%s %s cannot build a library", compiler_of(config), flags);
}

bool toolchain_load(Toolchain *toolchain, Job *job, const char *text) {
    Diagnostic diagnostic;
    Verdict verdict = load(toolchain, job->arena, text, &diagnostic);
    return verdict == VERDICT_PASS || job_fail(job, verdict, "%s", diagnostic.message);
}

void toolchain_close(Toolchain *toolchain) {
    unload(toolchain);
    scratch_give_back(&toolchain->scratch);
    arena_free(&toolchain->arena);
}
