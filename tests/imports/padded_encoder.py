"""Library modules, a keyword argument, a buffer that is written, and two sizes."""

import torch
from torch import nn


class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.table = nn.Embedding(11, 8)
        self.layer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)
        self.register_buffer("seen", torch.zeros((), dtype=torch.int64))

    def forward(self, tokens, *, padding):
        self.seen += len(tokens)
        hidden = self.layer(self.table(tokens), src_key_padding_mask=padding)
        return {"pooled": hidden.sum(1) * (0.5 * tokens.size(1)), "lengths": (~padding).sum(1)}


compiled = torch.compile(Encoder().eval())
with torch.no_grad():
    for rows in ([[3, 1, 0], [4, 9, 2]], [[7, 7, 5, 0], [1, 0, 0, 0], [2, 6, 8, 10]]):
        tokens = torch.tensor(rows)
        compiled(tokens, padding=tokens == 0)
raise AssertionError("as the script of a bug report ends")
