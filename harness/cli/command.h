// What the commands share. Each returns its exit code; command_table.c lists them.
#ifndef EDGEWISE_CLI_COMMAND_H
#define EDGEWISE_CLI_COMMAND_H

#include "generators/options.h"
#include "harness/cli/arguments.h"
#include "harness/exec/target.h"
#include "harness/support/console.h"
#include "harness/support/names.h"
#include "harness/support/process.h"
#include "reports/finding.h"

typedef struct {
    Arena *arena;        // lives as long as the command
    const char *program; // how edgewise was called
    Arguments arguments;
    FILE *out;       // for people: standard output, or with --json standard error
    cJSON *document; // what --json prints; it starts as an empty object
    // If a command leaves a message here, main prints it, adds it to the document, and exits 2.
    Diagnostic trouble;
} Invocation;

int command_fuzz(Invocation *invocation);
int command_triage(Invocation *invocation);
int command_replay(Invocation *invocation);
int command_reach(Invocation *invocation);
int command_gate(Invocation *invocation);
int command_reduce(Invocation *invocation);
int command_gen(Invocation *invocation);
int command_record(Invocation *invocation);
int command_import(Invocation *invocation);
int command_export(Invocation *invocation);
int command_show(Invocation *invocation);
int command_backends(Invocation *invocation);
int command_faults(Invocation *invocation);
int command_setup(Invocation *invocation);
int command_report(Invocation *invocation);
int command_merge(Invocation *invocation);
int command_distill(Invocation *invocation);
int command_bisect(Invocation *invocation);

// These fail into `trouble`.
// From -b, --inject, --timeout, --python and --pack; all are available. Without -b, the backend is
// `fallback`.
bool invocation_targets(Invocation *invocation, const char *fallback, Targets *targets);
// The same, for a command that takes one backend.
bool invocation_target(Invocation *invocation, const char *fallback, Target *target);
// Those that `specs` name, with that fault or none, under --timeout, --python and --pack.
bool invocation_parse_targets(Invocation *invocation, const Lines *specs, const char *fault,
                              Targets *targets);
// From --ops, --skip-ops, --dtypes, --profile and --runs.
bool invocation_generator(Invocation *invocation, GeneratorOptions *options);

// The cases that come with edgewise, or NULL if they are not installed.
const char *invocation_corpus(const Invocation *invocation);
// With --corpus, adds those to the operands, of which there must then be one.
bool invocation_add_corpus(Invocation *invocation);

// A shell command that replays `path` as it failed. `planted` may be NULL.
const char *invocation_replay_command(const Invocation *invocation, const char *path,
                                      const char *backend, const char *planted);

// One that works off the queue of the campaign folder, on the backends that were named.
const char *invocation_triage_command(const Invocation *invocation, const char *folder);

// Adds "verdicts", with every verdict's count.
void document_set_tally(cJSON *object, const int64_t counts[VERDICT_COUNT]);

#endif
