// The table of planted faults.
#include "backends/faults/faults.h"

#include <string.h>

#include "backends/faults/passes.h"

// A fault of code generation spoils the loops just before they are printed.
static const struct {
    FaultInfo info;
    ExtraPass pass;
} FAULTS[] = {
    {{"mask-as-index", "import", "x[mask] is refused: the mask is taken for integer positions",
      "cpu"},
     {STAGE_IMPORT, fault_mask_as_index}},
    {{"bool-bit-packed", "codegen", "a bool input is read as bits instead of bytes", "cpu"},
     {STAGE_LOWER, fault_bool_bit_packed}},
    {{"empty-write-crash", "import",
      "the compiler segfaults on a write to a slice that is known to be empty", "cpu"},
     {STAGE_IMPORT, fault_empty_write_crash}},
    {{"empty-write-last-index", "codegen",
      "a write to a slice that turns out empty at run time lands on the last index", "cpu"},
     {STAGE_LOWER, fault_empty_write_last_index}},
};

int fault_count(void) {
    return COUNT_OF(FAULTS);
}

const FaultInfo *fault_info(int i) {
    return &FAULTS[i].info;
}

bool fault_find(const char *name, const ExtraPass **pass, Diagnostic *diagnostic) {
    *pass = NULL;
    for (int i = 0; name && i < fault_count(); i++)
        if (strcmp(name, FAULTS[i].info.name) == 0)
            *pass = &FAULTS[i].pass;
    return !name || *pass || diagnose(diagnostic, "there is no fault '%s'", name);
}
