"""The encoders of each preset. Each gives features at a quarter of the picture's size."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import nn

from rxnlens.engine.errors import RxnlensError
from rxnlens.training.layers import Residual, convolution


class UNet(nn.Module):
    def __init__(self, fine: int, middle: int, coarse: int, depth: int) -> None:
        super().__init__()
        self.channels = fine
        self.fine = nn.Sequential(convolution(1, fine, 4, size=8), convolution(fine, fine))
        self.middle = nn.Sequential(convolution(fine, middle, 2), Residual(middle))
        self.coarse = nn.Sequential(convolution(middle, coarse, 2), *(Residual(coarse) for _ in range(depth)))
        self.to_middle = nn.Sequential(nn.Conv2d(coarse, middle, 1), nn.Upsample(scale_factor=2))
        self.middle_up = Residual(middle)
        self.to_fine = nn.Sequential(nn.Conv2d(middle, fine, 1), nn.Upsample(scale_factor=2))
        self.fine_up = Residual(fine)

    def forward(self, ink: torch.Tensor) -> torch.Tensor:
        fine = self.fine(ink)
        middle = self.middle(fine)
        middle = self.middle_up(middle + self.to_middle(self.coarse(middle)))
        return self.fine_up(fine + self.to_fine(middle))


class Swin(nn.Module):
    """torchvision's Swin transformer, with its four stages summed back up to the finest."""

    def __init__(self, width: int, depths: list[int], heads: list[int]) -> None:
        from torchvision.models import SwinTransformer

        super().__init__()
        self.channels = width
        self.stages = SwinTransformer([4, 4], width, depths, heads, window_size=[7, 7]).features
        self.stages[0][0] = nn.Conv2d(1, width, 4, 4)
        self.laterals = nn.ModuleList(nn.Conv2d(width * 2**level, width, 1) for level in range(len(depths)))
        self.smooth = Residual(width)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        levels = []
        for level, lateral in enumerate(self.laterals):
            x = self.stages[2 * level + 1](self.stages[2 * level](x))
            levels.append(lateral(x.permute(0, 3, 1, 2)))
        merged = levels.pop()
        for finer in reversed(levels):
            merged = finer + nn.functional.interpolate(merged, finer.shape[2:])
        return self.smooth(merged)


@dataclass(frozen=True)
class Preset:
    global_encoder: Callable[[], UNet | Swin]
    local_encoder: Callable[[], UNet | Swin]
    rate: float = 2e-3
    batch: int = 20
    second_stage: float = 0.1  # the second look's share of the training


def _swin_b() -> Swin:
    return Swin(128, [2, 2, 18, 2], [4, 8, 16, 32])


def _swin_tiny() -> Swin:
    return Swin(8, [2, 2], [1, 2])


PRESETS = {
    "default": Preset(lambda: UNet(64, 96, 144, 2), lambda: UNet(40, 64, 64, 0)),
    "large": Preset(lambda: UNet(128, 192, 256, 4), lambda: UNet(64, 96, 144, 2), rate=1.5e-3, batch=96),
    "paper": Preset(_swin_b, _swin_b, rate=4e-4, batch=128, second_stage=0.25),
    "paper-tiny": Preset(_swin_tiny, _swin_tiny, rate=4e-4, batch=2, second_stage=0.25),
}


def preset(name: str) -> Preset:
    if name not in PRESETS:
        raise RxnlensError(f"the structure network has no preset {name!r}: choose from {', '.join(PRESETS)}")
    return PRESETS[name]
