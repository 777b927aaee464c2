"""Faults of eager PyTorch in an operator's own result."""

import math

import torch
import torch.nn.functional as F
from faults import raises, wrong

aten = torch.ops.aten


@wrong
def median_of_an_expanded_axis():
    x = torch.tensor([5.0, 1, 2, 3])[:1].expand(3)
    return x.median(0).values, torch.tensor(5.0)


@raises("view size is not compatible")
def isin_with_transposed_test_elements():
    x = torch.arange(4.0).view(2, 2)
    return torch.isin(x, x.t()), torch.ones(2, 2, dtype=torch.bool)


@raises("view size is not compatible")
def kron_of_a_transposed_matrix():
    return torch.ones(2, 2).t().kron(torch.ones(2)), torch.ones(2, 4)


@raises("The expanded size of the tensor")
def linear_with_a_column_for_a_bias():
    x, weight, bias = torch.ones(2, 2, 2), torch.ones(1, 2), torch.ones(2, 1)
    return F.linear(x, weight, bias), x @ weight.t() + bias


@raises("Unsupported memory format")
def max_pool3d_without_a_batch():
    x = torch.ones(1, 1, 2, 1).permute(0, 3, 1, 2)
    return F.max_pool3d(x, 1), x


@raises("numeric_limits")
def max_pool2d_of_bytes_with_channels_last():
    x = torch.ones(1, 16, 16, 2, dtype=torch.uint8).permute(0, 3, 1, 2)
    return F.max_pool2d(x, 1), x


@raises("out of bounds")
def fill_diagonal_of_a_tall_transposed_matrix():
    x = torch.zeros(2, 16).t()[:8]
    return x.fill_diagonal_(1, wrap=True), torch.zeros(8, 2).fill_diagonal_(1, wrap=True)


@wrong
def embedding_bag_with_strided_indices():
    weight, offsets = torch.arange(8.0).view(4, 2), torch.tensor([0])
    indices = torch.arange(4)[::2]
    return aten._embedding_bag(weight, indices, offsets)[0], weight[indices].sum(0, True)


@wrong
def select_scatter_of_overlapping_windows():
    windows = torch.ones(3).unfold(0, 2, 1)
    return windows.select_scatter(torch.zeros(2), 0, 0), torch.tensor([[0.0, 0], [1, 1]])


@wrong
def addmv_of_an_empty_matrix():
    return torch.ones(()).addmv(torch.ones(1, 0), torch.ones(0)), torch.ones(1)


@wrong
def convolution_without_input_channels():
    return F.conv1d(torch.ones(1, 0, 2), torch.ones(3, 0, 1)), torch.zeros(1, 3, 2)


@wrong
def pixel_unshuffle_of_an_empty_tensor():
    return torch.pixel_unshuffle(torch.zeros(0, 1, 2, 2), 2), torch.zeros(0, 4, 1, 1)


@wrong
def empty_mask_of_native_dropout():
    return aten.native_dropout(torch.ones(0), 0.5, False)[1], torch.ones(0, dtype=torch.bool)


@wrong
def antialiasing_to_one_column():
    x = torch.tensor([0.0, 0, 0, 0, 8, 8, 8, 8]).view(1, 1, 4, 2)
    y = F.interpolate(x, (2, 1), mode="bilinear", antialias=True)
    return y, F.interpolate(x, (2, 2), mode="bilinear", antialias=True)[..., :1]


@raises("INTERNAL ASSERT FAILED")
def index_reduce_to_a_product_in_float16():
    x, source = torch.ones(1, 1).half(), torch.ones(2, 1).half()
    return x.index_reduce(0, torch.tensor([0, 0]), source, "prod"), x


@wrong
def attention_of_a_nan():
    query, key = torch.full((1, 1, 1, 1), math.nan), torch.ones(1, 1, 1, 1)
    return F.scaled_dot_product_attention(query, key, key), query


@wrong
def causal_attention_with_a_scale_of_zero():
    query, key = torch.ones(1, 1, 1, 1), torch.ones(1, 1, 2, 1)
    return F.scaled_dot_product_attention(query, key, key, is_causal=True, scale=0), query


@wrong
def attention_of_an_infinity_without_keys():
    query, key = torch.full((1, 1), math.inf), torch.ones(0, 1)
    return F.scaled_dot_product_attention(query, key, key), torch.zeros(1, 1)


@raises("Dimension out of range")
def attention_under_a_mask_of_rank_one():
    x = torch.ones(1, 1, 2, 1)
    return F.scaled_dot_product_attention(x, x, x, torch.tensor([True, False])), x
