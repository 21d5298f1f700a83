"""Labelled schemes in RxnScribe's JSON."""

import math
from pathlib import Path

import msgspec

from rxnlens.engine.document import Figure, Item, Kind, Reaction, Role, Structure
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.training.datasets.tables import molecule_in, read_text

CATEGORIES = {Kind.MOLECULE: 1, Kind.TEXT: 2, Kind.IDENTIFIER: 3}  # any other is read as text
_KINDS = {category: kind for kind, category in CATEGORIES.items()}
_LEEWAY = 1.1  # for a box drawn a little past the picture's edge


class _Box(msgspec.Struct):
    bbox: tuple[float, float, float, float]
    category_id: int
    id: int | str | None = None
    text: str | None = None
    smiles: str | None = None


class _Reaction(msgspec.Struct):
    reactants: tuple[int, ...]
    products: tuple[int, ...]
    conditions: tuple[int, ...] = ()


class _Image(msgspec.Struct):
    bboxes: list[_Box]
    file_name: str = ""
    reactions: list[_Reaction] | None = None
    width: float | None = None
    height: float | None = None


class _File(msgspec.Struct):
    images: list[msgspec.Raw]


def read_schemes(path: Path, *, needs_reactions: bool = True) -> list[tuple[str, Figure]]:
    """Each picture's file name, with its figure. An item's id is its place in the list of boxes, from 0."""
    try:
        images = msgspec.json.decode(read_text(path), type=_File).images
    except msgspec.DecodeError as error:
        raise InputError(str(path), f"is not JSON with a list of `images`: {error}") from error
    schemes = []
    for number, raw in enumerate(images, 1):
        try:
            image = msgspec.json.decode(raw, type=_Image, strict=False)
            if needs_reactions and image.reactions is None:
                raise ValueError("has no `reactions`; write [] if it shows none")
            schemes.append((image.file_name, _figure(image)))
        except (msgspec.DecodeError, ValueError) as error:
            raise InputError(str(path), f"image {number}: {error}") from error
    return schemes


def _figure(image: _Image) -> Figure:
    items = tuple(_item(place, box, image) for place, box in enumerate(image.bboxes))
    reactions = tuple(
        Reaction(number, each.reactants, each.conditions, each.products)
        for number, each in enumerate(image.reactions or (), 1)
    )
    named = {place for reaction in reactions for role in Role for place in reaction.ids(role)}
    ids = [box.id for box in image.bboxes]
    if beyond := named - set(range(len(items))):
        raise ValueError(f"a reaction names box {min(beyond)}, but there are {len(items)}, counted from 0")
    if named <= set(ids) and any(ids[place] != place for place in named):
        raise ValueError("a reaction's numbers could be the boxes' ids or their places from 0; make the two equal")
    return Figure(1, Box(0, 0, image.width or 0, image.height or 0), items, reactions)


def _item(place: int, entry: _Box, image: _Image) -> Item:
    x, y, width, height = entry.bbox
    kind, box = _KINDS.get(entry.category_id, Kind.TEXT), Box(x, y, x + width, y + height)
    # Only molecules are checked, since a few boxes of text in RxnScribe's own labels have a negative height.
    if kind is Kind.MOLECULE:
        if not (width > 0 and height > 0):
            raise ValueError(f"box {place} has no width or no height")
        if box.x1 > _LEEWAY * (image.width or math.inf) or box.y1 > _LEEWAY * (image.height or math.inf):
            raise ValueError(f"box {place} leaves the picture; a `bbox` is [x, y, width, height]")
        if entry.smiles and not molecule_in(entry.smiles):
            raise ValueError(f"box {place}: {entry.smiles[:60]!r} is not a SMILES")
    return Item(place, kind, box, entry.text or "", Structure(entry.smiles or ""))
