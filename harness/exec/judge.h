// The one place where a case gets its verdict. A function that takes a sandbox fails only if the
// backend cannot start, or on an interrupt.
#ifndef EDGEWISE_EXEC_JUDGE_H
#define EDGEWISE_EXEC_JUDGE_H

#include "harness/exec/sandbox.h"
#include "oracles/reference.h"

// A valid case, and what the reference expects of it.
typedef struct {
    Case subject;
    Expectation expectation;
} CheckedCase;

// The diagnostic names the file, and for an invalid case the statement and the run.
bool checked_case_load(Arena *arena, const char *path, CheckedCase *checked,
                       Diagnostic *diagnostic);

// The same, but a case without runs is given some.
bool checked_case_load_filled(Arena *arena, const char *path, CheckedCase *checked,
                              Diagnostic *diagnostic);

// The inputs of the runs that have a right answer: what a backend is sent.
Case checked_case_conclusive_part(Arena *arena, const CheckedCase *checked);

// Holds the stored outputs against the reference. A pass says only that they do not disagree:
// whether the case is conclusive, and not vague, is for judge_backend to say.
Outcome judge_stored(Arena *arena, const CheckedCase *checked);

// judge_stored, and if that passes, judge_backend.
bool judge_case(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Outcome *outcome,
                Diagnostic *diagnostic);

// Holds the backend against the reference, on the conclusive runs; a divergence in those wins over
// `inconclusive`. After a pass, `results` has one entry per run.
bool judge_backend(Sandbox *sandbox, Arena *arena, const CheckedCase *checked, Execution *execution,
                   Diagnostic *diagnostic);

// The same, and `texts` has what the backend offers a finding to keep.
bool judge_with_texts(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                      Execution *execution, Diagnostic *diagnostic);

// The comparison that judge_backend makes. On a backend that narrows, an error costs one more
// execution, and `results` gets the reference's values wherever narrowing explains a difference.
bool judge_execution(Sandbox *sandbox, Arena *arena, const CheckedCase *checked,
                     Execution *execution, Diagnostic *diagnostic);

#endif
