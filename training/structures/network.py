"""DoubleCheck's global reader: a dense encoder that finds atoms, and heads that name them and their bonds."""

import torch
from torch import nn

from rxnlens.engine.structures.pairs import ALONG, GEOMETRY_SIZE
from rxnlens.engine.structures.vocabulary import ATOM_CLASSES, BOND_CLASSES, CHARGES, REVERSED
from rxnlens.training.structures.encoders import Swin, UNet

ATOM_OUTPUTS = (len(ATOM_CLASSES), len(CHARGES), 4)
HIDDEN = 160
TAPS = ("atom_cells", "atom_weights", "pair_cells", "pair_weights", "geometry")  # what the heads take of a batch


class AtomFinder(nn.Module):
    """For each cell: the logit that an atom is there, the way to it in cells, and the features."""

    def __init__(self, encoder: nn.Module, channels: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = nn.Linear(channels, 3)
        nn.init.constant_(self.head.bias[:1], -3.0)

    def forward(self, ink: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        features = self.encoder(ink).permute(0, 2, 3, 1).flatten(0, 2)
        return self.head(features), features


def sampled(features: torch.Tensor, cells: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return (nn.functional.embedding(cells, features) * weights.to(features.dtype).unsqueeze(-1)).sum(-2)


class GraphNamer(nn.Module):
    """For each atom its class, its charge and its label's box; for each pair of atoms its bond."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.atom = nn.Sequential(nn.Linear(channels, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU())
        self.atom_out = nn.Linear(HIDDEN, sum(ATOM_OUTPUTS))
        self.path = nn.Linear(len(ALONG) * channels, HIDDEN)
        self.shape = nn.Sequential(nn.Linear(GEOMETRY_SIZE, 48), nn.ReLU(), nn.Linear(48, 2 * HIDDEN))
        self.bond = nn.Sequential(nn.Linear(HIDDEN, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, len(BOND_CLASSES)))

    def _one_way(self, along: torch.Tensor, geometry: torch.Tensor) -> torch.Tensor:
        # The pair's direction picks out which of the strokes in the features matter.
        gain, bias = self.shape(geometry).split(HIDDEN, -1)
        return self.bond((self.path(along.flatten(1)) * (1 + gain) + bias).relu())

    def forward(
        self,
        features: torch.Tensor,
        atom_cells: torch.Tensor,
        atom_weights: torch.Tensor,
        pair_cells: torch.Tensor,
        pair_weights: torch.Tensor,
        geometry: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        atoms = self.atom(sampled(features, atom_cells, atom_weights))
        along = sampled(features, pair_cells, pair_weights)
        turned = torch.cat((-geometry[:, :2], geometry[:, 2:]), 1)
        bonds = self._one_way(along, geometry) + self._one_way(along.flip(1), turned)[:, REVERSED]
        return self.atom_out(atoms), bonds / 2, atoms


class GlobalReader(nn.Module):
    def __init__(self, encoder: UNet | Swin) -> None:
        super().__init__()
        self.finder = AtomFinder(encoder, encoder.channels)
        self.namer = GraphNamer(encoder.channels)
