"""Faults of eager PyTorch in a derivative."""

import torch
import torch.nn.functional as F
from faults import crashes, raises, wrong, wrong_in_float64

aten = torch.ops.aten


def gradient(function, x):
    leaf = x.detach().requires_grad_()
    result = function(leaf)
    return torch.autograd.grad(result, leaf, torch.ones(result.shape, dtype=result.dtype))[0]


def differences(function, x):
    """The gradient by central differences, which are exact for a linear function."""
    steps = torch.eye(x.numel(), dtype=x.dtype).view(-1, *x.shape) / 4
    slopes = [2 * (function(x + step).sum() - function(x - step).sum()) for step in steps]
    return torch.stack(slopes).view(x.shape)


def of_linear(function, x):
    return gradient(function, x), differences(function, x)


@wrong
def batch_norm_with_a_strided_weight():
    weight, ones = torch.tensor([1.0, 5, 2, 5])[::2], torch.ones(2)
    return of_linear(lambda x: F.batch_norm(x, ones, ones, weight), torch.ones(1, 2))


@wrong
def layer_norm_backward_with_a_strided_mean():
    x = torch.tensor([[1.0, 2], [3, 5]])

    def backward(mean):
        rstd, wanted = torch.ones(2, 1), [True, False, False]
        return aten.native_layer_norm_backward(x, x, [2], mean, rstd, None, None, wanted)[0]

    return backward(x[:, :1]), backward(x[:, :1].contiguous())


@raises("expected scalar type")
def layer_norm_with_only_a_wider_bias():
    x = torch.tensor([[1.0, 2]]).bfloat16()
    return gradient(lambda bias: F.layer_norm(x, (2,), bias=bias), torch.ones(2)), torch.ones(2)


@raises("view size is not compatible")
def max_unpool3d_with_permuted_indices():
    indices = torch.arange(4).view(1, 1, 2, 2).transpose(2, 3)
    x = torch.ones(1, 1, 2, 2)
    return gradient(lambda x: F.max_unpool3d(x, indices, 1), x), x


@wrong
def nearest_with_a_scale_that_keeps_the_size():
    return of_linear(lambda x: F.interpolate(x, scale_factor=1.25), torch.ones(1, 1, 2))


@wrong
def bicubic_with_a_scale_that_keeps_the_size():
    x = torch.ones(1, 1, 2, 2)
    return of_linear(lambda x: F.interpolate(x, scale_factor=1.25, mode="bicubic"), x)


@wrong
def first_operand_of_as_strided_scatter():
    return of_linear(lambda x: x.as_strided_scatter(torch.ones(1), (1,), (1,)), torch.ones(3))


@wrong
def scattered_maximum_beside_an_equal_element_that_is_left_out():
    def largest(x):
        return torch.ones(1).scatter_reduce(0, torch.tensor([0]), x, "amax", include_self=False)

    return of_linear(largest, torch.ones(1))


@wrong
def power_of_false_at_zero():
    return of_linear(lambda x: x**False, torch.zeros(1))


@wrong
def block_diag_after_an_empty_vector():
    weights = torch.arange(6.0).view(3, 2)
    return of_linear(lambda x: torch.block_diag(torch.ones(0), x) * weights, torch.ones(2, 2))


@wrong
def cosine_similarity_below_eps():
    other = torch.tensor([2.0])
    return of_linear(lambda x: F.cosine_similarity(x, other, dim=0, eps=1), torch.tensor([0.5]))


@wrong
def addcmul_with_a_uint8_factor():
    factor = torch.tensor([3], dtype=torch.uint8)
    return of_linear(lambda x: torch.addcmul(torch.ones(1), factor, x, value=-1), torch.ones(1))


@wrong_in_float64
def hardsigmoid_in_float64():
    x = torch.ones(1, dtype=torch.float64)
    return gradient(F.hardsigmoid, x), x / 6


@wrong_in_float64
def celu_in_float64():
    x = -torch.ones(1, dtype=torch.float64)
    return gradient(lambda x: F.celu(x, 0.3), x), (x / 0.3).exp()


@crashes
def pdist_without_rows():
    x = torch.ones(0, 2)
    return gradient(F.pdist, x), x


@raises("invalid gradient")
def pixel_shuffle_of_an_empty_tensor():
    x = torch.ones(0, 1, 2)
    return gradient(lambda x: torch.pixel_shuffle(x, 3), x), x


@raises("must be positive")
def channel_shuffle_without_channels():
    x = torch.ones(1, 0, 2)
    return gradient(lambda x: torch.channel_shuffle(x, 1), x), x


@raises("out of range")
def value_of_index_fill_at_a_negative_index():
    return of_linear(lambda x: torch.zeros(3).index_fill(0, torch.tensor([-1]), x), torch.ones(()))


@raises("INTERNAL ASSERT FAILED")
def value_of_index_put_under_a_mask_of_rank_zero():
    mask = torch.tensor(True)
    return of_linear(lambda x: torch.ones(2, 2).index_put((mask,), x), torch.ones(()))
