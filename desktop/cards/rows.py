"""The rows of the list: for each figure a heading, its reactions with their variants, and its other molecules."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from rxnlens.engine.document import Item, Status
from rxnlens.engine.editing.filters import Filter
from rxnlens.engine.editing.listing import Entry, Section
from rxnlens.engine.editing.refs import ReactionRef

MARGIN = 4  # above and below a card
HEADER, SCHEME, LINE, FOOT = 30, 108, 19, 5
MOST_FINDINGS = 3
PER_ROW = 3  # of the molecules in no reaction


@dataclass(frozen=True, slots=True)
class Heading:
    section: Section
    height: int = 30

    @property
    def key(self) -> object:
        return self.section.ref


@dataclass(frozen=True, slots=True)
class Card:
    entry: Entry
    is_folded: bool  # its variants are hidden
    height: int

    @property
    def key(self) -> object:
        return self.entry.ref

    @property
    def status(self) -> Status:
        return self.entry.reaction.status


@dataclass(frozen=True, slots=True)
class VariantRow:
    entry: Entry
    index: int
    height: int = 102

    @property
    def key(self) -> object:
        return self.entry.ref, self.index

    @property
    def status(self) -> Status:
        return self.entry.variant_statuses[self.index]


@dataclass(frozen=True, slots=True)
class Molecules:
    section: Section
    items: tuple[Item, ...]
    height: int = 112

    @property
    def key(self) -> object:
        return self.section.ref, "molecules", self.items[0].id


Row = Heading | Card | VariantRow | Molecules


def rows_of(section: Section, wanted: Filter, folded: Collection[ReactionRef]) -> list[Row]:
    rows: list[Row] = []
    for entry in filter(wanted.passes, section.entries):
        rows.append(Card(entry, entry.ref in folded, _card_height(entry)))
        if entry.ref not in folded:
            rows += (VariantRow(entry, index) for index in range(len(entry.reaction.variants)))
    rows += (Molecules(section, items) for items in _batches(filter(wanted.passes_molecule, section.loose)))
    return [Heading(section), *rows] if rows else []


def _card_height(entry: Entry) -> int:
    lines = len(entry.condition_texts) + min(len(entry.open_findings), MOST_FINDINGS) + bool(entry.reaction.variants)
    return 2 * MARGIN + HEADER + SCHEME + lines * LINE + FOOT


def _batches(items: Iterable[Item]) -> Iterator[tuple[Item, ...]]:
    listed = tuple(items)
    return (listed[start : start + PER_ROW] for start in range(0, len(listed), PER_ROW))
