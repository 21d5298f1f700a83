"""Files as people bring them give the same ink as a clean PNG, and bad ones are refused with their cause."""

import numpy as np
import pymupdf
import pytest
from PIL import Image, ImageDraw, ImageOps

from rxnlens.engine.errors import InputError, LockedError
from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import to_ink
from rxnlens.engine.pages import source as sources
from rxnlens.engine.pages.source import find_inputs, open_source


def drawing(paper="white", stroke="black", mode="RGB"):
    picture = Image.new(mode, (120, 80), paper)
    ImageDraw.Draw(picture).line([(10, 60), (40, 20), (70, 60), (110, 30)], stroke, 3)
    return picture


def highlighted():
    picture = drawing()
    ImageDraw.Draw(picture).rectangle((20, 10, 80, 70), "yellow")
    picture.paste("black", mask=ImageOps.invert(drawing().convert("L")))
    return picture


def ink_of(path, page=1):
    with open_source(path) as source:
        return to_ink(source.render(page, 1))


STROKES = np.asarray(drawing().convert("L")) == 0
VARIANTS = {
    "transparent.png": lambda: drawing((0, 0, 0, 0), "black", "RGBA"),
    "white-on-nothing.png": lambda: drawing((0, 0, 0, 0), "white", "RGBA"),
    "dark.png": lambda: drawing((30, 30, 36), (220, 220, 220)),
    "tinted.bmp": lambda: drawing((235, 220, 180), (40, 30, 30)),
    "red.webp": lambda: drawing(stroke="red"),
    "highlighted.png": highlighted,
    "deep.png": lambda: Image.fromarray(np.asarray(drawing().convert("L")).astype(np.uint16) * 257),
    "palette.gif": lambda: drawing().convert("P"),
    "one-bit.tif": lambda: drawing().convert("1"),
    "cmyk.jpg": lambda: drawing().convert("CMYK"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_any_colours_give_the_same_strokes(tmp_path, name):
    VARIANTS[name]().save(tmp_path / name, quality=95, lossless=True)
    assert np.array_equal(ink_of(tmp_path / name) > 128, STROKES)


def test_a_yellow_stroke_stays_visible_beside_black():
    picture = drawing()
    ImageDraw.Draw(picture).line([(10, 74), (110, 74)], (204, 204, 0), 3)
    assert to_ink(picture)[74, 50] > 150


def test_a_file_is_known_by_its_content(tmp_path):
    drawing().save(tmp_path / "schéma 1.PDF", format="PNG")
    assert np.array_equal(ink_of(tmp_path / "schéma 1.PDF") > 128, STROKES)


def test_a_photo_is_turned_as_its_exif_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    drawing().rotate(90, expand=True).save(tmp_path / "a.png", exif=exif)
    assert np.array_equal(ink_of(tmp_path / "a.png") > 128, STROKES)


def test_each_frame_of_a_tiff_is_a_page(tmp_path):
    Image.new("RGB", (50, 50), "white").save(tmp_path / "a.tif", save_all=True, append_images=[drawing()])
    with open_source(tmp_path / "a.tif") as source:
        assert [source.page_size(page) for page in range(1, source.page_count + 1)] == [(50, 50), (120, 80)]
    assert np.array_equal(ink_of(tmp_path / "a.tif", 2) > 128, STROKES)


def test_a_box_past_the_edge_is_padded_with_paper(tmp_path):
    drawing().save(tmp_path / "a.png")
    with open_source(tmp_path / "a.png") as source:
        ink = to_ink(source.render(1, 1, Box(-10, -10, 130, 90)))
    assert np.array_equal(ink > 128, np.pad(STROKES, 10))


def pdf(rotation=0, size=(300, 200), **options):
    document = pymupdf.open()
    page = document.new_page(width=size[0], height=size[1])
    page.insert_text((20, 40), "A short route to ketones", fontsize=18)
    page.insert_text((20, 70), "DOI: 10.1234/abc.56.", fontsize=9)
    page.set_rotation(rotation)
    return document.tobytes(**options)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_text_lies_where_it_is_drawn_on_a_rotated_page(tmp_path, rotation):
    (tmp_path / "a.pdf").write_bytes(pdf(rotation))
    with open_source(tmp_path / "a.pdf") as source:
        assert (source.title, source.doi) == ("A short route to ketones", "10.1234/abc.56")
        inked = [(to_ink(source.render(1, 2, line.box)) > 128).sum() for line in source.content(1).lines]
        assert sum(inked) == pytest.approx((to_ink(source.render(1, 2)) > 128).sum(), rel=0.1)


def test_a_password_is_asked_for_only_where_reading_needs_it(tmp_path):
    (tmp_path / "owner.pdf").write_bytes(pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="o"))
    (tmp_path / "user.pdf").write_bytes(pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="o", user_pw="u"))
    assert ink_of(tmp_path / "owner.pdf").any()
    for password, cause in ((None, "locked"), ("x", "wrong")):
        with pytest.raises(LockedError, match=cause):
            open_source(tmp_path / "user.pdf", password)
    with open_source(tmp_path / "user.pdf", "u") as source:
        assert source.doi


def test_bad_files_are_refused_with_their_cause(tmp_path, monkeypatch):
    drawing().save(tmp_path / "whole.png")
    picture = (tmp_path / "whole.png").read_bytes()
    for content, cause in (
        (b"", "empty"),
        (b"<html>Access denied</html>", "not a PDF"),
        (picture[: len(picture) // 2], "cut off"),
        (pdf()[:-300], "cut off"),
        (pdf(size=(14400, 200)), "inches"),
    ):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(InputError, match=f"bad: .*{cause}"):
            ink_of(tmp_path / "bad")
    with pytest.raises(InputError, match="no such file"):
        open_source(tmp_path / "missing.pdf")
    monkeypatch.setattr(sources, "MOST_PIXELS", 1000)
    with pytest.raises(InputError, match="pixels"):
        open_source(tmp_path / "whole.png")


def test_folders_give_their_pictures_in_natural_order(tmp_path):
    (tmp_path / ".cache").mkdir()
    for name in ("p10.png", "p2.PDF", "notes.txt", "._p2.PDF", ".cache/p1.png"):
        (tmp_path / name).touch()
    assert [path.name for path in find_inputs([tmp_path, tmp_path / "p10.png"])] == ["p2.PDF", "p10.png"]
