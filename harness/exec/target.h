// A target is a backend as the user chose it: with its options, its fault and its time limit.
#ifndef EDGEWISE_EXEC_TARGET_H
#define EDGEWISE_EXEC_TARGET_H

#include "backends/backend.h"

typedef struct {
    const Backend *backend;
    BackendConfig config;
    const char *label; // "NAME" or "NAME:key=value", options sorted
    double timeout_seconds;
    int pack_size; // as the user chose it; 0 leaves it to the backend
    Arena *arena;  // holds its options
} Target;

typedef struct {
    int count;
    Target *items;
} Targets;

// The backends of this build.
int backend_count(void);
const Backend *backend_at(int index);
// NULL if there is none; the diagnostic then names the nearest.
const Backend *backend_find(const char *name, Diagnostic *diagnostic);

// `specs` are the values of -b. `fault` may be NULL, and goes to those backends that take faults;
// there must be one. A `timeout_seconds` of 0 leaves each backend its own.
bool targets_parse(Arena *arena, const Lines *specs, const char *fault, double timeout_seconds,
                   Targets *targets, Diagnostic *diagnostic);

// --python: gives the option `python` to each target that takes it and lacks it. Labels stay as
// they are, so that a finding has the same id whichever Python ran it.
void targets_use_python(Arena *arena, Targets *targets, const char *python);

// Whether a finding with that label is on this target, however the path of a file was spelt.
bool target_answers_to(const Target *target, const char *label);

// What the settings of a case call this target: its backend, or the name of its file.
const char *target_settings_name(const Target *target);
// Those that are for this target, and that its own options leave open.
Settings target_own_settings(Arena *arena, const Target *target, const Settings *settings);
// Refuses a setting that is for no backend at all, since that would be left out in silence.
bool settings_check_backends(const Settings *settings, Diagnostic *diagnostic);

// Whether any of them is.
bool targets_are_slow(const Targets *targets);
bool targets_take_pytorch(const Targets *targets);

// A quick look, without starting it. A target with no option `python` gets the user's own, if that
// has its compiler: see own_python.h. The diagnostic has the cause and the cure.
bool target_available(Target *target, Diagnostic *diagnostic);
Target target_without_fault(const Target *target);

#endif
