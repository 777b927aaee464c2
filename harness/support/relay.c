#include "harness/support/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/support/console.h"
#include "harness/support/process.h"

static _Noreturn void print_lines(const int ends[2]) {
    close(ends[1]);
    FILE *source = fdopen(ends[0], "r");
    char *line = NULL;
    for (size_t room = 0; source && getline(&line, &room, source) > 0;)
        console_print(stderr, "%.*s\n", (int)strcspn(line, "\n"), line);
    _exit(EXIT_CLEAN);
}

static bool work_into(int end, bool (*work)(Diagnostic *diagnostic), Diagnostic *diagnostic) {
    int original = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (original < 0)
        return diagnose(diagnostic, "cannot keep standard error: %s", strerror(errno));
    dup2(end, STDERR_FILENO);
    bool done = work(diagnostic);
    dup2(original, STDERR_FILENO);
    close(original);
    return done;
}

bool relay_errors_of(bool (*work)(Diagnostic *diagnostic), Diagnostic *diagnostic) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return diagnose(diagnostic, "cannot make a pipe: %s", strerror(errno));
    // It needs no signal: it ends with the last writer, which may outlive this process.
    pid_t printer = process_fork(0);
    if (printer == 0)
        print_lines(ends);
    bool done = printer > 0 ? work_into(ends[1], work, diagnostic)
                            : diagnose(diagnostic, "cannot start a process: %s", strerror(errno));
    close(ends[0]);
    close(ends[1]);
    if (printer > 0)
        TEMP_FAILURE_RETRY(waitpid(printer, NULL, 0));
    return done;
}
