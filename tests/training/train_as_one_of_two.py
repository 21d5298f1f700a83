import itertools
import sys
from pathlib import Path

import torch

from rxnlens.training import cluster
from rxnlens.training.loop import Settings, fit

out, batch = Path(sys.argv[1]), {"x": torch.ones(1, 1), "y": torch.full((1, 1), 2.0 + 2 * cluster.rank())}
torch.manual_seed(0)
model, _ = fit(
    "slope",
    torch.nn.Linear(1, 1, bias=False),
    lambda _: itertools.repeat(batch),
    lambda model, batch: {"error": (model(batch["x"]) - batch["y"]).square().mean()},
    Settings(out, steps=300),
    rate=0.2,
)
(out / f"slope{cluster.rank()}").write_text(str(model.weight.item()))
