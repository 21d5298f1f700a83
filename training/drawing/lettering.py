"""Fonts, and lines of text with the place of every glyph. Markup: `_{..}` is a subscript, `^{..}` a superscript."""

import io
import random
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pymupdf
from PIL import Image, ImageDraw, ImageFont

from rxnlens.engine.geometry import Box

FONT_FOLDERS = ("/usr/share/fonts", "~/.local/share/fonts", "/Library/Fonts", "C:/Windows/Fonts")
SCRIPT = re.compile(r"([_^])\{([^}]*)\}")


class Family(NamedTuple):
    regular: str
    bold: str
    italic: str


# How often each family is drawn. The short names are built into PyMuPDF; the files are used where they are installed.
FAMILIES = {
    Family("helv", "hebo", "heit"): 16,
    Family("tiro", "tibo", "tiit"): 9,
    Family("cour", "cobo", "coit"): 1,
    Family("LiberationSans-Regular", "LiberationSans-Bold", "LiberationSans-Italic"): 16,
    Family("LiberationSerif-Regular", "LiberationSerif-Bold", "LiberationSerif-Italic"): 9,
    Family("LiberationSansNarrow-Regular", "LiberationSansNarrow-Bold", "LiberationSansNarrow-Italic"): 1,
    Family("LiberationMono-Regular", "LiberationMono-Bold", "LiberationMono-Italic"): 1,
    Family("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique"): 2,
    Family("DejaVuSerif", "DejaVuSerif-Bold", "DejaVuSerif-Italic"): 1,
    Family("Carlito-Regular", "Carlito-Bold", "Carlito-Italic"): 3,
    Family("Caladea-Regular", "Caladea-Bold", "Caladea-Italic"): 1,
    Family("OpenSans-Regular", "OpenSans-Bold", "OpenSans-Italic"): 2,
    Family("Roboto-Regular", "Roboto-Bold", "Roboto-Italic"): 1,
    Family("C059-Roman", "C059-Bold", "C059-Italic"): 2,
    Family("P052-Roman", "P052-Bold", "P052-Italic"): 2,
    Family("cmunrm", "cmunbx", "cmunti"): 1,
    Family("ipag", "ipagp", "ipag"): 2,
    Family("ipam", "ipamp", "ipam"): 2,
}
BUILT_IN = pymupdf.Base14_fontdict
FALLBACKS = ("helv", "symb", "cjk")


@cache
def _installed() -> dict[str, Path]:
    return {path.stem: path for folder in FONT_FOLDERS for path in Path(folder).expanduser().rglob("*.[ot]tf")}


@cache
def _families() -> dict[Family, int]:
    return {
        family: weight
        for family, weight in FAMILIES.items()
        if all(face in BUILT_IN or face in _installed() for face in family)
    }


def random_family(rng: random.Random) -> Family:
    return rng.choices(list(_families()), list(_families().values()))[0]


@cache
def _font_file(face: str) -> pymupdf.Font:
    return pymupdf.Font(fontfile=str(_installed()[face])) if face in _installed() else pymupdf.Font(face)


@lru_cache(maxsize=400)
def _font(face: str, size: int) -> ImageFont.FreeTypeFont:
    source = _installed().get(face) or io.BytesIO(_font_file(face).buffer)
    return ImageFont.truetype(source, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=200_000)
def _glyph(face: str, size: int, char: str, width: float) -> tuple[np.ndarray, int, int, float]:
    """Its ink, the ink's offset from the pen on the baseline, and the pen's advance."""
    font = _font(next((f for f in (face, *FALLBACKS) if _font_file(f).has_glyph(ord(char))), face), size)
    image = Image.new("L", (3 * size, 3 * size))
    ImageDraw.Draw(image).text((size, 2 * size), char, 255, font, anchor="ls")
    image, pen = image.resize((round(3 * size * width), 3 * size), Image.Resampling.BILINEAR), round(size * width)
    box = image.getbbox() or (pen, 2 * size, pen, 2 * size)
    return np.asarray(image.crop(box)), box[0] - pen, box[1] - 2 * size, font.getlength(char) * width


class Glyph(NamedTuple):
    char: str
    script: str  # "", "_" or "^"
    box: Box
    ink: np.ndarray


@dataclass(frozen=True)
class Pen:
    face: str
    size: int  # pixels to the em; a capital is about 0.7 of it
    script_size: float = 0.75
    script_drop: float = 0.22
    script_rise: float = 0.35
    tracking: float = 0.0  # extra room after each glyph, in ems
    width: float = 1.0  # below 1 the letters are condensed
    spacing: float = 1.0  # of words, against the font's own
    lead_face: str = ""  # of the first word, which is often a bold compound number or an italic prefix


def random_pen(rng: random.Random, size: int, face: str) -> Pen:
    typewritten = rng.random() < 0.05
    return Pen(
        face,
        size,
        script_size=1.0 if typewritten else rng.triangular(0.52, 0.85, 0.74),
        script_drop=rng.choice((0.0, 0.3)) if typewritten else rng.uniform(0.08, 0.27),
        script_rise=rng.uniform(0.25, 0.42),
        tracking=rng.choices((0.0, rng.uniform(-0.08, 0.06), rng.triangular(0.04, 0.45, 0.08)), (6, 3, 0.8))[0],
        width=rng.choices((1.0, 0.7, 1.15), (20, 1.3, 0.6))[0],
        spacing=rng.choice((1.0, rng.uniform(0.75, 1.7))),
    )


def plain(markup: str) -> str:
    return SCRIPT.sub(r"\2", markup)


def typeset(markup: str, pen: Pen) -> list[Glyph]:
    """The inked glyphs of one line, whose baseline starts at (0, 0)."""
    glyphs, x, face = [], 0.0, pen.lead_face or pen.face
    pieces = SCRIPT.split(markup)
    scripts = ["", *(mark for script in pieces[1::3] for mark in (script, ""))]
    texts = [piece for index, piece in enumerate(pieces) if index % 3 != 1]
    for script, text in zip(scripts, texts, strict=True):
        size = max(4, round(pen.size * pen.script_size)) if script else pen.size
        y = round(pen.size * {"": 0, "_": pen.script_drop, "^": -pen.script_rise}[script])
        for char in text:
            ink, left, top, advance = _glyph(face, size, char, pen.width)
            if ink.size:
                x0, y0 = round(x) + left, y + top
                glyphs.append(Glyph(char, script, Box(x0, y0, x0 + ink.shape[1], y0 + ink.shape[0]), ink))
            x += advance * (pen.spacing if char == " " else 1) + pen.tracking * size
            face = pen.face if char in " -:," else face
    return glyphs


def extent(glyphs: list[Glyph]) -> Box:
    return Box.around(glyph.box for glyph in glyphs)


def paste(canvas: np.ndarray, ink: np.ndarray, x: float, y: float) -> None:
    """Adds `ink` with its top left corner at (x, y); what falls off the canvas is lost."""
    left, top = round(x), round(y)
    target = canvas[max(top, 0) : max(top + ink.shape[0], 0), max(left, 0) : max(left + ink.shape[1], 0)]
    if target.size:
        row, column = max(-top, 0), max(-left, 0)
        np.maximum(target, ink[row : row + target.shape[0], column : column + target.shape[1]], out=target)


def stamp(canvas: np.ndarray, glyphs: list[Glyph], x: float, y: float, darkness: float = 1.0) -> None:
    """Prints a typeset line with the start of its baseline at (x, y)."""
    left, top = round(x), round(y)
    for glyph in glyphs:
        ink = glyph.ink if darkness == 1 else (glyph.ink * darkness).astype(np.uint8)
        paste(canvas, ink, left + glyph.box.x0, top + glyph.box.y0)


def line_picture(markup: str, pen: Pen) -> np.ndarray:
    """One line of text, cropped to its ink."""
    glyphs = typeset(markup, pen)
    if not glyphs:
        return np.zeros((1, 1), np.uint8)
    box = extent(glyphs)
    canvas = np.zeros((int(box.height), int(box.width)), np.uint8)
    stamp(canvas, glyphs, -box.x0, -box.y0)
    return canvas
