"""A backward pass on a GPU, a decomposed layer, and two calls that cannot be imported."""

import contextlib

import torch

weight = torch.randn(3, 3, device="cuda", requires_grad=True)


@torch.compile(dynamic=True)
def scaled(x, factor):
    return (x @ weight).tanh() * factor


for factor in (2.0, 0.25):
    scaled(torch.randn(3, 4).cuda().t(), factor).square().sum().backward()
torch.compile(torch.nn.GRU(2, 3))(torch.randn(2, 1, 2))
with contextlib.suppress(Exception):
    torch.compile(lambda x: torch.fft.rfft(x).abs())(torch.randn(4))
