// The table of planted faults.
#include "backends/faults/faults.h"

#include <string.h>

#include "backends/faults/passes.h"

// The stage that a fault is listed under is where the real bug was. Its pass runs wherever the
// program is in the form that shows the same symptom.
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
     {STAGE_SHAPES, fault_empty_write_last_index}},
    {{"mask-drops-other-index", "import",
      "beside a mask, an integer index is ignored, and position 0 is taken", "cpu"},
     {STAGE_IMPORT, fault_mask_drops_other_index}},
    {{"mask-aligns-trailing", "import",
      "in a write, a mask of lower rank lines up with the last axes", "cpu"},
     {STAGE_IMPORT, fault_mask_aligns_trailing}},
    {{"masked-scatter-no-broadcast", "import",
      "masked_scatter counts a mask with an axis of size 1 before expanding it", "cpu"},
     {STAGE_IMPORT, fault_masked_scatter_no_broadcast}},
    {{"cumsum-stays-narrow", "import", "a running sum wraps in its input's dtype", "cpu"},
     {STAGE_IMPORT, fault_cumsum_stays_narrow}},
    {{"view-write-lost", "import", "a write through a view of a view misses the base", "cpu"},
     {STAGE_IMPORT, fault_view_write_lost}},
    {{"strided-input-as-dense", "import", "a permuted input is read as if it were contiguous",
      "cpu"},
     {STAGE_LOWER, fault_strided_input_as_dense}},
    {{"reshape-zero-copies", "shapes", "0 in a reshape is taken for the input's size", "cpu"},
     {STAGE_SHAPES, fault_reshape_zero_copies}},
    {{"broadcast-zero-one", "shapes", "a size of 0 broadcast against 1 gives 1", "cpu"},
     {STAGE_SHAPES, fault_broadcast_zero_one}},
    {{"dynamic-end-unclamped", "shapes", "a slice's constant end is not clamped on a dynamic axis",
      "cpu"},
     {STAGE_SHAPES, fault_dynamic_end_unclamped}},
    {{"inverted-range-refused", "shapes",
      "a slice that starts after its end is refused instead of being empty", "cpu"},
     {STAGE_SHAPES, fault_inverted_range_refused}},
    {{"dynamic-dim-frozen", "shapes",
      "a write to a prefix that fills the buffer in the first run becomes a whole copy", "cpu"},
     {STAGE_SHAPES, fault_dynamic_dim_frozen}},
    {{"empty-reduce-negative-axis", "shapes",
      "reducing an empty tensor over a negative axis does nothing", "cpu"},
     {STAGE_SHAPES, fault_empty_reduce_negative_axis}},
    {{"full-slice-loses-step", "simplify", "a slice with a step over a whole axis is dropped",
      "cpu"},
     {STAGE_SIMPLIFY, fault_full_slice_loses_step, .first = true}},
    {{"nested-slice-one-clamp", "simplify",
      "two slices of run-time length are merged with one clamp", "cpu"},
     {STAGE_SIMPLIFY, fault_nested_slice_one_clamp, .first = true}},
    {{"cast-pair-cancelled", "simplify", "a cast from float to integer and back is dropped", "cpu"},
     {STAGE_SIMPLIFY, fault_cast_pair_cancelled, .first = true}},
    {{"copy-elided-before-write", "simplify",
      "a copy is dropped although its source is written later", "cpu"},
     {STAGE_SIMPLIFY, fault_copy_elided_before_write, .first = true}},
    {{"pad-loses-guard", "fuse", "the padding around a reduction holds the reduced value", "cpu"},
     {STAGE_FUSE, fault_pad_loses_guard, .first = true}},
    {{"write-fused-with-flip", "fuse",
      "the write-back of an input is fused with a reversed read of it", "cpu"},
     {STAGE_FUSE, fault_write_fused_with_flip}},
    {{"scatter-range-folded", "fuse",
      "over a broadcast base, a slice write's range test is decided at coordinate 0", "cpu"},
     {STAGE_FUSE, fault_scatter_range_folded, .first = true}},
    {{"scatter-reuses-input", "memory",
      "a scatter's result lives in an input that is written later", "cpu"},
     {STAGE_MEMORY, fault_scatter_reuses_input}},
    {{"update-overlaps-source", "memory", "an update in place reads what it has overwritten",
      "cpu"},
     {STAGE_MEMORY, fault_update_overlaps_source}},
    {{"live-buffer-reused", "memory", "a bool temporary takes a buffer that is still needed",
      "cpu"},
     {STAGE_MEMORY, fault_live_buffer_reused, .first = true}},
    {{"empty-reduce-uninitialised", "codegen", "an empty reduction leaves its output unwritten",
      "cpu"},
     {STAGE_LOWER, fault_empty_reduce_uninitialised}},
    {{"address-unclamped", "codegen",
      "for a start before the axis, a slice's extent is clamped but its address is not", "cpu"},
     {STAGE_LOWER, fault_address_unclamped}},
    {{"floor-divide-truncates", "codegen", "integer floor division rounds towards zero at run time",
      "cpu"},
     {STAGE_LOWER, fault_floor_divide_truncates}},
    {{"max-drops-nan", "codegen", "a maximum loses NaN unless it comes last", "cpu"},
     {STAGE_LOWER, fault_max_drops_nan}},
    {{"tail-lanes-divide", "codegen",
      "zero-filled lanes after a row's end reach an integer remainder", "cpu"},
     {STAGE_BLOCK, fault_tail_lanes_divide, .first = true}},
    {{"bool-store-low-byte", "GPU", "a store to bool keeps the low byte, so 256 is false",
      "cuda-emu"},
     {STAGE_LOWER, fault_bool_store_low_byte}},
    {{"scatter-add-no-tail-guard", "GPU", "in scatter_add, the threads past the end add too",
      "cuda-emu"},
     {STAGE_GRID, fault_scatter_add_no_tail_guard}},
    {{"zero-size-launch", "GPU", "an empty grid is launched as one block without a guard",
      "cuda-emu"},
     {STAGE_GRID, fault_zero_size_launch}},
};

int fault_count(void) {
    return COUNT_OF(FAULTS);
}

const FaultInfo *fault_info(int i) {
    return &FAULTS[i].info;
}

static const ExtraPass *pass_named(const char *name, size_t length) {
    for (int i = 0; i < fault_count(); i++)
        if (strlen(FAULTS[i].info.name) == length &&
            strncmp(name, FAULTS[i].info.name, length) == 0)
            return &FAULTS[i].pass;
    return NULL;
}

bool fault_find(const char *names, Faults *faults, Diagnostic *diagnostic) {
    faults->first = NULL;
    for (int count = 0; names; count++) {
        size_t length = strcspn(names, ",");
        const ExtraPass *pass = pass_named(names, length);
        if (!pass)
            return diagnose(diagnostic, "there is no fault '%.*s'", (int)length, names);
        if (count == MOST_FAULTS)
            return diagnose(diagnostic, "at most %d faults can be planted at once", MOST_FAULTS);
        faults->passes[count] = *pass;
        faults->passes[count].next = faults->first;
        faults->first = &faults->passes[count];
        names = names[length] ? names + length + 1 : NULL;
    }
    return true;
}
