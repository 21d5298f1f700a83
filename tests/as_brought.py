"""The ways in which people bring a picture. Each starts from a clean grey one, black on white."""

import io

import numpy as np
import pymupdf
from PIL import Image, ImageChops, ImageDraw, ImageOps


def in_a_window(picture):
    screen = Image.new("RGB", (3840, 2160), (236, 236, 240))
    pen = ImageDraw.Draw(screen)
    pen.rectangle((0, 0, 3840, 110), (45, 45, 50))
    pen.text((30, 30), "File   Edit   View   Window   Help", "white", font_size=34)
    pen.rectangle((700, 200, 3100, 2160), "white", "grey")
    screen.paste(picture, (1400, 900))
    return screen


RESHAPED = {
    "half size": lambda picture: picture.reduce(2),
    "four times the size": lambda picture: picture.resize((4 * picture.width, 4 * picture.height)),
    "cropped tight": lambda picture: picture.crop(ImageOps.invert(picture).getbbox()),
    "dark mode": ImageOps.invert,
    "on its left side": lambda picture: picture.rotate(90, expand=True),
    "on its right side": lambda picture: picture.rotate(-90, expand=True),
    "skewed": lambda picture: picture.rotate(2.5, Image.Resampling.BICUBIC, expand=True, fillcolor=255),
    "a screenshot": in_a_window,
}


def encoded(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def on_nothing(picture, colour):
    strokes = Image.new("RGBA", picture.size, colour)
    strokes.putalpha(ImageOps.invert(picture))
    return strokes


def deep(picture, kind):
    return Image.fromarray((np.asarray(picture).astype(np.uint16) * 257).astype(kind))


def photo(picture, orientation, degrees):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return encoded(picture.rotate(degrees, expand=True), "JPEG", exif=exif)


def highlighted(picture):
    marker = Image.new("RGB", picture.size, "white")
    marker.paste("yellow", (0, picture.height // 4, picture.width // 2, picture.height // 2))
    return ImageChops.multiply(picture.convert("RGB"), marker)


def pdf(picture, change=None, drawn_turned=0, points=0.3, **options):
    """`change` is given the page and the picture's place on it. The default `points` to a pixel is a journal's size."""
    picture = picture.rotate(drawn_turned, expand=True)
    with pymupdf.open() as document:
        page = document.new_page(width=picture.width * points + 200, height=picture.height * points + 300)
        place = pymupdf.Rect(0, 0, *picture.size) * points + (120, 200, 120, 200)
        page.insert_image(place, stream=encoded(picture))
        if change:
            change(page, place)
        return document.tobytes(deflate=True, **options)


def turn(degrees):
    return lambda page, _: page.set_rotation(degrees)


def crop(page, place):
    """What is cropped away stays in the file, and must not be read."""
    page.insert_image(place + (0, -190, 0, -place.height - 30), xref=page.get_images()[0][0])  # noqa: RUF005
    page.set_cropbox(place + (-10, -10, 10, 10))  # noqa: RUF005


def crop_and_turn(page, place):
    crop(page, place)
    page.set_rotation(90)


def annotate(page, place):
    page.add_highlight_annot(place)
    page.add_ink_annot([[tuple(place.top_left), tuple(place.bottom_right)]])


# A file's name, and its bytes.
SAVED = {
    "transparent.png": lambda picture: encoded(on_nothing(picture, "black")),
    "white on transparent.png": lambda picture: encoded(on_nothing(picture, "white")),
    "grey and alpha.png": lambda picture: encoded(on_nothing(picture, "black").convert("LA")),
    "transparent palette.png": lambda picture: encoded(on_nothing(picture, "black").quantize(16)),
    "dark theme.png": lambda picture: encoded(ImageOps.colorize(picture, "#d4d4d4", "#1e1e2e")),
    "highlighted.png": lambda picture: encoded(highlighted(picture)),
    "16-bit.png": lambda picture: encoded(deep(picture, "<u2")),
    "16-bit big-endian.tif": lambda picture: encoded(deep(picture, ">u2"), "TIFF"),
    "palette.png": lambda picture: encoded(picture.quantize(8)),
    "1-bit fax.tif": lambda picture: encoded(
        picture.convert("1", dither=Image.Dither.NONE), "TIFF", compression="group4"
    ),
    "1-bit dithered.png": lambda picture: encoded(picture.convert("1")),
    "cmyk.jpg": lambda picture: encoded(picture.convert("CMYK"), "JPEG"),
    "cmyk.tif": lambda picture: encoded(picture.convert("CMYK"), "TIFF", compression="tiff_lzw"),
    "coarse.jpeg": lambda picture: encoded(picture.convert("RGB"), "JPEG", quality=30, progressive=True),
    "lossy.webp": lambda picture: encoded(picture, "WEBP", method=0),
    "plain.bmp": lambda picture: encoded(picture.convert("RGB"), "BMP"),
    "transparent.gif": lambda picture: encoded(picture, "GIF", transparency=255),
    "phone on its side.jpg": lambda picture: photo(picture, 6, 90),
    "phone upside down.jpg": lambda picture: photo(picture, 3, 180),
    "really a png.pdf": encoded,
    "really a pdf.png": pdf,
    "no extension": encoded,
    "Schéma 1 (copie) 反応.PNG": encoded,
    "Über [2+2].PDF": pdf,
    "a point to a pixel.pdf": lambda picture: pdf(picture, points=1),
    "poster.pdf": lambda picture: pdf(picture, points=2),
    "turned upright.pdf": lambda picture: pdf(picture, turn(90), drawn_turned=90),
    "turned right way up.pdf": lambda picture: pdf(picture, turn(180), drawn_turned=180),
    "turned on its side.pdf": lambda picture: pdf(picture, turn(270)),
    "cropped.pdf": lambda picture: pdf(picture, crop),
    "cropped and turned.pdf": lambda picture: pdf(picture, crop_and_turn, drawn_turned=90),
    "annotated.pdf": lambda picture: pdf(picture, annotate),
    "owner password.pdf": lambda picture: pdf(picture, encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="owner"),
}
