// Parses flags as GNU tools do, but takes no abbreviations: a new flag must not change what an old
// command line means.
#include "harness/cli/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/names.h"

enum { MOST_SHARDS = 1000000 };
static const double MOST_SECONDS = 1e9;

static const FlagInfo FLAGS[FLAG_COUNT] = {
    [FLAG_BACKEND] = {"--backend", 'b', "B", "a backend, as NAME or NAME:key=value,key=value"},
    [FLAG_OUTPUT] = {"--output", 'o', "PATH", "where to write"},
    [FLAG_CASES] = {"--cases", 0, "N", "how many cases"},
    [FLAG_TIME] = {"--time", 0, "T", "how long, such as 90s, 10m or 8h"},
    [FLAG_SEED] = {"--seed", 0, "N", "which sequence of cases (default: a random one; for gen, 0)"},
    [FLAG_JOBS] = {"--jobs", 'j', "N", "how many workers (default: the cores available)"},
    [FLAG_SHARD] = {"--shard", 0, "I/N", "run only part I of N, counting from 0"},
    [FLAG_STOP_AT_FIRST] = {"--stop-at-first", 0, NULL, "stop after the first divergence"},
    [FLAG_NO_STEER] = {"--no-steer", 0, NULL, "send every generated case to the backends"},
    [FLAG_NO_FEEDBACK] = {"--no-feedback", 0, NULL,
                          "do not mutate the cases that wake new rewrites"},
    [FLAG_NO_SETTINGS] = {"--no-settings", 0, NULL, "do not vary the compiler's settings"},
    [FLAG_NO_REDUCE] = {"--no-reduce", 0, NULL, "only queue the failures, for `edgewise triage`"},
    [FLAG_ENGINE] = {"--engine", 0, "E", "what makes the cases: random, libfuzzer or afl",
                     "random libfuzzer afl"},
    [FLAG_NO_CORPUS] = {"--no-corpus", 0, NULL, "start the engine without the stored cases"},
    [FLAG_CORPUS] = {"--corpus", 0, NULL, "also run the cases that come with edgewise"},
    [FLAG_OPS] = {"--ops", 0, "LIST", "generate only these operators"},
    [FLAG_SKIP_OPS] = {"--skip-ops", 0, "LIST", "leave out these operators"},
    [FLAG_REQUIRE_OP] = {"--require-op", 0, "LIST", "every case calls one of these operators"},
    [FLAG_AROUND] = {"--around", 0, "FILE", "generate only mutants of this case"},
    [FLAG_INPUTS_OF] = {"--inputs-of", 0, "FILE", "keep this case's program, and vary its inputs"},
    [FLAG_BASELINE] = {"--baseline", 0, "B", "pass over the failures that this backend shares"},
    [FLAG_DTYPES] = {"--dtypes", 0, "LIST", "generate only these dtypes"},
    [FLAG_PROFILE] =
        {"--profile", 0, "P",
         "masks, slices, dynamic, bool, mutation, static, composites, primitives, motifs, "
         "exact-motifs or all",
         "masks slices dynamic bool mutation static composites primitives motifs exact-motifs all"},
    [FLAG_MOTIFS] = {"--motifs", 0, "PATH", "also graft the motifs of this file or folder"},
    [FLAG_RUNS] = {"--runs", 0, "N", "how many runs each case has, up to 8"},
    [FLAG_PACK] = {"--pack", 0, "N", "compile up to N cases as one module"},
    [FLAG_PICK] = {"--pick", 0, "N", "which of a script's programs to take (default 1)"},
    [FLAG_AS] = {"--as", 0, "FORM", "torch, onnx, stablehlo, ir, c, opencl, cuda or triton",
                 "torch onnx stablehlo ir c opencl cuda triton"},
    [FLAG_JUNIT] = {"--junit", 0, "FILE", "also write the results as JUnit XML"},
    [FLAG_MARKDOWN] = {"--markdown", 0, "FILE", "also write a summary in Markdown"},
    [FLAG_KNOWN] = {"--known", 0, "FILE", "accept what this known-issues file lists"},
    [FLAG_UPDATE_KNOWN] = {"--update-known", 0, NULL, "make that file list what happens now"},
    [FLAG_FUZZ] = {"--fuzz", 0, "T", "also run fresh cases for this long"},
    [FLAG_INJECT] = {"--inject", 0, "FAULT",
                     "plant a bug in the included compiler, or several as A,B"},
    [FLAG_TIMEOUT] = {"--timeout", 0, "T", "the limit of each phase (default: the backend's own)"},
    [FLAG_PYTHON] = {"--python", 0, "PATH",
                     "run outside backends in this Python, with its packages"},
    [FLAG_FROM] = {"--from", 0, "V", "the oldest release to try"},
    [FLAG_TO] = {"--to", 0, "V", "the newest release to try"},
    [FLAG_VERDICT] = {"--verdict", 0, "NAME", "seek only a failure with this verdict",
                      "wrong-value wrong-shape wrong-dtype crash error timeout"},
    [FLAG_SAYS] = {"--says", 0, "TEXT", "and only an error or a crash whose message has this"},
    [FLAG_GIT] = {"--git", 0, NULL, "judge the present build, for git bisect run"},
    [FLAG_FIND_FIX] = {"--find-fix", 0, NULL,
                       "with --git, exit 1 for a pass and 0 for the failure"},
    [FLAG_JSON] = {"--json", 0, NULL, "write one JSON document to standard output"},
    [FLAG_HELP] = {"--help", 'h', NULL, "show this help"},
    [FLAG_VERSION] = {"--version", 0, NULL, "show the version"},
};

const FlagInfo *flag_info(Flag flag) {
    return &FLAGS[flag];
}

bool flag_list_has(FlagList list, Flag flag) {
    for (int i = 0; i < list.count; i++)
        if (list.flags[i] == flag)
            return true;
    return false;
}

// Whether `word` is this flag. `attached` gets the value in "--flag=value" or "-fvalue", or NULL.
static bool spells(const char *word, Flag flag, const char **attached) {
    size_t length = strlen(FLAGS[flag].name);
    if (strncmp(word, FLAGS[flag].name, length) == 0 && (!word[length] || word[length] == '=')) {
        *attached = word[length] ? word + length + 1 : NULL;
        return true;
    }
    if (!FLAGS[flag].letter || word[0] != '-' || word[1] != FLAGS[flag].letter)
        return false;
    *attached = word[2] ? word + 2 : NULL;
    return true;
}

bool arguments_mention(const Lines *words, Flag flag) {
    const char *attached;
    for (int i = 0; i < words->count && strcmp(words->lines[i], "--") != 0; i++)
        if (spells(words->lines[i], flag, &attached) && !attached)
            return true;
    return false;
}

static bool find_flag(Arena *arena, const char *word, FlagList accepted, Flag *found,
                      const char **attached, Diagnostic *diagnostic) {
    const char *names[FLAG_COUNT];
    int count = 0;
    for (Flag flag = 0; (int)flag < FLAG_COUNT; flag++) {
        bool taken = flag_list_has(accepted, flag);
        if (taken)
            names[count++] = FLAGS[flag].name;
        if (!spells(word, flag, attached))
            continue;
        *found = flag;
        return taken || diagnose(diagnostic, "this command does not take %s", FLAGS[flag].name);
    }
    return name_check("flag", arena_string(arena, word, strcspn(word, "=")), names, count,
                      diagnostic);
}

static bool set_flag(Arena *arena, Flag flag, const char *value, Arguments *arguments,
                     Diagnostic *diagnostic) {
    if (FLAGS[flag].value && (!value || !*value))
        return diagnose(diagnostic, "%s needs a value", FLAGS[flag].name);
    if (!FLAGS[flag].value && value)
        return diagnose(diagnostic, "%s takes no value", FLAGS[flag].name);
    if (flag == FLAG_BACKEND)
        ARENA_PUSH(arena, arguments->backends.lines, arguments->backends.count, value);
    else if (flag == FLAG_MOTIFS)
        ARENA_PUSH(arena, arguments->motifs.lines, arguments->motifs.count, value);
    else if (value && arguments->values[flag])
        return diagnose(diagnostic, "%s is given twice", FLAGS[flag].name);
    arguments->values[flag] = value ? value : "";
    return true;
}

bool arguments_parse(Arena *arena, const Lines *words, FlagList accepted, Arguments *arguments,
                     Diagnostic *diagnostic) {
    *arguments = (Arguments){0};
    bool only_operands = false;
    for (int i = 0; i < words->count; i++) {
        const char *word = words->lines[i], *value = NULL;
        Flag flag = FLAG_HELP;
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            ARENA_PUSH(arena, arguments->operands.lines, arguments->operands.count, word);
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else {
            if (!find_flag(arena, word, accepted, &flag, &value, diagnostic))
                return false;
            // In `-o --json`, the value was forgotten.
            if (FLAGS[flag].value && !value && i + 1 < words->count &&
                strncmp(words->lines[i + 1], "--", 2) != 0)
                value = words->lines[++i];
            if (!set_flag(arena, flag, value, arguments, diagnostic))
                return false;
        }
    }
    return true;
}

// Returns what follows the digits, or NULL.
static const char *read_number(const char *text, uint64_t least, uint64_t most, uint64_t *number) {
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return errno || *number < least || *number > most ? NULL : end;
}

bool arguments_number(const Arguments *arguments, Flag flag, uint64_t least, uint64_t most,
                      uint64_t *number, Diagnostic *diagnostic) {
    const char *text = arguments->values[flag];
    const char *rest = text ? read_number(text, least, most, number) : "";
    return (rest && !*rest) ||
           diagnose(diagnostic, "%s takes a whole number from %llu to %llu, not '%s'",
                    FLAGS[flag].name, (unsigned long long)least, (unsigned long long)most, text);
}

bool arguments_seconds(const Arguments *arguments, Flag flag, double *seconds,
                       Diagnostic *diagnostic) {
    static const struct {
        const char *name;
        double seconds;
    } UNITS[] = {{"", 1}, {"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
    const char *text = arguments->values[flag];
    if (!text)
        return true;
    char *unit;
    double amount = strtod(text, &unit);
    for (int i = 0; i < COUNT_OF(UNITS); i++) {
        *seconds = amount * UNITS[i].seconds;
        if (strcmp(unit, UNITS[i].name) == 0 && *seconds > 0 && *seconds <= MOST_SECONDS)
            return true;
    }
    return diagnose(diagnostic, "%s takes a time above zero, such as 0.5, 90s, 10m or 8h, not '%s'",
                    FLAGS[flag].name, text);
}

bool arguments_shard(const Arguments *arguments, uint64_t *index, uint64_t *count,
                     Diagnostic *diagnostic) {
    const char *text = arguments->values[FLAG_SHARD];
    if (!text)
        return true;
    const char *rest = read_number(text, 0, MOST_SHARDS, index);
    rest = rest && *rest == '/' ? read_number(rest + 1, *index + 1, MOST_SHARDS, count) : NULL;
    return (rest && !*rest) ||
           diagnose(diagnostic, "--shard takes I/N, with I from 0 to N - 1, not '%s'", text);
}

void arguments_print_help(FILE *stream, FlagList accepted) {
    for (int flag = 0; flag < FLAG_COUNT; flag++) {
        if (!flag_list_has(accepted, (Flag)flag))
            continue;
        int width = FLAGS[flag].letter ? fprintf(stream, "  -%c, ", FLAGS[flag].letter)
                                       : fprintf(stream, "      ");
        width +=
            fprintf(stream, "%s %s", FLAGS[flag].name, FLAGS[flag].value ? FLAGS[flag].value : "");
        fprintf(stream, "%*s%s\n", 24 - width, "", FLAGS[flag].help);
    }
}
