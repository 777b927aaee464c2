"""Fails an internal assertion in torch 2.14.1, although `x[mask] = x + 1` works."""

import torch

x, mask = torch.zeros(2), torch.tensor(True)
x.index_put((mask,), x + 1)
