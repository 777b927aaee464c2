// The command line: the flags of all commands in one table, and their values.
#ifndef EDGEWISE_CLI_ARGUMENTS_H
#define EDGEWISE_CLI_ARGUMENTS_H

#include <stdio.h>

#include "corpus/case/parser.h"

typedef enum {
    FLAG_BACKEND,
    FLAG_OUTPUT,
    FLAG_CASES,
    FLAG_TIME,
    FLAG_SEED,
    FLAG_JOBS,
    FLAG_SHARD,
    FLAG_STOP_AT_FIRST,
    FLAG_NO_STEER,
    FLAG_NO_FEEDBACK,
    FLAG_NO_SETTINGS,
    FLAG_NO_REDUCE,
    FLAG_ENGINE,
    FLAG_NO_CORPUS,
    FLAG_CORPUS,
    FLAG_OPS,
    FLAG_SKIP_OPS,
    FLAG_REQUIRE_OP,
    FLAG_AROUND,
    FLAG_INPUTS_OF,
    FLAG_BASELINE,
    FLAG_DTYPES,
    FLAG_PROFILE,
    FLAG_MOTIFS,
    FLAG_RUNS,
    FLAG_PACK,
    FLAG_PICK,
    FLAG_AS,
    FLAG_JUNIT,
    FLAG_MARKDOWN,
    FLAG_KNOWN,
    FLAG_UPDATE_KNOWN,
    FLAG_FUZZ,
    FLAG_INJECT,
    FLAG_TIMEOUT,
    FLAG_PYTHON,
    FLAG_FROM,
    FLAG_TO,
    FLAG_VERDICT,
    FLAG_SAYS,
    FLAG_GIT,
    FLAG_FIND_FIX,
    FLAG_JSON,
    FLAG_HELP,
    FLAG_VERSION,
} Flag;

enum { FLAG_COUNT = FLAG_VERSION + 1 };

typedef struct {
    int count;
    const Flag *flags;
} FlagList;

#define FLAG_LIST(...)                                                                             \
    {                                                                                              \
        COUNT_OF(((const Flag[]){__VA_ARGS__})), (const Flag[]) {                                  \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

bool flag_list_has(FlagList list, Flag flag);

typedef struct {
    const char *name;
    char letter;
    const char *value; // NULL if it takes none
    const char *help;
    const char *choices; // for shell completion, with spaces between them; or NULL
} FlagInfo;

const FlagInfo *flag_info(Flag flag);

typedef struct {
    const char *values[FLAG_COUNT]; // NULL if not given; "" for a flag that takes no value
    Lines backends;                 // every value of -b
    Lines motifs;                   // and of --motifs
    Lines operands;
} Arguments;

// Whether `flag`, which takes no value, is among the words: for use before they are parsed.
bool arguments_mention(const Lines *words, Flag flag);

// Refuses a flag that is not `accepted`, and one that is given twice.
bool arguments_parse(Arena *arena, const Lines *words, FlagList accepted, Arguments *arguments,
                     Diagnostic *diagnostic);

// These leave the result as it is when the flag was not given.
bool arguments_number(const Arguments *arguments, Flag flag, uint64_t least, uint64_t most,
                      uint64_t *number, Diagnostic *diagnostic);
// "90", "0.5s", "200ms", "10m" or "8h"; more than 0.
bool arguments_seconds(const Arguments *arguments, Flag flag, double *seconds,
                       Diagnostic *diagnostic);
// "I/N"
bool arguments_shard(const Arguments *arguments, uint64_t *index, uint64_t *count,
                     Diagnostic *diagnostic);

void arguments_print_help(FILE *stream, FlagList accepted);

#endif
