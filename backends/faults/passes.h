// The planted faults as the compiler's backends see them: each is one extra pass.
#ifndef EDGEWISE_PASSES_H
#define EDGEWISE_PASSES_H

#include "backends/compiler/pipeline.h"

// No name gives no pass; an unknown name fails.
bool fault_find(const char *name, const ExtraPass **pass, Diagnostic *diagnostic);

bool fault_mask_as_index(Compilation *compilation);
bool fault_bool_bit_packed(Compilation *compilation);
bool fault_empty_write_crash(Compilation *compilation);
bool fault_empty_write_last_index(Compilation *compilation);

#endif
