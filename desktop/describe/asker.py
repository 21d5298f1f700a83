"""Asking the model from the window: about one figure, or about each page as it is read."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from rxnlens.desktop.describe.services import ModelService, NotDownloadedError, Rows
from rxnlens.desktop.describe.settings import agreed, options_in
from rxnlens.desktop.look.widgets import Label, button, row
from rxnlens.desktop.state.library import explain
from rxnlens.desktop.state.session import Session
from rxnlens.desktop.work.host import Host
from rxnlens.desktop.work.lane import Lane
from rxnlens.engine.document import Figure, Item
from rxnlens.engine.editing.boxes import ids_in
from rxnlens.engine.editing.readings import outline, with_reactions_parsed
from rxnlens.engine.editing.refs import FigureRef, PageRef
from rxnlens.engine.errors import InputError, RxnlensError
from rxnlens.export.text import counted, name_of


class _Job(NamedTuple):
    work: Callable[[Host[ModelService]], Any]
    done: Callable[[Any], object]
    paper: str = ""  # its name
    doing: str = "Asking the model…"


class Asker(QWidget):
    """Shows in the status bar while it works. The layout parser's result is there to review meanwhile."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._desk, self._lane = session, session.desk, Lane()
        self._options = options_in(session.preferences)
        self._host = session.host(partial(ModelService, self._options))
        self._waiting: deque[_Job] = deque()
        self.is_working = False
        self._is_halted = False  # by the user or a lasting failure: pages are not asked about unbidden
        self._doing = Label(kind="faint")
        self.setLayout(row(self._doing, button("Stop", self.stop, "link")))
        session.reader.found.connect(self._ask_about_page)

    def follow_settings(self) -> None:
        self._is_halted = False
        if (chosen := options_in(self._session.preferences)) != self._options:
            self._options = chosen
            self._renew()

    def stop(self) -> None:
        self._is_halted = True
        self._renew()

    def shut_down(self) -> None:
        self._lane.close()
        self._host.close()

    def ask_about(self, ref: FigureRef | None) -> None:
        if ref is None:
            return
        asked = self._desk.workspace.figure(ref)

        def done(answered: Figure) -> None:
            def merged(figure: Figure) -> Figure:
                if outline(figure) != outline(asked):
                    raise RxnlensError("The figure changed meanwhile, so the model's answer was not used.")
                return _with_answer(figure, answered)

            count = sum(bool(reaction.problems) for reaction in answered.reactions)
            self._desk.said.emit(
                f"The model finds {counted(len(answered.reactions), 'reaction')}; {count} marked to check."
            )
            self._desk.edit("Ask the Model", merged, ref)

        self._is_halted = False
        self._queue(
            self._parsing(ref.page_ref, [asked], lambda _, answered: done(answered), combined=False), first=True
        )

    def ask_for_captions(self, page: PageRef, item: Item, done: Callable[[Rows], object]) -> None:
        file = self._session.library.papers[page.paper].file
        job = _Job(lambda host: host.call(ModelService.captions, file, page.page, item.box), done, self._name(page))
        self._queue(job, first=True)

    def _ask_about_page(self, page: PageRef, found: tuple[Figure, ...]) -> None:
        def done(asked: Figure, answered: Figure) -> None:
            def merged(figure: Figure) -> Figure:
                return _with_answer(figure, answered) if outline(figure) == outline(asked) else figure

            self._desk.workspace.amend(page, lambda figures: tuple(map(merged, figures)))

        parser = self._session.preferences.engine.parser
        if parser != "layout" and not self._is_halted and page.paper in self._desk.workspace.papers:
            touched = [f for f in self._desk.workspace.figures(page) if any(f.box.shared_area(n.box) for n in found)]
            if touched:
                self._queue(self._parsing(page, touched, done, combined=parser == "combined"))

    def _parsing(
        self, page: PageRef, figures: list[Figure], answered: Callable[[Figure, Figure], object], *, combined: bool
    ) -> _Job:
        name, file = self._name(page), self._session.library.papers[page.paper].file

        def work(host: Host[ModelService]) -> list[tuple[Figure | None, str]]:
            if page.paper not in self._desk.workspace.papers:  # it was closed while this waited
                return [(None, "")] * len(figures)
            return host.call(ModelService.parse, file, figures, combined=combined)

        def done(results: list[tuple[Figure | None, str]]) -> None:
            for asked, (answer, failure) in zip(figures, results, strict=True):
                if answer:
                    answered(asked, answer)
                elif failure:
                    self._desk.failed.emit(f"{name}, {failure}.")

        return _Job(work, done, name)

    def _name(self, page: PageRef) -> str:
        return name_of(self._desk.workspace.papers[page.paper].source)

    def _queue(self, job: _Job, *, first: bool = False) -> None:
        self._waiting.insert(0 if first else len(self._waiting), job)
        self._go_on()

    def _go_on(self) -> None:
        if not self.is_working and self._waiting:
            job, host, self.is_working = self._waiting.popleft(), self._host, True
            self._doing.say(job.doing, "faint")
            ended = partial(self._ended, host)
            self._lane.submit(
                partial(job.work, host), partial(ended, job.done), partial(ended, partial(self._failed, job))
            )
        self.setVisible(self.is_working)

    def _ended(self, host: Host[ModelService], tell: Callable[[Any], object], outcome: object) -> None:
        if host is self._host:
            try:
                tell(outcome)
            finally:
                self.is_working = False
                self._go_on()

    def _failed(self, job: _Job, error: RxnlensError) -> None:
        if not isinstance(error, NotDownloadedError):
            is_of_paper = isinstance(error, InputError) and error.source != str(self._options.prompt)
            self._desk.failed.emit(explain(job.paper, error) if is_of_paper else f"The model cannot be asked: {error}.")
            if is_of_paper:
                return
        elif agreed(self.window(), "Download the model?", str(error), "Download"):
            fetch = _Job(lambda host: host.call(ModelService.download), lambda _: None, doing="Downloading the model…")
            self._waiting.extendleft((job, fetch))
            return
        self._is_halted = True
        self._waiting.clear()

    def _renew(self) -> None:
        """Ending the process is the one sure way to stop a model and get its memory back."""
        self._host.close()
        self._host = self._session.host(partial(ModelService, self._options))
        self._waiting.clear()
        self.is_working = False
        self._go_on()


def _with_answer(figure: Figure, answered: Figure) -> Figure:
    figure = with_reactions_parsed(figure, answered)
    used = ids_in(figure.reactions)
    return replace(figure, items=(*figure.items, *(i for i in answered.items[len(figure.items) :] if i.id in used)))
