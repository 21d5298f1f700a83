"""The vision-language parser: it takes figures as the layout parser left them, and asks a model for their reactions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rxnlens.engine.document import Figure
from rxnlens.engine.pages.source import Source
from rxnlens.engine.vlm.answers import Step, read_answer
from rxnlens.engine.vlm.asking import AnswerError, Backend, GarbledError, Question, Reply, SilenceError, open_backend
from rxnlens.engine.vlm.grounding import grounded
from rxnlens.engine.vlm.marks import View, view_of
from rxnlens.engine.vlm.options import Options
from rxnlens.engine.vlm.prompts import Manner
from rxnlens.engine.vlm.weighing import is_unsure, weighed

PATIENCE = 3  # batches in a row without any answer, after which a library is not held up further
SEEDS = (None, 1, 2)  # the likeliest answer first; a garbled one is followed by answers drawn at random

Outcome = list[Step] | AnswerError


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
            for n, outcome in self._outcomes(views).items():
                results[n] = self._parsed(figures[n][1], views[n], outcome)
        return results

    def wants(self, figure: Figure) -> bool:
        return len(figure.items) > 1 and (not self._combined or is_unsure(figure))

    def _outcomes(self, views: dict[int, View]) -> dict[int, Outcome]:
        """No schema stops a loop, and some servers ignore the schema altogether."""
        outcomes: dict[int, Outcome] = {}
        for seed in SEEDS:
            replies = self._ask([replace(self._manner.question(view), seed=seed) for view in views.values()])
            outcomes |= {n: _read(reply, views[n]) for n, reply in zip(views, replies, strict=True)}
            if not (views := {n: view for n, view in views.items() if isinstance(outcomes[n], GarbledError)}):
                break
        return outcomes

    def _ask(self, questions: list[Question]) -> Sequence[Reply]:
        if len(self._silences) >= PATIENCE:
            given_up = AnswerError(f"not asked, after {PATIENCE} failures in a row: {self._silences[-1]}")
            return [given_up] * len(questions)
        replies = self._backend.ask(questions)
        silences = [reply for reply in replies if isinstance(reply, SilenceError)]
        self._silences = [*self._silences, silences[0]] if len(silences) == len(replies) else []
        return replies

    def _parsed(self, figure: Figure, view: View, outcome: Outcome) -> Parsed:
        if not isinstance(outcome, AnswerError):
            by_model = grounded(figure, view, outcome)
            if by_model.reactions or not outcome:
                return Parsed(weighed(figure, by_model, combined=self._combined), is_answer=True)
            outcome = AnswerError("no reaction in the answer has both a reactant and a product in the figure")
        place = f"{figure.name} on page {figure.page}" if figure.name else f"page {figure.page}"
        return Parsed(figure, f"{place}: {outcome}; the layout parser's result stands")


def _read(reply: Reply, view: View) -> Outcome:
    try:
        return reply if isinstance(reply, AnswerError) else read_answer(reply, len(view.molecules))
    except GarbledError as error:
        return error
