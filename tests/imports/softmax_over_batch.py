"""A transformer block whose attention takes its softmax over the wrong axis.

Inductor's attention pattern takes it for the last axis: pytorch/pytorch#196468.
"""

import math

import torch
import torch.nn.functional as F
from torch import nn


class Block(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, x):
        b, t, c = x.shape
        parts = self.qkv(self.norm1(x)).chunk(3, dim=-1)
        q, k, v = (each.view(b, t, self.heads, -1).transpose(1, 2) for each in parts)
        scores = q @ k.transpose(-2, -1) / math.sqrt(c // self.heads)
        mixed = scores.softmax(dim=0) @ v
        x = x + self.out(mixed.transpose(1, 2).reshape(b, t, c))
        return x + self.down(F.gelu(self.up(self.norm2(x))))


torch.manual_seed(0)
block, x = Block(64, 4).eval(), torch.randn(3, 10, 64)
with torch.no_grad():
    torch.testing.assert_close(torch.compile(block)(x), block(x))
