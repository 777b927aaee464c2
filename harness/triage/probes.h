// Cases that are made from a failing one, to see how far its bug reaches. A reduced case is so
// small that many bugs give the same wrong result on it, and these tell them apart.
//
// Known-issues files keep what the probes gave. So whoever changes them makes entries `changed`.
#ifndef EDGEWISE_TRIAGE_PROBES_H
#define EDGEWISE_TRIAGE_PROBES_H

#include "harness/exec/judge.h"

typedef struct {
    const char *name; // of its dtype, or its operator and "()"
    CheckedCase checked;
} Probe;

// For a case that fails so on this sandbox. Returns how many.
int probes_for(Arena *arena, const Sandbox *sandbox, const Case *subject, const Outcome *outcome,
               Probe **probes);

#endif
