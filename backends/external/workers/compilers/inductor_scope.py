"""Which of Inductor's patterns and lowerings no case can wake, and why.

Whatever a deterministic program on the CPU could wake is in scope, also if the case language
cannot write that program yet: that is a gap.
"""

from __future__ import annotations

import re

QUANTIZATION = "quantization"
GPU = "GPU only"
RANDOM = "random numbers"
DECOMPOSED = "tracing replaces it by other operators first"
FUNCTIONALIZED = "tracing replaces it by its pure form first"
TWIN = "tracing gives ATen's operator, which shares its lowering"


def behind(option: str) -> str:
    return f"off by default ({option})"


def any_of(prefix: str, names: str) -> str:
    return rf"{prefix}\.({'|'.join(names.split())})"


# By kind: an expression for the whole name, and the reason. The first that matches counts.
RULES = {
    "pattern": (
        (r"quantization\.q.*", QUANTIZATION),
        (r"replace_random\..*|misc_patterns\.randperm.*|apply_gumbel_max_trick\..*", RANDOM),
        (r"fuse_attention\._sfdp_pattern_[46]", f"{RANDOM} (dropout in training)"),
        (r"pad_mm\..*|misc_patterns\.e8m0.*", GPU),
        (any_of("joint_graph", "bmm_to_mm fix_iota_device"), GPU),
        (any_of("post_grad", "_fuse_addcdiv_to_fma prepare_softmax_pattern unfuse_bias_.*"), GPU),
        (r"post_grad\.mm_plus_mm", behind("max_autotune")),
        (r"b2b_gemm\..*", behind("b2b_gemm_pass")),
        (r"split_cat\..*", behind("pre_grad_fusion_options, post_grad_fusion_options")),
        (r"decompose_mem_bound_mm\..*", behind("post_grad_fusion_options")),
        (r"efficient_conv_bn_eval\..*", behind("efficient_conv_bn_eval_fx_passes")),
        (
            any_of("freezing_patterns", "(addmm|matmul)_fuse_pattern.* int8_woq_fusion_pattern"),
            behind("cpp.enable_concat_linear"),
        ),
    ),
    "lowering": (
        (any_of("aten", "_int_mm _scaled_(grouped_)?mm(_v2)? _weight_int4pack.*"), QUANTIZATION),
        (any_of("aten", "bernoulli_? randn? native_dropout fractional_max_pool.d"), RANDOM),
        (any_of("prims", "inductor_(lookup_seed|randint|random|seeds?)"), RANDOM),
        (any_of("prims", "device_put inductor_cvt_e8m0_rceil prepare_softmax_online"), GPU),
        (any_of("aten", "_sparse_.* _to_dense .*jagged.*"), "sparse, nested or oneDNN's tensors"),
        (any_of("aten", "_neg_view"), "complex numbers"),
        (any_of("aten", "_foobar"), "it serves PyTorch's own tests"),
        (any_of("prims", "_make_token _sink_tokens"), "operators with side effects"),
        (
            any_of(
                "aten",
                "__i?(and|or|xor)__ _unsafe_view _upsample_nearest_exact.d broadcast_tensors "
                "detach_? diagonal_copy empty_like expand_as lift new_empty special_erf square "
                "squeeze_copy true_divide upsample_nearest.d",
            ),
            DECOMPOSED,
        ),
        (
            any_of(
                "aten",
                "__i[lr]shift__ (add|div|mul|sub|relu|sigmoid|fill)_ (bitwise|logical)_.*_ "
                "scatter(_add|_reduce)?_ (as_strided|squeeze|unsqueeze)_",
            ),
            FUNCTIONALIZED,
        ),
        (
            any_of(
                "prims",
                "abs a?(cos|sin|tan)h? add atan2 bitwise_.* ceil eq erfc? exp2? expm1 fmod "
                "[gl][et] hypot lgamma log(10|1p|2)? maximum minimum neg nextafter reciprocal "
                "r?sqrt sign sub",
            ),
            TWIN,
        ),
    ),
}


def why_out_of_scope(kind: str, name: str) -> str:
    """Empty for what is in scope."""
    return next((why for names, why in RULES.get(kind, ()) if re.fullmatch(names, name)), "")
