"""A cache, a float times a size, `**`, autocast for a GPU, and a new size after a warm-up."""

import torch


class Cached(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.scale, self.weight = 0.5, torch.eye(2)

    def forward(self, x):
        self.latest = x.cos()
        with torch.autocast("cuda"):
            return x * (self.scale * x.shape[0]), x.round() ** 2 @ self.weight


compiled, warm = torch.compile(Cached()), torch.randn(3, 2)
for x in [warm] * 40 + [torch.randn(5, 2)]:
    compiled(x)
