// The parts of `gate`, in the order in which command_gate.c calls them. docs/gate.md has the rules.
// A part that fails leaves the cause in the invocation's `trouble`.
#ifndef EDGEWISE_CLI_GATE_GATE_H
#define EDGEWISE_CLI_GATE_GATE_H

#include "harness/campaign/plan.h"
#include "harness/cli/command.h"
#include "reports/decision.h"
#include "reports/known.h"

typedef struct {
    Invocation *invocation;
    Plan plan; // its targets are the gate's; the rest is for --fuzz, without which `seconds` is 0
    Known known;
    Decision decision;
} Gate;

void gate_add_check(Gate *gate, const Check *check);
void gate_add_summary(Gate *gate, const char *line);

// Runs the stored cases, and holds them against the known issues.
bool gate_check_stored(Gate *gate);
// Runs a campaign, and adds a check for each finding.
bool gate_check_fresh(Gate *gate);

// --junit and --markdown. The first marks them unfinished, so that a gate that is killed never
// leaves those of an earlier run.
bool gate_begin_files(Gate *gate);
void gate_write_files(Gate *gate);
// To the terminal and to the JSON document.
void gate_announce(Gate *gate);

#endif
