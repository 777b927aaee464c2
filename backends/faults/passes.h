// The planted faults as the compiler's backends see them: each is one extra pass.
#ifndef EDGEWISE_PASSES_H
#define EDGEWISE_PASSES_H

#include "backends/compiler/pipeline.h"

enum { MOST_FAULTS = 8 };

// Points into itself, so it must stay where it was filled.
typedef struct {
    const ExtraPass *first; // or NULL
    ExtraPass passes[MOST_FAULTS];
} Faults;

// `names` is NULL, or has commas between them. An unknown name fails.
bool fault_find(const char *names, Faults *faults, Diagnostic *diagnostic);

typedef bool FaultPass(Compilation *compilation);

// mask_faults.c
FaultPass fault_mask_as_index, fault_mask_drops_other_index, fault_mask_aligns_trailing,
    fault_masked_scatter_no_broadcast;

// empty_write_faults.c
FaultPass fault_empty_write_crash, fault_empty_write_last_index;

// import_faults.c
FaultPass fault_cumsum_stays_narrow, fault_view_write_lost, fault_strided_input_as_dense;

// shape_faults.c
FaultPass fault_reshape_zero_copies, fault_broadcast_zero_one, fault_dynamic_end_unclamped,
    fault_inverted_range_refused, fault_dynamic_dim_frozen, fault_empty_reduce_negative_axis;

// simplify_faults.c
FaultPass fault_full_slice_loses_step, fault_nested_slice_one_clamp, fault_cast_pair_cancelled,
    fault_copy_elided_before_write;

// fuse_faults.c
FaultPass fault_pad_loses_guard, fault_write_fused_with_flip, fault_scatter_range_folded;

// memory_faults.c
FaultPass fault_scatter_reuses_input, fault_update_overlaps_source, fault_live_buffer_reused;

// codegen_faults.c
FaultPass fault_bool_bit_packed, fault_empty_reduce_uninitialised, fault_address_unclamped,
    fault_floor_divide_truncates, fault_max_drops_nan, fault_tail_lanes_divide;

// gpu_faults.c
FaultPass fault_bool_store_low_byte, fault_scatter_add_no_tail_guard, fault_zero_size_launch;

#endif
