"""Time, peak memory and message of `extract` and `read` on bad and extreme files: `python benchmarks/bad_files.py`.

Arguments, if any, name the kinds to run. It needs Linux or macOS.
"""

import io
import os
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pymupdf
from PIL import Image

from rxnlens.desktop import SAMPLE


def png(pixels: np.ndarray) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8, copy=False)).save(file, "PNG", compress_level=1)
    return file.getvalue()


def black_png(side: int) -> bytes:
    """Written row by row, as the picture would not fit in memory."""

    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    packer, row = zlib.compressobj(1), bytes(1 + side // 8)
    rows = b"".join(packer.compress(row) for _ in range(side)) + packer.flush()
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + rows) + chunk(b"IEND")


def pdf(picture: bytes, width: float = 595, height: float = 842) -> bytes:
    with pymupdf.open() as document:
        page = document.new_page(width=width, height=height)
        page.insert_image(page.rect, stream=picture)
        return document.tobytes(deflate=True)


def strokes(count: int, side: int, reach: int) -> np.ndarray:
    random = np.random.default_rng(0)
    starts = random.integers(0, side, (count, 2))
    return np.stack((starts, starts + random.integers(-reach, reach, (count, 2))), 1).astype(np.int32)


def marks() -> bytes:
    return png(cv2.polylines(np.full((2000, 2000), 255, np.uint8), strokes(8000, 2000, 22), False, 0, 2, cv2.LINE_AA))


def vector_marks() -> bytes:
    with pymupdf.open() as document:
        page = document.new_page()
        page.draw_line((0, 0), (1, 1))
        commands = (f"{x0} {y0} m {x1} {y1} l S" for x0, y0, x1, y1 in strokes(200_000, 5900, 80).reshape(-1, 4) / 10)
        document.update_stream(page.get_contents()[0], "0.2 w ".join(f"{each}\n" for each in commands).encode())
        return document.tobytes()


def honeycomb() -> bytes:
    """Looks like one molecule of some 5,000 atoms."""
    ring = 24 * np.exp(1j * np.pi * (np.arange(6) / 3 + 1 / 6))
    centres = [complex(41.57 * (x + y % 2 / 2) + 40, 36 * y + 40) for x in range(46) for y in range(53)]
    rings = np.array([np.stack(((at + ring).real, (at + ring).imag), 1) for at in centres]).round().astype(np.int32)
    return png(cv2.polylines(np.full((2000, 2000), 255, np.uint8), rings, True, 0, 2, cv2.LINE_AA))


def largest() -> bytes:
    """Just inside the limit, and in the mode that costs most."""
    pixels = np.zeros((8900, 8900, 4), np.uint8)
    pixels[..., 2] = 120
    pixels[3000:4728, 3000:6072, 3] = 255 - np.asarray(Image.open(SAMPLE).convert("L").resize((3072, 1728)))
    return png(pixels)


KINDS = {
    "empty": lambda: b"",
    "cut-png": lambda: SAMPLE.read_bytes()[:9000],
    "cut-pdf": lambda: pdf(SAMPLE.read_bytes())[:9000],
    "not-a-picture": lambda: b"<html>Access denied</html>",
    "billion-pixels": lambda: black_png(32_000),
    "billion-pixels-in-pdf": lambda: pdf(black_png(32_000)),
    "200-inches": lambda: pdf(SAMPLE.read_bytes(), width=200 * 72),
    "100-inches": lambda: pdf(SAMPLE.read_bytes(), 100 * 72, 100 * 72),
    "79-million-pixels": largest,
    "strip": lambda: png(np.random.default_rng(0).integers(0, 2, (12, 500_000)) * 255),
    "noise": lambda: png(np.random.default_rng(0).integers(0, 256, (2160, 3840, 3), np.uint8)),
    "marks": marks,
    "vector-marks": vector_marks,
    "honeycomb": honeycomb,
}


def write(kind: str, folder: str) -> None:
    Path(folder, kind).write_bytes(KINDS[kind]())


def measure(folder: str, *words: str) -> str:
    start = time.perf_counter()
    command = [sys.executable, "-m", "rxnlens.cli.main", *words]
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    lines = child.stdout.read().splitlines()
    _, status, usage = os.wait4(child.pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    cost = f"{time.perf_counter() - start:5.1f} s {usage.ru_utime + usage.ru_stime:5.1f} s CPU {megabytes:5.0f} MB"
    return f"{cost}  exit {os.waitstatus_to_exitcode(status)}  {[line[:90] for line in lines[-3:]]}"


def main() -> None:
    # Another process makes the files, because a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as maker:
        for kind in sys.argv[1:] or KINDS:
            maker.submit(write, kind, folder).result()
            print(f"{kind:22} extract {measure(folder, 'extract', kind, '-o', 'out.smi')}")
            print(f"{kind:22} read    {measure(folder, 'read', kind)}", flush=True)


if __name__ == "__main__":
    main()
