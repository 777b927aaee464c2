// The table of commands, their help, and what every command does last.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "harness/command.h"
#include "harness/version.h"

#define TAKES_ALWAYS (TAKES(JSON) | TAKES(HELP) | TAKES(VERSION))
#define TAKES_TARGETS (TAKES(BACKEND) | TAKES(INJECT) | TAKES(TIMEOUT) | TAKES(PYTHON))
#define TAKES_GENERATOR                                                                            \
    (TAKES(CASES) | TAKES(SEED) | TAKES(OPS) | TAKES(SKIP_OPS) | TAKES(DTYPES) | TAKES(PROFILE) |  \
     TAKES(RUNS))

typedef struct {
    const char *name;
    int (*run)(Invocation *invocation);
    const char *usage, *summary, *details;
    unsigned flags;
    int least_operands, most_operands;
} Command;

static const Command COMMANDS[] = {
    {"fuzz", command_fuzz, "[-b B]... [--cases N] [--time T] [-o DIR]", "run or resume a campaign",
     "Generates cases and runs them on each backend (default cpu), until a limit or Ctrl-C.\n"
     "Each distinct failure is reduced and saved in DIR (default ./campaign).",
     TAKES_TARGETS | TAKES_GENERATOR | TAKES(OUTPUT) | TAKES(TIME) | TAKES(JOBS) | TAKES(SHARD) |
         TAKES(STOP_AT_FIRST) | TAKES(NO_STEER) | TAKES(ENGINE) | TAKES(NO_CORPUS) | TAKES(KNOWN) |
         TAKES(PACK)},
    {"replay", command_replay, "PATH... [-b B]...", "run stored cases, and show each difference",
     "Runs case files, and the *.json and *.json.gz under folders, on each backend (default cpu).",
     TAKES_TARGETS | TAKES(PACK), 1, INT_MAX},
    {"reduce", command_reduce, "CASE [-b B] -o FILE", "make a failing case as small as it gets",
     "Writes the smallest case that fails on the backend (default cpu) with the same verdict,\n"
     "phase and message.",
     TAKES_TARGETS | TAKES(OUTPUT), 1, 1},
    {"gate", command_gate, "PATH... [-b B]... [--known FILE] [--junit FILE]", "decide on a release",
     "Like replay, but exits 0 only if there are cases and every verdict is pass, or is\n"
     "listed in the known-issues file.",
     TAKES_TARGETS | TAKES(JUNIT) | TAKES(MARKDOWN) | TAKES(UPDATE_KNOWN) | TAKES(FUZZ) |
         TAKES(SEED) | TAKES(JOBS) | TAKES(OUTPUT) | TAKES(KNOWN) | TAKES(PACK),
     1, INT_MAX},
    {"gen", command_gen, "--cases N [--seed N] -o DIR", "write generated cases",
     "Writes the cases that fuzz would run, with their reference outputs, one file each.",
     TAKES_GENERATOR | TAKES(OUTPUT)},
    {"record", command_record, "PATH... [-b B]", "store outputs in written cases",
     "Stores what the backend (default reference) returns. A case on which it fails, or disagrees\n"
     "with the reference, is left as it was.",
     TAKES_TARGETS, 1, INT_MAX},
    {"show", command_show, "CASE [--as FORM] [-b B]", "print a program, or what it compiles to",
     "Prints the program; a PyTorch function or an ONNX model; or what the included compiler "
     "makes\n"
     "of it, with the options of -b (such as cpu:disable=fuse) and the fault of --inject.",
     TAKES(AS) | TAKES(BACKEND) | TAKES(INJECT), 1, 1},
    {"backends", command_backends, "", "list the backends",
     "Lists the backends, whether each can run here, and if not, what to do."},
    {"faults", command_faults, "", "list the bugs that --inject can plant",
     "Lists the bugs that --inject can plant in the included compiler."},
    {"setup", command_setup, "B...", "install an outside compiler",
     "Installs what each backend needs into the user's cache folder.", 0, 1, INT_MAX},
    {"export", command_export, "CASE -b B -o DIR", "write a reproducer and a bug report",
     "Writes a script that needs only the backend's own packages, and fails while the bug is "
     "there;\n"
     "and a report in Markdown.",
     TAKES_TARGETS | TAKES(OUTPUT), 1, 1},
    {"report", command_report, "DIR", "write a campaign's report",
     "Writes DIR/report.html, one file that works offline.", 0, 1, 1},
    {"merge", command_merge, "DIR... -o DIR", "join campaigns",
     "Joins campaign folders into one, with one finding for each bug. Merging a folder again "
     "counts\n"
     "nothing twice.",
     TAKES(OUTPUT), 1, INT_MAX},
    {"distill", command_distill, "DIR [-b B]", "thin out an engine's corpus",
     "Cuts the corpus that an engine grew in the campaign folder DIR down to the fewest cases "
     "with\n"
     "the same coverage.",
     TAKES(BACKEND) | TAKES(OUTPUT), 1, 1},
};

static const char EXIT_CODES[] =
    "Exit code: 0 no divergence, 1 a divergence or a failed gate, 2 could not do the job.\n";

static void print_overview(FILE *out) {
    fputs("Usage: edgewise COMMAND [ARGUMENT]...\n\n"
          "A differential fuzzer and conformance harness for tensor compilers.\n\n",
          out);
    for (const Command *command = COMMANDS; command < COMMANDS + COUNT_OF(COMMANDS); command++)
        fprintf(out, "  %-10s%s\n", command->name, command->summary);
    fprintf(out, "\nEvery command takes --help, --version and --json.\n%s", EXIT_CODES);
}

static void print_help(FILE *out, const Command *command) {
    fprintf(out, "Usage: edgewise %s%s%s\n\n%s\n\n", command->name, *command->usage ? " " : "",
            command->usage, command->details);
    arguments_print_help(out, command->flags | TAKES_ALWAYS);
    fprintf(out, "\n%s", EXIT_CODES);
}

static const Command *find_command(const char *name, Diagnostic *diagnostic) {
    const char *names[COUNT_OF(COMMANDS)];
    for (int i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(name, COMMANDS[i].name) == 0)
            return &COMMANDS[i];
        names[i] = COMMANDS[i].name;
    }
    name_check("command", name, names, COUNT_OF(COMMANDS), diagnostic);
    return NULL;
}

// Takes the command's name out of the words, before which may stand flags that every command has.
// `help X` is `X --help`.
static const char *take_name(Lines *words) {
    for (int i = 0; i < words->count; i++) {
        const char *word = words->lines[i];
        const Lines alone = {1, &word};
        if (strcmp(word, "help") == 0) {
            words->lines[i] = "--help";
        } else if (!arguments_mention(&alone, FLAG_JSON) && !arguments_mention(&alone, FLAG_HELP) &&
                   !arguments_mention(&alone, FLAG_VERSION)) {
            words->count--;
            memmove(&words->lines[i], &words->lines[i + 1],
                    (size_t)(words->count - i) * sizeof word);
            return word;
        }
    }
    return NULL;
}

static bool parse(Invocation *invocation, const Command *command, const Lines *words) {
    Diagnostic *trouble = &invocation->trouble;
    const Lines *operands = &invocation->arguments.operands;
    if (arguments_parse(invocation->arena, words, command->flags | TAKES_ALWAYS,
                        &invocation->arguments, trouble)) {
        if (operands->count < command->least_operands)
            diagnose(trouble, "an argument is missing");
        else if (operands->count > command->most_operands)
            diagnose(trouble, "unexpected argument '%s'", operands->lines[command->most_operands]);
        else
            return true;
    }
    return diagnose(trouble, "%s\nUsage: edgewise %s %s", trouble->message, command->name,
                    command->usage);
}

static int dispatch(Invocation *invocation, Lines words) {
    const char *name = take_name(&words);
    const Command *command = name ? find_command(name, &invocation->trouble) : NULL;
    if (name && !command)
        return EXIT_TROUBLE;
    if (arguments_mention(&words, FLAG_VERSION)) {
        fprintf(invocation->out, "edgewise %s\n", EDGEWISE_VERSION);
        document_set_text(invocation->document, "version", EDGEWISE_VERSION);
        return EXIT_CLEAN;
    }
    if (arguments_mention(&words, FLAG_HELP)) {
        command ? print_help(invocation->out, command) : print_overview(invocation->out);
        return EXIT_CLEAN;
    }
    if (!command) {
        print_overview(stderr);
        diagnose(&invocation->trouble, "no command given");
        return EXIT_TROUBLE;
    }
    return parse(invocation, command, &words) ? command->run(invocation) : EXIT_TROUBLE;
}

// Or the first file that we open would take the place of a closed stream.
static void fill_standard_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            _exit(EXIT_TROUBLE);
}

int main(int argc, char **argv) {
    fill_standard_streams();
    Arena arena = {0};
    Lines words = {argc - 1, (const char **)argv + 1};
    bool json = arguments_mention(&words, FLAG_JSON);
    process_catch_bugs(json ? "{\"error\":\"a bug in edgewise stopped the command\"}\n" : NULL);

    Invocation invocation = {&arena, argv[0], .out = json ? stderr : stdout,
                             .document = cJSON_CreateObject()};
    int code = dispatch(&invocation, words);
    if (invocation.trouble.message[0]) {
        console_error(invocation.trouble.message);
        document_set_text(invocation.document, "error", invocation.trouble.message);
        code = EXIT_TROUBLE;
    }
    if (json)
        puts(document_print(&arena, invocation.document));
    if (fflush(stdout) != 0 || ferror(stdout)) {
        console_print(stderr, "edgewise: cannot write standard output: %s\n", strerror(errno));
        code = EXIT_TROUBLE;
    }
    cJSON_Delete(invocation.document);
    arena_free(&arena);
    return code;
}
