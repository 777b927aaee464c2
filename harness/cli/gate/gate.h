// The parts of `gate`, in the order in which command_gate.c calls them. docs/gate.md has the rules.
// A part that fails leaves the cause in the invocation's `trouble`.
#ifndef EDGEWISE_CLI_GATE_GATE_H
#define EDGEWISE_CLI_GATE_GATE_H

#include "harness/campaign/campaign.h"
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
// The ids that a stored case's bug may have as a finding; each is NULL until it is needed.
typedef struct {
    const char *by_symptom, *by_culprit;
} Identity;

// The entry of a stored case that failed as it is listed, and that shows this finding; or NULL.
// `identities` has one for each check, and starts zeroed.
const KnownEntry *gate_find_same_bug(Gate *gate, const Case *reduced, const Finding *finding,
                                     Identity *identities, int stored_count);

// Makes the file list what has happened, and the decision accept it.
bool gate_update_known(Gate *gate);

// --junit and --markdown. The first marks them unfinished, so that a gate that is killed never
// leaves those of an earlier run.
bool gate_begin_files(Gate *gate);
void gate_write_files(Gate *gate);
// To the terminal and to the JSON document.
void gate_announce(Gate *gate);

#endif
