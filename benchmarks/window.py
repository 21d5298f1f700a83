"""How quickly the window starts, shows an edit and scrolls, and how much memory it takes with its child processes.

    python benchmarks/window.py            a 300-page PDF with 2,100 reactions, drawn here and read by a stand-in engine
    python benchmarks/window.py PAPER.pdf  that paper, read by the real engine

Each time is given by the clock and as CPU time of the window's thread, which other programs do not inflate.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import psutil

sys.path.append(str(Path(__file__).parents[1] / "tests"))

PAGES, PER_PAGE = 300, 7
CORES = ("c1ccc2c(c1)c({})cn2C(=O)OC(C)(C)C", "COc1ccc(cc1)C(=O)N1CCC({})CC1", "FC(F)(F)c1cccc(c1)-c1ncc({})s1")
STARTS = """
import sys, time
from pathlib import Path
from rxnlens.desktop.shell.welcome import Welcome
from rxnlens.cli.main import main
Welcome.paintEvent = lambda *_: (print(time.time(), time.process_time(), flush=True), __import__("os")._exit(0))
main([])
"""
Time = tuple[float, float]  # by the clock and of the CPU, in seconds


def long_page(page: int) -> tuple:
    from drawn_paper import arrow, figure, molecule, text

    from rxnlens.engine.document import Reaction

    items, reactions = [], []
    for step in range(PER_PAGE):
        chosen, y, first = random.Random(page * PER_PAGE + step), 100 + 108 * step, 3 * step + 1
        core, chain = chosen.choice(CORES), "".join(chosen.choices(("C", "C(C)", "CO", "C(F)"), k=3))
        items += [
            molecule(first, core.format(f"{chain}CO"), 135, y),
            text(first + 1, "PCC, CH2Cl2, 2 h", 298, y - 14),
            molecule(first + 2, core.format(f"{chain}C=O"), 460, y),
        ]
        reactions.append(Reaction(step + 1, (first,), (first + 1,), (first + 2,), arrow(262, 335, y)))
    return (figure(page, items, reactions, f"Scheme {page}"),)


def stand_in_engine(_: object) -> Any:
    from drawn_paper import FakeEngine

    engine = FakeEngine({})
    engine.read_page = lambda source, page: long_page(page)
    return engine


def long_paper(path: Path) -> Path:
    """Its pages repeat, which the window cannot tell, because drawing 300 would take longer than the benchmark."""
    import pymupdf
    from drawn_paper import write_pdf

    ten = write_pdf(path.with_name("ten.pdf"), {page: long_page(page) for page in range(1, 11)})
    with pymupdf.open() as pdf, pymupdf.open(ten) as part:
        while pdf.page_count < PAGES:
            pdf.insert_pdf(part)
        pdf.save(path)
    return path


def start_ups() -> Iterator[Time]:
    for _ in range(3):
        began = time.time()
        painted, cpu = subprocess.run([sys.executable, "-c", STARTS], capture_output=True, check=True).stdout.split()
        yield float(painted) - began, float(cpu)


def report(name: str, times: list[Time]) -> None:
    wall, cpu = ([1000 * each[index] for each in times] for index in (0, 1))
    print(
        f"{name:34}{len(times):6}   median {statistics.median(wall):5.0f} ms, worst {max(wall):5.0f} ms"
        f"   CPU: median {statistics.median(cpu):5.0f} ms, worst {max(cpu):5.0f} ms"
    )


class Bench:
    def __init__(self, window: Any) -> None:
        self.window, self.peak = window, 0

    def timed(self, action: Callable[[], object]) -> Time:
        """The action and the turn of the event loop after it, which paints."""
        from PySide6.QtWidgets import QApplication

        wall, cpu = time.perf_counter(), time.thread_time()
        action()
        QApplication.processEvents()
        QApplication.sendPostedEvents()
        return time.perf_counter() - wall, time.thread_time() - cpu

    def settle(self) -> None:
        while not (self.window.session.is_idle and self.window.depictions.is_idle):
            self.timed(lambda: None)
            time.sleep(0.005)

    def scroll(self, view: Any, more: Callable[[int], bool]) -> list[Time]:
        """Turns of the wheel at up to 30 a second, with a jump after every 40."""
        times: list[Time] = []
        bar, chance = view.verticalScrollBar(), random.Random(0)
        while more(len(times)):
            target = bar.value() + 120 if len(times) % 40 else chance.randint(0, bar.maximum())
            times.append(self.timed(lambda target=target: bar.setValue(target)))  # type: ignore[misc]
            time.sleep(0.033)
            if len(times) % 20 == 0:
                family = [psutil.Process(), *psutil.Process().children()]
                self.peak = max(self.peak, sum(process.memory_info().rss for process in family))
        return times

    def edits(self, action: Callable[[], object]) -> list[Time]:
        times = []
        for _ in range(10):
            self.window.session.review.step()
            self.window.session.review.step_box(-1)
            self.settle()
            times.append(self.timed(action))
            self.settle()
        return times


def main(folder: Path, paper: Path | None) -> None:
    os.environ |= {"XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}
    report("Start, to the first paint", list(start_ups()))

    from PySide6.QtCore import QSettings

    from rxnlens.desktop.app import application
    from rxnlens.desktop.shell.window import Window
    from rxnlens.desktop.state.preferences import Preferences
    from rxnlens.desktop.state.session import Session
    from rxnlens.desktop.work.reading import real_engine
    from rxnlens.engine.editing.sketching import cycle_order

    _app = application()
    preferences = Preferences(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat))
    session = Session(preferences, real_engine if paper else stand_in_engine)
    window = Window(session)
    window.resize(1366, 738)
    window.show()
    window.start()
    window.files.open([paper or long_paper(folder / "long.pdf")])
    bench, actions, sketch = Bench(window), window.menus.actions, window.inspector.reading

    def change_bond() -> None:
        if sketch.drawing.bonds:
            sketch.edited.emit("Change Bond", cycle_order(sketch.drawing, 0))

    report("Scrolling pages while they are read", bench.scroll(window.pages, lambda _: not session.is_idle))
    report("Scrolling pages", bench.scroll(window.pages, lambda done: done < 200))
    report("Scrolling reactions", bench.scroll(window.review.list, lambda done: done < 200))
    report("Changing a bond", bench.edits(change_bond))
    for name in ("reactant", "undo", "accept"):
        report(window.menus.commands[name].text, bench.edits(actions[name].trigger))
    print(f"{len(session.desk.listing.entries())} reactions; peak memory of all processes {bench.peak / 1e6:.0f} MB")
    print(*window.banner.messages, sep="\n", end="")
    session.close(discard=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), Path(sys.argv[1]) if sys.argv[1:] else None)
