"""Everything behind one window, put together."""

from collections.abc import Callable
from functools import partial

from rxnlens.desktop.state.corrections import Corrections
from rxnlens.desktop.state.desk import Desk
from rxnlens.desktop.state.interpreter import Interpreter
from rxnlens.desktop.state.library import Library
from rxnlens.desktop.state.pictures import Pictures
from rxnlens.desktop.state.preferences import Preferences
from rxnlens.desktop.state.reader import Reader
from rxnlens.desktop.state.review import Review
from rxnlens.desktop.state.store import Store
from rxnlens.desktop.work.host import Host, ProcessHost
from rxnlens.desktop.work.meaning import MeaningService
from rxnlens.desktop.work.pages import PageService
from rxnlens.desktop.work.reading import EngineMaker, ReadingService, real_engine


class Session:
    def __init__(
        self, preferences: Preferences, make_engine: EngineMaker = real_engine, host: Callable[..., Host] = ProcessHost
    ) -> None:
        self.preferences, self.host = preferences, host
        self.desk = Desk()
        self.store = Store(self.desk)
        pages = host(PageService)
        self.library = Library(self.desk, self.store, pages)
        self.pictures = Pictures(self.library, pages)
        self.reader = Reader(
            self.desk, self.library, lambda: host(partial(ReadingService, make_engine, preferences.engine))
        )
        self.interpreter = Interpreter(self.desk, self.library, host(MeaningService))
        self.corrections = Corrections(self.desk)
        self.review = Review(self.desk, preferences)
        self._lanes = self.store.lane, self.pictures.lane, self.reader.lane, self.interpreter.lane
        self.library.opened.connect(preferences.remember)

    @property
    def is_idle(self) -> bool:
        return not (self.interpreter.is_working or any(lane.pending for lane in self._lanes))

    def start(self) -> None:
        """Loads the decoders and the engine while the user is still choosing a file."""
        self.pictures.start()
        self.reader.start()
        self.interpreter.start()

    def close(self, *, discard: bool) -> None:
        for part in (self.reader, self.interpreter, self.pictures):
            part.close()
        self.library.close_project(discard=discard)
        self.store.lane.close()
        for lane in self._lanes:
            lane.join()
