"""MolYOLO: YOLOv10 for the molecules' boxes, with a dense head that says what every stroke is part of."""

import os
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional

from rxnlens.engine.boxes.vocabulary import AREAS, CELL, CHANNELS, FLOW, MARKS, SCALE, Area, Mark

# Left alone, ultralytics probes the network when imported, reports usage, and installs what it misses.
os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
os.environ.setdefault("YOLO_CONFIG_DIR", tempfile.gettempdir())

from ultralytics.nn.modules import Conv
from ultralytics.nn.tasks import DetectionModel, yaml_model_load
from ultralytics.utils import patches
from ultralytics.utils.loss import E2ELoss

# It also replaces Pillow's `open` by one that looks for a HEIF plugin when a file fails, which hides the real cause.
Image.open = patches._image_open

# YOLOv10-N cut down for line art. No molecule is small enough to need boxes at stride 8, and without the attention
# block a whole page gives the same answer as the crops that the network was trained on.
SLIM = {
    "backbone": [
        [-1, 1, "Conv", [16, 3, 2]],
        [-1, 1, "Conv", [32, 3, 2]],
        [-1, 1, "Conv", [32, 3, 1]],
        [-1, 1, "Conv", [64, 3, 2]],
        [-1, 1, "C2f", [64, True]],
        [-1, 1, "Conv", [96, 3, 2]],
        [-1, 2, "C2f", [96, True]],
        [-1, 1, "Conv", [128, 3, 2]],
        [-1, 1, "C2f", [128, True]],
        [-1, 1, "SPPF", [128, 5]],
    ],
    "head": [
        [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
        [[-1, 6], 1, "Concat", [1]],
        [-1, 1, "C2f", [96]],
        [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
        [[-1, 4], 1, "Concat", [1]],
        [-1, 1, "C2f", [64]],
        [-1, 1, "Conv", [64, 3, 2]],
        [[-1, 12], 1, "Concat", [1]],
        [-1, 1, "C2f", [96]],
        [-1, 1, "SCDown", [96, 3, 2]],
        [[-1, 9], 1, "Concat", [1]],
        [-1, 1, "C2f", [128, True]],
        [[18, 21], 1, "v10Detect", ["nc"]],
    ],
}
_FINE_LAYER = 2  # the last one at stride 4, in every size of YOLOv10
_DENSE_WIDTH = 32
# Rare marks and small areas would be drowned by the common ones.
_MARK_WEIGHTS = {Mark.PLUS: 8.0, Mark.ARROW: 2.5, Mark.EQUILIBRIUM: 4.0, Mark.RETROSYNTHESIS: 4.0, Mark.CROSS: 4.0}
_AREA_WEIGHTS = {Area.SHAFT: 6.0, Area.HEAD: 24.0, Area.TAIL: 18.0}


class MolYolo(nn.Module):
    def __init__(self, architecture: str = "slim") -> None:
        """`architecture` is "slim" or one of ultralytics' sizes, such as "yolov10m"."""
        super().__init__()
        config = SLIM if architecture == "slim" else yaml_model_load(Path(f"{architecture}.yaml"))
        self.yolo = DetectionModel(config | {"nc": 1}, ch=1, verbose=False)
        self.yolo.args = SimpleNamespace(box=7.5, cls=1.0, dfl=1.5)
        self._context_layer = len(config["backbone"]) + 5  # stride 8, on the way up
        with torch.no_grad():
            features = self.eval()._features(torch.zeros(1, 1, 64, 64))
        self.context = Conv(features[self._context_layer].shape[1], _DENSE_WIDTH)
        self.fine = Conv(features[_FINE_LAYER].shape[1], _DENSE_WIDTH)
        self.dense = nn.Sequential(
            Conv(_DENSE_WIDTH, _DENSE_WIDTH * 3 // 2, 3),
            nn.Conv2d(_DENSE_WIDTH * 3 // 2, CHANNELS * (4 // CELL) ** 2, 1),
            nn.PixelShuffle(4 // CELL),
        )
        nn.init.zeros_(self.dense[1].bias).data.view(CHANNELS, -1)[AREAS] = -4
        self.train()

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        """From (n, 1, h, w) ink in 0..1: the dense maps, and `x0 y0 x1 y1 score` from each of YOLOv10's two heads."""
        maps, levels = self._maps_and_levels(ink)
        head = self.yolo.model[-1]
        centres = torch.cat([_centres(level, float(stride)) for level, stride in zip(levels, head.stride, strict=True)])
        found = []
        for branch in (head.one2many, head.one2one):
            raw = head.forward_head(levels, **branch)
            bins = raw["boxes"].unflatten(1, (4, head.reg_max)).softmax(2)
            reach = (bins * torch.arange(head.reg_max, device=ink.device)[:, None]).sum(2) * centres[:, 2]
            middle = centres[:, :2].T
            found.append(torch.cat((middle - reach[:, :2], middle + reach[:, 2:], raw["scores"].sigmoid()), 1))
        return maps, torch.stack(found, 1)

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        maps, levels = self._maps_and_levels(batch["ink"])
        predictions = _as_float(self.yolo.model[-1](levels))
        with torch.autocast(maps.device.type, enabled=False):
            box_loss = E2ELoss(self.yolo)(predictions, batch)[0].sum() / len(maps)
            return {"boxes": 0.25 * box_loss, **_dense_losses(maps, batch)}

    def _features(self, ink: Tensor) -> list[Tensor]:
        outputs = [ink]
        for layer in self.yolo.model[:-1]:
            sources = [layer.f] if isinstance(layer.f, int) else layer.f
            inputs = [outputs[source if source < 0 else source + 1] for source in sources]
            outputs.append(layer(inputs if len(inputs) > 1 else inputs[0]))
        return outputs[1:]

    def _maps_and_levels(self, ink: Tensor) -> tuple[Tensor, list[Tensor]]:
        features = self._features(ink)
        context = functional.interpolate(self.context(features[self._context_layer]), scale_factor=2.0)
        maps = self.dense(self.fine(features[_FINE_LAYER]) + context)
        return maps, [features[layer] for layer in self.yolo.model[-1].f]


def _dense_losses(maps: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    cells = maps.permute(0, 2, 3, 1)
    has_ink = batch["marks"] >= 0
    inked, marks = cells[has_ink].float(), batch["marks"][has_ink].long()
    weights = inked.new_tensor([_MARK_WEIGHTS.get(mark, 1.0) for mark in Mark])
    areas = functional.binary_cross_entropy_with_logits(
        maps[:, AREAS].float(), batch["areas"].float(), reduction="none"
    )
    areas = areas * has_ink.any((1, 2))[:, None, None, None]  # a picture with no marked cell says nothing of areas
    angles = batch["flow"][has_ink]
    directed = angles.abs() < 7
    flow = (inked[:, FLOW] - torch.stack((angles.cos(), angles.sin()), 1)).square().sum(1)
    scale = batch["scale"][:, None, None].expand_as(has_ink)[has_ink]
    in_molecule = marks == Mark.MOLECULE
    return {
        "marks": 3 * _mean(functional.cross_entropy(inked[:, MARKS], marks, reduction="none"), weights[marks]),
        "areas": 6 * areas.mean((0, 2, 3)) @ inked.new_tensor([_AREA_WEIGHTS.get(area, 1.0) for area in Area]),
        "flow": 1.5 * _mean(flow, directed * torch.where(marks >= Mark.ARROW, 14.0, 1 - 0.7 * in_molecule)),
        "scale": _mean((inked[:, SCALE] - scale).abs(), in_molecule),
    }


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)


def _centres(level: Tensor, stride: float) -> Tensor:
    """`x y stride` of each cell."""
    rows, columns = (torch.arange(size, device=level.device) + 0.5 for size in level.shape[2:])
    y, x = torch.meshgrid(rows, columns, indexing="ij")
    return torch.stack((x, y, torch.ones_like(x)), -1).flatten(0, 1) * stride


def _as_float(tree: Any) -> Any:
    """bfloat16 is too coarse for box coordinates."""
    if isinstance(tree, dict):
        return {key: _as_float(value) for key, value in tree.items()}
    return [_as_float(value) for value in tree] if isinstance(tree, list) else tree.float()
