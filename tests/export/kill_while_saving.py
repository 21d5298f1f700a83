"""Kills a process that is editing an unnamed project, again and again, and checks the project each time.

A script, so that it can fork from a warm process that has no threads. Usage: kill_while_saving.py FOLDER ROUNDS
"""

import os
import random
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

from rxnlens.engine.document import Figure
from rxnlens.engine.geometry import Box
from rxnlens.export.project import Project, recoverable


def edited(document, edit):
    """An edit touches three pages and the title, so one that was half saved would show."""
    noise = random.Random(edit).randbytes(6000).hex()
    figures = tuple(Figure(page, Box(0, 0, 9, 9), name=str(edit), caption=noise) for page in (1, 2, 3))
    return replace(document, title=str(edit), figures=figures)


def edit_until_killed(path, report):
    project = Project.open(path)
    (document,) = project.documents()
    for edit in range(int(document.title) + 1, sys.maxsize):
        project.save(edited(document, edit))
        os.write(report, edit.to_bytes(8))


def main(folder, rounds):
    paper = folder / "paper.png"
    paper.write_bytes(b"picture")
    with Project.unnamed() as project:
        start = project.add(paper)
        project.save(edited(start, 0))
    chance, interrupted = random.Random(0), 0
    for _ in range(rounds):
        (path,) = recoverable()
        reports, report = os.pipe()
        if (child := os.fork()) == 0:
            try:
                edit_until_killed(path, report)
            finally:
                os._exit(1)
        os.close(report)
        with os.fdopen(reports, "rb") as stream:
            confirmed = stream.read(8)
            assert confirmed, "the child saved nothing"
            assert not recoverable()
            time.sleep(chance.uniform(0, 0.01))
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            last = int.from_bytes((confirmed + stream.read())[-8:])
        interrupted += Path(f"{path}-journal").exists()
        with Project.open(path) as project:
            assert project.documents()[0] in (edited(start, last), edited(start, last + 1))
            assert project.source_file(start.source).read_bytes() == b"picture"
    print(interrupted)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
