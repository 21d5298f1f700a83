"""Times the commands from cold, and `extract` on long papers: `python benchmarks/speed.py PAPER.pdf ...`.

The long papers are the given ones' pages, over and over. Memory is the peak of all the command's processes together;
on Linux the libraries that they share are counted once.
"""

import argparse
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pymupdf

from rxnlens.desktop import SAMPLE


def measure(*words: str | Path) -> tuple[float, float]:
    """Seconds and megabytes."""
    start, peak = time.perf_counter(), 0
    child = psutil.Popen([sys.executable, "-m", "rxnlens.cli.main", *map(str, words)], stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.TimeoutExpired):
            if status := child.wait(0.1):
                raise SystemExit(f"rxnlens {words[0]} ended with status {status}")
            return time.perf_counter() - start, peak / 2**20
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            sizes = [each.memory_full_info() for each in (child, *child.children(recursive=True))]
            peak = max(peak, sum(getattr(size, "pss", size.rss) for size in sizes))


def report(what: str, *words: str | Path, runs: int = 1) -> None:
    seconds, megabytes = zip(*(measure(*words) for _ in range(runs)), strict=True)
    print(f"{what:40} {statistics.median(seconds):7.2f} s {max(megabytes):6.0f} MB", flush=True)


def long_paper(papers: list[Path], pages: int, path: Path) -> Path:
    """Every 100 pages are the same, evenly spaced among the papers' own, so that lengths can be compared."""
    documents = [pymupdf.open(paper) for paper in papers]
    every = [(document, page) for document in documents for page in range(len(document))]
    with pymupdf.open() as long:
        for index in itertools.islice(itertools.cycle(range(100)), pages):
            document, page = every[index * len(every) // 100]
            long.insert_pdf(
                document, from_page=page, to_page=page, links=False, annots=False, widgets=False, final=False
            )
        long.save(path)
    return path


def prose(pages: int, path: Path) -> Path:
    with pymupdf.open() as document:
        for _ in range(pages):
            document.new_page().insert_textbox((60, 60, 540, 780), "The mixture was stirred for two hours. " * 100)
        document.save(path)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", nargs="+", type=Path)
    parser.add_argument("--pages", nargs="*", type=int, default=[100, 1000], help="the lengths of the long papers")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out, paper = ("-o", Path(scratch, "out.json")), Path(scratch, "paper.pdf")
        report("--help", "--help", runs=5)
        report("a screenshot", "extract", SAMPLE, *out, runs=5)
        report("500 pages of prose", "extract", prose(500, paper), *out)
        for each in args.papers:
            with pymupdf.open(each) as document:
                if 8 <= len(document) <= 12:
                    report(f"{each.name}, {len(document)} pages", "extract", each, *out)
        for pages in args.pages:
            report(f"{pages} pages", "extract", long_paper(args.papers, pages, paper), *out)


if __name__ == "__main__":
    main()
