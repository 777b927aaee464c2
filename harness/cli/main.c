// Finds the command, prints help, and does what every command does last.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/cli/command_table.h"
#include "harness/support/version.h"

enum { EXIT_GIT_ABORT = 128 };

static const char EXIT_CODES[] =
    "Exit code: 0 no divergence, 1 a divergence or a failed gate, 2 could not do the job.\n";

static void print_overview(FILE *out) {
    fputs("Usage: edgewise COMMAND [ARGUMENT]...\n\n"
          "A differential fuzzer and conformance harness for tensor compilers.\n\n",
          out);
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++)
        fprintf(out, "  %-10s%s\n", command->name, command->summary);
    fprintf(out, "\nEvery command takes --help, --version and --json.\n%s", EXIT_CODES);
}

static void print_help(FILE *out, const Command *command) {
    fprintf(out, "Usage: edgewise %s%s%s\n\n%s\n\n", command->name, *command->usage ? " " : "",
            command->usage, command->details);
    arguments_print_help(out, command->flags);
    fprintf(out, "\n%s", EXIT_CODES);
}

static const Command *find_command(Arena *arena, const char *name, Diagnostic *diagnostic) {
    const char **names = ARENA_ARRAY(arena, const char *, COMMAND_COUNT);
    for (int i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(name, COMMANDS[i].name) == 0)
            return &COMMANDS[i];
        names[i] = COMMANDS[i].name;
    }
    name_check("command", name, names, COMMAND_COUNT, diagnostic);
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
    if (arguments_parse(invocation->arena, words, command->flags, &invocation->arguments,
                        trouble)) {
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
    const Command *command =
        name ? find_command(invocation->arena, name, &invocation->trouble) : NULL;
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

// Signatures and known issues quote the compilers that we start, whose words and quotation marks
// follow the locale.
static void pin_locale_of_children(void) {
    setenv("LC_ALL", "C.UTF-8", 1);
    unsetenv("LANGUAGE");
}

int main(int argc, char **argv) {
    fill_standard_streams();
    pin_locale_of_children();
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
    // `git bisect run` would take our usual code for a bad commit.
    if (code == EXIT_TROUBLE && arguments_mention(&words, FLAG_GIT))
        code = EXIT_GIT_ABORT;
    cJSON_Delete(invocation.document);
    arena_free(&arena);
    return code;
}
