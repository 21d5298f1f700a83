"""Deciding what the engine reads next, and bringing its readings into the workspace."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from rxnlens.desktop.state.desk import Desk
from rxnlens.desktop.state.library import Library, explain
from rxnlens.desktop.work.host import Host
from rxnlens.desktop.work.lane import LATER, Lane
from rxnlens.desktop.work.reading import PageReading, ReadingService
from rxnlens.engine.document import Figure, Item, Kind
from rxnlens.engine.editing import boxes, readings
from rxnlens.engine.editing.refs import FigureRef, PageRef
from rxnlens.engine.editing.selection import Selection
from rxnlens.engine.editing.workspace import Change
from rxnlens.engine.errors import RxnlensError, WeightsError
from rxnlens.engine.geometry import Box
from rxnlens.export.text import name_of


class Reader(QObject):
    """Pages are read one at a time, from the one in view on. What the user asks for goes ahead of them."""

    progressed = Signal()
    found = Signal(object, object)  # a page, and the figures that were just read on it

    def __init__(self, desk: Desk, library: Library, make_host: Callable[[], Host[ReadingService]]) -> None:
        super().__init__()
        self.lane = Lane()
        self.is_stopped = False
        self.device = ""  # known once the engine has loaded
        self.reading: PageRef | None = None
        self.regions: list[tuple[PageRef, Box]] = []  # those being read
        self._desk, self._library, self._make_host = desk, library, make_host
        self._host = make_host()
        self._given_up: set[PageRef] = set()
        self._asked: set[tuple[PageRef, Item]] = set()
        self._drawn: set[Box] = set()
        desk.changed.connect(self._follow)

    def start(self) -> None:
        def ready(device: str) -> None:
            self.device = device
            self.progressed.emit()

        host = self._host
        self.lane.submit(
            partial(host.call, ReadingService.warm_up), ready, lambda error: self._halt(error, host), LATER
        )

    def restart(self) -> None:
        """With new settings."""
        self._host.close()
        self._host = self._make_host()
        self.start()
        self.resume()

    def close(self) -> None:
        self.lane.close()
        self._host.close()

    def unread(self) -> int:
        return sum(len(document.unread_pages) for document in self._desk.workspace.papers.values())

    def stop(self) -> None:
        self.is_stopped = True
        self._library.cancel()
        self.progressed.emit()

    def resume(self) -> None:
        self.is_stopped = False
        self._given_up.clear()
        self._asked.clear()
        self._follow(Change(papers=tuple(self._desk.workspace.papers)))

    def read_region(self, page: PageRef, box: Box) -> None:
        def finished() -> None:
            self.regions.remove((page, box))
            self.progressed.emit()

        def done(found: Figure) -> None:
            finished()
            workspace = self._desk.workspace
            if page.paper in workspace.papers:
                workspace.edit("Read Region", {page: readings.with_region_read(workspace.figures(page), box, found)})
                self._select_within(page, box)
                self.found.emit(page, (found,))
            if not found.items:
                self._desk.said.emit("Nothing was found there. To place a box yourself, press M or T and drag.")

        def failed(error: RxnlensError) -> None:
            finished()
            self._report(page, error)

        self.regions.append((page, box))
        file = self._library.papers[page.paper].file
        self.lane.submit(partial(self._host.call, ReadingService.read_region, file, page.page, box), done, failed)
        self.progressed.emit()

    def draw_box(self, page: PageRef, kind: Kind, box: Box) -> None:
        """Adds a box to the figure that it is in or near. Once read, it gets the role that its place suggests."""
        figures = self._desk.workspace.figures(page)
        reach = box.grown(max(box.width, box.height))
        shares = [(figure.box.shared_area(box), figure.box.shared_area(reach)) for figure in figures]
        number = shares.index(max(shares)) if any(map(any, shares)) else len(figures)
        figure = figures[number] if number < len(figures) else Figure(page.page, box)
        self._drawn.add(box)
        drawn = (*figures[:number], boxes.add_box(figure, kind, box), *figures[number + 1 :])
        self._desk.workspace.edit("Draw Box", {page: drawn})
        ref = FigureRef(*page, number)
        self._desk.select(self._desk.selection.picking(self._desk.workspace, ref, boxes.next_item_id(figure)))

    def find_reactions(self, ref: FigureRef) -> None:
        asked = self._desk.workspace.figure(ref)

        def merged(parsed: Figure, figure: Figure) -> Figure:
            if [item.box for item in figure.items] != [item.box for item in asked.items]:
                raise RxnlensError("The boxes changed meanwhile, so the reactions were left as they are.")
            return readings.with_reactions_parsed(figure, parsed)

        self.lane.submit(
            partial(self._host.call, ReadingService.parse, asked),
            lambda parsed: self._desk.edit("Find Reactions", partial(merged, parsed), ref),
            partial(self._report, ref.page_ref),
        )

    def _select_within(self, page: PageRef, box: Box) -> None:
        for section in self._desk.listing.on_page(page):
            for entry in section.entries:
                if entry.items and all(box.contains(item.box.centre) for item in entry.items):
                    return self._desk.select(Selection.of(entry))
            for item in section.loose:
                if box.contains(item.box.centre):
                    return self._desk.select(Selection(section.ref, items=(item.id,)))
        return None

    def _follow(self, change: Change) -> None:
        workspace = self._desk.workspace
        added = [PageRef(paper, page) for paper in change.papers for page in workspace.pages(paper)]
        for page in (*change.pages, *added):
            for figure in workspace.figures(page):
                for item in figure.items:
                    if item.unread and (page, item) not in self._asked:
                        self._read_item(page, figure, item)
        self._read_next_page()

    def _read_item(self, page: PageRef, figure: Figure, item: Item) -> None:
        def done(result: tuple[Item, Figure | None]) -> None:
            self._asked.discard((page, item))
            read, parsed = result
            self._desk.workspace.amend(page, lambda figures: readings.with_item_read(figures, item, read, parsed))

        self._asked.add((page, item))
        is_new = item.box in self._drawn
        self._drawn.discard(item.box)
        file = self._library.papers[page.paper].file
        work = partial(self._host.call, ReadingService.read_item, file, figure, item, parse=is_new)
        self.lane.submit(work, done, partial(self._report, page))

    def _read_next_page(self) -> None:
        if self.reading is None and not self.is_stopped and (page := self._most_wanted()):
            self.reading, host = page, self._host
            file, pages = self._library.papers[page.paper].file, self._desk.workspace.pages(page.paper)
            before, after = pages.get(page.page - 1, ())[-1:], pages.get(page.page + 1, ())[:1]
            work = partial(host.call, ReadingService.read_page, file, page.page, before, after)
            self.lane.submit(work, partial(self._page_read, page), partial(self._page_failed, page, host), LATER)
        self.progressed.emit()

    def _most_wanted(self) -> PageRef | None:
        here = self._desk.page or PageRef(0, 0)
        unread = (
            PageRef(paper, page)
            for paper, document in self._desk.workspace.papers.items()
            if self._library.papers[paper].is_readable
            for page in document.unread_pages
        )
        wanted = (ref for ref in unread if ref not in self._given_up)
        return min(wanted, key=lambda ref: (ref.paper != here.paper, ref < here, ref), default=None)

    def _page_read(self, page: PageRef, read: PageReading) -> None:
        amend = self._desk.workspace.amend
        for asked, joined in read.joined:
            amend(page._replace(page=asked.page), partial(readings.with_continuation, asked=asked, joined=joined))
        self.reading = None
        amend(page, partial(readings.with_page_read, found=read.figures), completes_page=True)
        self.found.emit(page, read.figures)
        self._read_next_page()

    def _page_failed(self, page: PageRef, host: Host[ReadingService], error: RxnlensError) -> None:
        self.reading = None
        if isinstance(error, WeightsError):
            self._halt(error, host)
        elif host is self._host and not self.is_stopped:
            self._given_up.add(page)
            self._report(page, error)
        self._read_next_page()

    def _halt(self, error: RxnlensError, host: Host[ReadingService]) -> None:
        if host is self._host:
            self.is_stopped = True
            self._desk.failed.emit(f"The engine cannot start: {error}. See File ▸ Settings.")
            self.progressed.emit()

    def _report(self, page: PageRef, error: RxnlensError) -> None:
        if document := self._desk.workspace.papers.get(page.paper):
            self._desk.failed.emit(explain(f"{name_of(document.source)}, page {page.page}", error))
