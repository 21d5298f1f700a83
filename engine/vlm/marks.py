"""The picture that the model sees: the figure upright, and for BIVP a numbered box around each molecule."""

import math
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFont

from rxnlens.engine.document import Figure, Kind
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.frame import Frame
from rxnlens.engine.pages.source import Source

MOST_PIXELS = 2_000_000  # some 2,500 of Qwen's picture tokens
_PDF_SCALE = 300 / 72


@dataclass(frozen=True)
class View:
    picture: Image.Image
    molecules: dict[int, Box]  # by item id, in the picture's pixels; the first has the number 1


def fitting_scale(source: Source, box: Box, most_pixels: int) -> float:
    return min(_PDF_SCALE if source.in_points else 1, math.sqrt(most_pixels / max(box.area, 1)))


def view_of(source: Source, figure: Figure, most_pixels: int = MOST_PIXELS) -> View:
    box = Box.around([figure.box, *(item.box for item in figure.items)])
    scale = fitting_scale(source, box, most_pixels)
    picture = source.render(figure.page, scale, box).rotate(-90 * figure.turns, expand=True)
    upright = Frame(Box(0, 0, 0, 0), 1 / scale, -figure.turns % 4)
    x, y, *_ = upright.placed(box)
    molecules = [item for item in figure.items if item.kind is Kind.MOLECULE]
    return View(picture, _in_order({item.id: upright.placed(item.box).mapped(origin=(-x, -y)) for item in molecules}))


def _in_order(boxes: dict[int, Box]) -> dict[int, Box]:
    """The public checkpoint's rows, not ours: a box joins one if its top is above the middle of the row's first box."""
    places, first = {}, None
    for item_id, box in sorted(boxes.items(), key=lambda pair: (pair[1].y0, pair[1].x0)):
        first = first if first and box.y0 <= first.centre[1] else box
        places[item_id] = first.y0, box.x0
    return dict(sorted(boxes.items(), key=lambda pair: places[pair[0]]))


def marked(view: View) -> Image.Image:
    """As the public RxnCaption-VL was trained to see it: blue boxes, and white numbers on black inside their corner."""
    picture = view.picture.copy()
    draw = ImageDraw.Draw(picture)
    smallest = min((min(box.width, box.height) for box in view.molecules.values()), default=0)
    font = ImageFont.load_default(24 if smallest < 50 else 36 if smallest < 100 else 48)
    for box in view.molecules.values():
        draw.rectangle(box, outline="blue", width=4)
    for number, box in enumerate(view.molecules.values(), 1):  # last, so that no line crosses a number
        corner = box.x0 + 2, box.y0 + 2
        _, _, right, bottom = draw.textbbox(corner, str(number), font)
        draw.rectangle((box.x0, box.y0, right + 2, bottom + 6), "black")
        draw.text(corner, str(number), "white", font)
    return picture
