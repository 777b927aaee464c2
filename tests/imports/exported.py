"""An export with a named size, which is saved, packaged and called with another size."""

import torch


class Scorer(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.dense = torch.nn.Linear(3, 2)

    def forward(self, batch):
        rows = batch["rows"]
        return self.dense(rows[batch["keep"]]).softmax(-1) * rows.shape[0] ** -0.5


def example(count):
    return {"rows": torch.randn(count, 3), "keep": torch.arange(count) != 1}


size = torch.export.Dim("count")
dims = {"batch": {"rows": {0: size}, "keep": {0: size}}}
exported = torch.export.export(Scorer(), (example(4),), dynamic_shapes=dims)
torch.export.save(exported, "scorer.pt2")
package = torch._inductor.aoti_compile_and_package(exported)
torch._inductor.aoti_load_package(package)(example(6))
