"""What was read from one file. Every value is immutable: a step or a correction returns a changed copy.

All places are in page space: a picture's pixels or a PDF page's points, from the top left. Pages count from 1.
"""

from dataclasses import dataclass
from enum import StrEnum

from rxnlens.engine.drawing import Drawing
from rxnlens.engine.geometry import Box, Point

SURE = 0.9  # from this confidence on, a reading is not queued for review


class Kind(StrEnum):
    MOLECULE = "molecule"
    TEXT = "text"
    IDENTIFIER = "identifier"


class Role(StrEnum):
    """The values are the names of `Reaction`'s fields."""

    REACTANT = "reactants"
    CONDITION = "conditions"
    PRODUCT = "products"


class Status(StrEnum):
    UNREVIEWED = "unreviewed"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class ArrowKind(StrEnum):
    FORWARD = "forward"
    EQUILIBRIUM = "equilibrium"
    RETROSYNTHESIS = "retrosynthesis"
    CROSSED = "crossed"


@dataclass(frozen=True, slots=True)
class Problem:
    """Something a chemist should look at, in a sentence. `atom` indexes the structure's drawing."""

    message: str
    atom: int | None = None
    derived: bool = False  # it follows from the rest of the paper, and is worked out again after every change


@dataclass(frozen=True, slots=True)
class Structure:
    """A molecule. `smiles` and `molblock` describe the same one; both are empty if it could not be read."""

    smiles: str = ""  # a generic or unknown group is `*`
    molblock: str = ""  # in the drawn layout, abbreviations expanded and kept as superatoms
    confidence: float = 0.0  # the chance that the structure is right
    generic_names: tuple[str, ...] = ()  # the name of each `*`, in the order of `smiles`
    drawing: Drawing | None = None
    problems: tuple[Problem, ...] = ()
    alternatives: tuple[Drawing, ...] = ()  # the runner-up readings, likeliest first
    derived: bool = False  # looked up for a name or an identifier, and looked up again after every change


@dataclass(frozen=True, slots=True)
class Item:
    id: int  # unique in its figure, from 1: the number shown on the box
    kind: Kind
    box: Box
    text: str = ""  # lines are joined by "\n"
    structure: Structure | None = None  # a molecule's, or the one that an identifier or a name stands for
    label: str = ""  # a molecule's identifier, such as "3a"
    corrected: bool = False  # a person set its content, so reading again must leave it alone
    placed: bool = False  # a person set its box or kind, so detecting again must leave it alone
    unread: bool = False  # its box has changed, and its content is empty until it is read again
    confidence: float = 1.0  # in the least sure letter of `text`, as the line reader read it


@dataclass(frozen=True, slots=True)
class Arrow:
    path: tuple[Point, ...]  # from tail to head, as drawn
    kind: ArrowKind = ArrowKind.FORWARD


@dataclass(frozen=True, slots=True)
class Variant:
    """One row of a table, line of a legend or product of a gallery: a concrete case of a generic reaction."""

    label: str = ""
    reactants: tuple[Structure, ...] = ()
    agents: tuple[Structure, ...] = ()
    products: tuple[Structure, ...] = ()
    conditions: str = ""  # what this case changes or adds, in the paper's words
    yield_percent: float | None = None
    ee_percent: float | None = None
    dr: str = ""
    failed: bool = False
    box: Box | None = None  # its row or product
    problems: tuple[Problem, ...] = ()
    names_product: bool = True  # whether `label` is its product's, and not an entry's, a substrate's or a ligand's


@dataclass(frozen=True, slots=True)
class Verdict:
    """A person's, on one variant. Variants are worked out again after every change, so it says how to find its own."""

    status: Status
    label: str = ""  # if no other variant had it
    box: Box | None = None
    place: int = 0  # among the variants that share the box


@dataclass(frozen=True, slots=True)
class Reaction:
    """The roles hold ids of the figure's items."""

    id: int  # unique in its figure, from 1
    reactants: tuple[int, ...] = ()
    conditions: tuple[int, ...] = ()
    products: tuple[int, ...] = ()
    arrow: Arrow | None = None
    confidence: float = 1.0  # the chance that the roles are right
    failed: bool = False  # its arrow is crossed out: never exported as a reaction that worked
    status: Status = Status.UNREVIEWED
    corrected: bool = False  # a person set its roles, so parsing again must leave it alone
    variants: tuple[Variant, ...] = ()
    problems: tuple[Problem, ...] = ()  # about the roles, such as where two parsers differ
    result: str = ""  # the yield or failure printed at its product; worked out again after every change
    cited: tuple[tuple[str, Structure], ...] = ()  # each name in its conditions that is a label, such as 9b; likewise
    verdicts: tuple[Verdict, ...] = ()  # a variant without one has the reaction's status

    def ids(self, role: Role) -> tuple[int, ...]:
        return getattr(self, role.value)


@dataclass(frozen=True, slots=True)
class Figure:
    page: int
    box: Box
    items: tuple[Item, ...] = ()
    reactions: tuple[Reaction, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    pluses: tuple[Box, ...] = ()
    name: str = ""  # "Scheme 2"
    caption: str = ""
    turns: int = 0  # quarter turns to the right that set it upright: 1 or 3 if it lies on its side

    def item(self, item_id: int) -> Item:
        return next(item for item in self.items if item.id == item_id)

    def members(self, reaction: Reaction, role: Role) -> list[Item]:
        return [self.item(item_id) for item_id in reaction.ids(role)]


@dataclass(frozen=True, slots=True)
class Document:
    source: str  # the file's path, as given
    page_count: int = 1
    figures: tuple[Figure, ...] = ()
    title: str = ""
    doi: str = ""
    unread_pages: tuple[int, ...] = ()  # reading was stopped or has not reached them
