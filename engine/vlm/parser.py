"""The vision-language parser: it takes figures as the layout parser left them, and asks a model for their reactions."""

from collections.abc import Sequence
from dataclasses import dataclass

from rxnlens.engine.document import Figure
from rxnlens.engine.pages.source import Source
from rxnlens.engine.vlm.answers import read_answer
from rxnlens.engine.vlm.asking import AnswerError, Backend, Reply, SilenceError, open_backend
from rxnlens.engine.vlm.grounding import grounded
from rxnlens.engine.vlm.marks import View, view_of
from rxnlens.engine.vlm.options import Options
from rxnlens.engine.vlm.prompts import Manner
from rxnlens.engine.vlm.weighing import is_unsure, weighed

PATIENCE = 3  # batches in a row without any answer, after which a library is not held up further


@dataclass(frozen=True)
class Parsed:
    figure: Figure
    failure: str = ""
    is_answer: bool = False  # if not, `figure` is the one that was given


class VlmParser:
    def __init__(self, options: Options, *, combined: bool = False, backend: Backend | None = None) -> None:
        self._manner, self._batch, self._combined = Manner.of(options), options.batch, combined
        self._backend = backend or open_backend(options)
        self._silences: list[SilenceError] = []

    def parse(self, figures: Sequence[tuple[Source, Figure]]) -> list[Parsed]:
        results = [Parsed(figure) for _, figure in figures]
        wanted = [n for n, (_, figure) in enumerate(figures) if self.wants(figure)]
        for start in range(0, len(wanted), self._batch):
            views = {n: view_of(*figures[n], self._manner.most_pixels) for n in wanted[start : start + self._batch]}
            for (n, view), reply in zip(views.items(), self._ask(list(views.values())), strict=True):
                results[n] = self._parsed(figures[n][1], view, reply)
        return results

    def wants(self, figure: Figure) -> bool:
        return len(figure.items) > 1 and (not self._combined or is_unsure(figure))

    def _ask(self, views: list[View]) -> Sequence[Reply]:
        if len(self._silences) >= PATIENCE:
            return [AnswerError(f"not asked, after {PATIENCE} failures in a row: {self._silences[-1]}")] * len(views)
        replies = self._backend.ask([self._manner.question(view) for view in views])
        silences = [reply for reply in replies if isinstance(reply, SilenceError)]
        self._silences = [*self._silences, silences[0]] if len(silences) == len(replies) else []
        return replies

    def _parsed(self, figure: Figure, view: View, reply: Reply) -> Parsed:
        try:
            if isinstance(reply, AnswerError):
                raise reply
            steps = read_answer(reply, len(view.molecules))
            by_model = grounded(figure, view, steps)
            if steps and not by_model.reactions:
                raise AnswerError("no reaction in the answer has both a reactant and a product in the figure")
        except AnswerError as error:
            place = f"{figure.name} on page {figure.page}" if figure.name else f"page {figure.page}"
            return Parsed(figure, f"{place}: {error}; the layout parser's result stands")
        return Parsed(weighed(figure, by_model, combined=self._combined), is_answer=True)
