"""Building blocks that the networks share."""

import torch
from torch import nn


def convolution(inputs: int, outputs: int, stride: int | tuple[int, int] = 1, size: int = 3) -> nn.Sequential:
    padding = 1 if size == 3 else (size - stride) // 2  # type: ignore[operator]
    layer = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, channels: int, size: tuple[int, int] = (3, 3)) -> None:
        super().__init__()
        padding = (size[0] // 2, size[1] // 2)
        self.body = nn.Sequential(
            nn.Conv2d(channels, channels, size, 1, padding, bias=False),
            nn.BatchNorm2d(channels),
            nn.ReLU(inplace=True),
            nn.Conv2d(channels, channels, size, 1, padding, bias=False),
            nn.BatchNorm2d(channels),
        )
        nn.init.constant_(self.body[-1].weight, 0.3)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return (x + self.body(x)).relu_()
