"""BIVP and BROS examples from labelled schemes. The pictures and answers are made by the parser's own code."""

from collections.abc import Iterator
from dataclasses import replace

from tqdm import tqdm

from rxnlens.engine.document import Figure, Item, Kind, Role
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.source import Source, open_source
from rxnlens.engine.pipeline import Engine
from rxnlens.engine.vlm.answers import write_answer
from rxnlens.engine.vlm.marks import view_of
from rxnlens.engine.vlm.options import Form
from rxnlens.engine.vlm.prompts import Manner
from rxnlens.training.metrics.sets import LabelledSet
from rxnlens.training.vlm.examples import Lesson


def figure_lessons(labelled: LabelledSet, manner: Manner, engine: Engine | None) -> Iterator[Lesson]:
    """With an engine, the marks include its extra boxes, and it reads the words that the labels do not spell out."""
    pairs = list(zip(labelled.files, labelled.labels.values(), strict=True))
    for file, figure in tqdm(pairs, "marking schemes", delay=1, leave=False, disable=None):
        with open_source(file) as source:
            figure = replace(figure, box=Box(0, 0, *source.page_size(1)))
            if engine:
                figure = _with_words(figure, source, engine)
            if engine and manner.form is not Form.BROS:
                figure = with_extra_boxes(figure, engine.read_region(source, 1, figure.box).items)
            view = view_of(source, figure, manner.most_pixels)
        yield manner.question(view).picture, {manner.prompt: write_answer(figure, view, manner.form)}


def with_extra_boxes(figure: Figure, detected: tuple[Item, ...]) -> Figure:
    """In use, the marks are the detector's, so the model must learn to pass over those that are in no reaction."""
    true = [item.box for item in figure.items if item.kind is Kind.MOLECULE]
    extra = [
        item
        for item in detected
        if item.kind is Kind.MOLECULE and all(max(item.box.share_in(b), b.share_in(item.box)) < 0.5 for b in true)
    ]
    first = max((item.id for item in figure.items), default=0) + 1
    return replace(figure, items=(*figure.items, *(replace(item, id=n) for n, item in enumerate(extra, first))))


def _with_words(figure: Figure, source: Source, engine: Engine) -> Figure:
    used = {item_id for reaction in figure.reactions for role in Role for item_id in reaction.ids(role)}
    unspelt = {item.id for item in figure.items if item.kind is not Kind.MOLECULE and not item.text} & used
    items = (engine.read_item(source, 1, item) if item.id in unspelt else item for item in figure.items)
    return replace(figure, items=tuple(items))
