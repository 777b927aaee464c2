"""IREE's passes for a CPU, by why no case can reach them.

Those that only link and package the result, in the dialects `hal` and `vm`, are left out.
"""

PASSES = {
    "": """
        affine-expand-index-ops arith-expand arith-unsigned-when-equivalent canonicalize
        codegen-add-fast-math-flags codegen-bubble-up-ordinal-ops
        codegen-bufferize-copy-only-dispatches codegen-bufferize-dispatch-tensor-load-store
        codegen-canonicalize codegen-cleanup-buffer-alloc-view
        codegen-combine-result-layout-transformation codegen-concretize-pad-result-shape
        codegen-config-tracking-canonicalize codegen-convert-unsupported-float-to-int-buffers
        codegen-cpu-lower-to-ukernels codegen-cpu-prepare-ukernels codegen-cpu-propagate-data-layout
        codegen-create-dispatch-config codegen-decompose-softmax codegen-drop-vector-unit-dims
        codegen-emulate-narrow-type codegen-erase-hal-descriptor-type-from-memref
        codegen-expand-strided-metadata codegen-fold-tensor-extract-op codegen-forall-to-for
        codegen-fuse-tensor-pad-with-consumer codegen-generic-vectorization
        codegen-hoist-inner-tiled-acc-reshapes codegen-hoist-statically-bound-allocations
        codegen-inject-assume-alignment codegen-insert-batch-dim-for-batchless-conv
        codegen-iree-bufferize-constants codegen-iree-comprehensive-bufferize
        codegen-lower-bitcode-ukernels codegen-lower-ukernel-ops-to-calls
        codegen-materialize-device-encoding codegen-math-transform codegen-memrefcopy-to-linalg
        codegen-optimize-tensor-insert-extract-slices codegen-propagate-dispatch-config
        codegen-propagate-dispatch-size-bounds codegen-reconcile-translation-info
        codegen-rematerialize-parallel-ops codegen-remove-single-iteration-loop
        codegen-resolve-workgroup-count-hints codegen-specialize-exports
        codegen-tile-and-distribute-to-workgroups-using-forall-op codegen-type-propagation
        codegen-vector-transfer-lowering codegen-vectorize-tensor-pad consteval-jit-globals
        convert-accgemm-to-gemm convert-bf16-arith-to-f32 convert-complex-to-standard
        convert-elementwise-to-linalg convert-linalg-to-loops convert-scf-to-cf convert-to-llvm
        convert-torch-conversion-to-mlprogram convert-torch-onnx-to-torch convert-torch-to-arith
        convert-torch-to-linalg convert-torch-to-scf convert-torch-to-tensor
        convert-torch-to-tmtensor convert-unsupported-float-arith cse
        dispatch-creation-annotate-data-tiling-hints dispatch-creation-assign-data-tiling-encodings
        dispatch-creation-bitcast-unsupported-element-types
        dispatch-creation-bubble-up-expand-shapes
        dispatch-creation-clone-producers-into-dispatch-regions
        dispatch-creation-collapse-dimensions
        dispatch-creation-convert-dispatch-regions-to-workgroups
        dispatch-creation-convert-encoding-to-flow dispatch-creation-convert-tensor-to-flow
        dispatch-creation-elementwise-op-fusion dispatch-creation-fold-reshapes-into-tensor-barriers
        dispatch-creation-fold-unit-extent-dims dispatch-creation-fold-unit-extent-dims-for-func
        dispatch-creation-form-dispatch-regions dispatch-creation-form-scalar-dispatches
        dispatch-creation-form-split-reduction-dispatches
        dispatch-creation-fuse-encoding-ops-into-dispatch-regions-pass
        dispatch-creation-fuse-multi-use-elementwise-producer dispatch-creation-fusion-preprocessing
        dispatch-creation-hoist-encoding-ops dispatch-creation-hoist-uniform-scalar-compute
        dispatch-creation-insert-tensor-barriers
        dispatch-creation-materialize-default-workgroup-count-region
        dispatch-creation-propagate-encodings dispatch-creation-remove-tensor-barriers
        dispatch-creation-set-encoding dispatch-creation-sink-reshapes
        dispatch-creation-split-reduction-ops dispatch-creation-tensor-pad-to-tensor-insert-slice
        dispatch-creation-transpose-generic-ops eliminate-empty-tensors empty-tensor-to-alloc-tensor
        flow-annotate-dispatches flow-canonicalize flow-capture-dynamic-dims
        flow-cleanup-tensor-shapes flow-deduplicate-executables flow-initialize-empty-tensors
        flow-outline-constants flow-outline-dispatch-externs flow-outline-dispatch-regions
        fold-memref-alias-ops global-opt-convert-strided-contraction-to-contraction
        global-opt-decompose-concat global-opt-detach-elementwise-from-named-ops
        global-opt-erase-unused-linalg-operands global-opt-expand-tensor-shapes
        global-opt-fold-broadcast-into-batch-matmul global-opt-generalize-linalg-named-ops
        global-opt-loop-invariant-code-motion global-opt-propagate-linalg-transpose
        global-opt-raise-special-ops global-opt-remove-zero-extent-tensors inline
        linalg-ext-convert-attention-to-online-attention linalg-ext-decompose-aggregated-ops
        linalg-ext-to-loops llvmcpu-decompose-group-mmt4d llvmcpu-expand-f16-op-to-f32
        llvmcpu-mmt4d-vector-lowering llvmcpu-peel llvmcpu-select-lowering-strategy llvmcpu-tile
        llvmcpu-tile-and-fuse-producer-consumer llvmcpu-tile-to-vector-size
        llvmcpu-vector-shape-cast-lowering llvmcpu-vector-transpose-lowering
        llvmcpu-virtual-vector-lowering loop-invariant-code-motion lower-affine
        reconcile-unrealized-casts resolve-shaped-type-result-dims scf-for-loop-canonicalization
        simplify-depthwise-conv stream-annotate-constant-transient-size
        stream-annotate-dispatch-arguments stream-annotate-dispatch-assumptions
        stream-automatic-reference-counting stream-clone-to-consumers stream-conversion
        stream-elide-async-copies stream-elide-timepoints stream-emplace-allocations
        stream-emplace-transients stream-encode-device-tensors stream-encode-host-tensors
        stream-fold-uniform-operands stream-fuse-dispatch-bindings stream-layout-slices
        stream-materialize-builtins stream-materialize-copy-on-write stream-materialize-encodings
        stream-materialize-transient-size-queries stream-pack-constants
        stream-pack-dispatch-operands stream-place-transfer-executions stream-propagate-timepoints
        stream-refine-usage stream-reuse-allocations stream-schedule-allocation
        stream-schedule-concurrency stream-schedule-execution stream-specialize-encodings
        stream-sync-initializers symbol-dce torch-decompose-complex-ops
        torch-drop-abstract-interp-calculations torch-finalizing-backend-type-conversion
        torch-iree-bind-symbolic-shapes torch-iree-bitcast-tensor torch-iree-func-conversion
        torch-iree-set-strict-symbolic-shapes torch-iree-tm-tensor-to-linalg-ext
        torch-iree-torch-unstructured-to-linalg-ext torch-recompose-complex-ops
        torch-reduce-op-variants torch-refine-public-return torch-reify-shape-calculations
        torch-restructure-non-constant-axes torch-scalarize-shapes torch-simplify-shape-calculations
        util-apply-patterns util-attribute-call-graph util-combine-initializers
        util-drop-compiler-hints util-fold-globals util-fuse-globals util-hoist-into-globals
        util-ipo util-optimize-int-arithmetic util-propagate-subranges util-simplify-global-accesses
        util-strip-debug-ops
    """,
    "quantization": """
        global-opt-convert-qdq-to-integer-math global-opt-propagate-affine-quantization
        global-opt-quantized-conv-to-conv global-opt-quantized-matmul-to-matmul
        torch-convert-custom-quant-op torch-fuse-quantized-ops
        torch-iree-torch-quantization-to-linalg-ext
    """,
    "a check that changes nothing": """
        codegen-verify-workgroup-distribution dispatch-creation-verify-materialized-layout-target
        global-opt-warn-on-uninitialized-values llvmcpu-check-ir-before-llvm-conversion
        llvmcpu-verify-vector-size-legality stream-verify-async-access-ranges stream-verify-input
        stream-verify-lowering-to-async stream-verify-lowering-to-async-resources
        stream-verify-lowering-to-cmd stream-verify-lowering-to-tensors
        util-verify-initialization-order verify-input-legality
    """,
    "off unless a flag, or a file of tuning, asks for it": """
        codegen-lower-executable-using-transform-dialect codegen-materialize-tuning-specs
        codegen-materialize-user-configs flow-inject-tensor-tracing
        global-opt-demote-contraction-inputs input-conversion-demote-f64-to-f32
        preprocessing-attr-based-pipeline
    """,
}
