"""The rows under a molecule as cases: `3a: R = Me, 85%`, `R1 = R2 = H`, `X = O, S`, or just `3a` and `85%`."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning import quantities
from rxnlens.engine.meaning.footnotes import letters_after_yield
from rxnlens.engine.meaning.identifiers import label_of, leading_label, letters_of
from rxnlens.engine.meaning.notes import Line
from rxnlens.engine.meaning.outcomes import Outcome, take_outcome
from rxnlens.engine.meaning.substances import split_outside_brackets
from rxnlens.engine.meaning.values import Values, is_value, over

NAME = r"(?:R ?\d{1,2}'*|R[a-zA-Z]?'*|Ar ?\d?'*|[AEGLMPQWXYZ]\d?'*|[nm]|[PLFD]G|Nu|Het|EWG|Hal|Alk|\[?(?:Si|B)\]?)"
MOST_CASES = 200
_DEFINITION = re.compile(rf"(?<![\w'(-])((?:{NAME} ?[=+/] ?)*{NAME}) ?= ?")
_LISTED_NAMES = re.compile(rf"(^|[,;:(] ?|\d[a-z]? )({NAME}) ?[,-] ?(?={NAME} ?=)")
_SEPARATOR = re.compile(r";|(?<![2-8omp]),|,(?![2-8][-,])|(?<!\d):|:(?! ?[<>]?\d+(?:\.\d+)?(?![\d.]| ?%))| or ")
_RATIO_OF_COMPOUNDS = re.compile(r"\b\d+[a-z]*'?(?:[:/]\d+[a-z]*'?)+ ?= ?[<>]?[\d.]+(?:[:/][\d.]+)+")  # 3a:4a = 9:1
_ASIDE = re.compile(r"(?:^|(?<=\s))[(\[]([^()]*(?:\([^()]*\)[^()]*)*)[)\]][a-z]?(?=$|[\s,;:])")


@dataclass
class Case:
    label: str = ""
    values: Values = field(default_factory=dict)
    outcome: Outcome = field(default_factory=Outcome)
    conditions: str = ""
    box: Box | None = None
    footnotes: list[str] = field(default_factory=list)  # their letters
    names_product: bool = True  # as far as its place shows
    is_guess: bool = False  # one of all combinations of several lists


def read_cases(rows: Sequence[Line], sole_name: str = "") -> list[Case]:
    """`sole_name` is the generic group that a value with no name would stand for."""
    reader = _Reader(sole_name)
    for row in rows:
        reader.read(row)
    cases = [case for draft in reader.drafts for case in draft.cases()][:MOST_CASES]
    for case in cases if not reader.has_definition else ():
        if not case.outcome.is_stated and not letters_of(case.label):
            case.values = {}  # a stray O or Ph from some drawing, and no legend
    # A group that is defined once, above the others, holds for all of them.
    for earlier, case in itertools.pairwise(cases):
        if case.values:
            case.values = over(case.values, earlier.values)
    return cases


@dataclass
class _Draft:
    case: Case = field(default_factory=Case)
    lists: dict[tuple[str, ...], list[str]] = field(default_factory=dict)
    is_closed: bool = False  # a label or an outcome has followed its values, so another value starts another case

    def cases(self) -> Iterator[Case]:
        lists = {names: values for names, values in self.lists.items() if values}
        is_guess = sum(len(values) > 1 for values in lists.values()) > 1
        count = math.prod(map(len, lists.values()))
        if count > 1 and self.case.label:
            yield Case(self.case.label, box=self.case.box)
        case = replace(self.case, label="", outcome=Outcome(), is_guess=is_guess) if count > 1 else self.case
        for chosen in itertools.islice(itertools.product(*lists.values()), MOST_CASES):
            yield replace(case, values=dict(zip(lists, chosen, strict=True)))


class _Reader:
    def __init__(self, sole_name: str) -> None:
        self.drafts = [_Draft()]
        self.names: tuple[str, ...] = (sole_name,) if sole_name else ()
        self.box = Box(0, 0, 0, 0)
        self.is_row_start = True
        self.has_definition = False  # some value has come with its name

    @property
    def draft(self) -> _Draft:
        return self.drafts[-1]

    def read(self, row: Line) -> None:
        self.box, self.is_row_start = row.box, True
        text = _LISTED_NAMES.sub(r"\1\2 = ", _RATIO_OF_COMPOUNDS.sub("", row.text))
        for clause in split_outside_brackets(_ASIDE.sub(r", \1,", text), _SEPARATOR):
            if clause := clause.strip():
                self._clause(clause)
                case = self.draft.case
                case.box = Box.around([row.box, case.box or row.box])
                self.is_row_start = False

    def _clause(self, text: str) -> None:
        label, rest = leading_label(text)
        if label and not self._is_something_else(label):
            self._label(label)
            text = rest
        footnotes = letters_after_yield(text)
        outcome, text = take_outcome(text)
        text = text.removeprefix("=")
        before, *definitions = _DEFINITION.split(text)
        self._bare(before.strip())
        for names, value in zip(definitions[::2], definitions[1::2], strict=True):
            self._define(tuple(re.split(r"[=+/]", names.replace(" ", ""))), value.strip())
        if outcome.is_stated:
            if self.draft.case.outcome.yield_percent is None or outcome.yield_percent is None:
                self.draft.case.footnotes += footnotes  # not those of a second yield, which is dropped
            self.draft.case.outcome = self.draft.case.outcome.over(outcome)
            self.draft.is_closed = bool(self.draft.lists)

    def _is_something_else(self, label: str) -> bool:
        """`6h` after a label is a time, `2` after `n = 1` a count, and `S` after `X = O` an element."""
        case = self.draft.case
        if len(label) == 1 and label.isupper() and any(draft.case.label[1:] for draft in self.drafts):
            return True  # a method, as in "3a (A: 85%)"
        if re.fullmatch(r"\d+[hd]", label) and case.label:
            if case.label[-1:] + label[-1] in ("gh", "cd") and case.label[:-1] == label[:-1] and case.outcome.is_stated:
                return False
            return not self.is_row_start or not (case.outcome.is_stated or self.draft.lists)
        if self.names in (("n",), ("m",)) and re.fullmatch(r"\d", label):
            return not self.is_row_start and not self.draft.is_closed
        return label in ("S", "F", "I", "D") and bool(self.draft.lists)

    def _label(self, label: str) -> None:
        if re.search(r"\d[a-z]-\d*[a-z]+$", label):  # 3a-k is the drawing's, wherever it stands
            self.drafts.insert(0, _Draft(Case(label, box=self.box)))
            return
        if self.draft.case.label:
            self.drafts.append(_Draft())
        self.draft.case.label = label
        self.draft.is_closed = any(self.draft.lists.values())

    def _define(self, names: tuple[str, ...], text: str) -> None:
        if any(set(names) & set(earlier) and values for earlier, values in self.draft.lists.items()):
            self._next_case()
        self.names, self.has_definition = names, True
        value, _, rest = text.partition(" ")
        if rest and not leading_label(rest)[0] and is_value(text):
            value, rest = text, ""
        self.draft.lists[names] = [value] if value else []
        if span := re.fullmatch(r"(\d)-(\d)", value):
            self.draft.lists[names] = [str(count) for count in range(int(span[1]), int(span[2]) + 1)]
        if rest:
            self._clause(rest)

    def _next_case(self) -> None:
        first = self.drafts[0].case
        # In "3 / R = H / R = Me" the label is the drawing's, and not the first case's.
        if len(self.drafts) == 1 and first.label.isdecimal() and not self.draft.is_closed and self.is_row_start:
            self.drafts.insert(0, _Draft(Case(first.label, box=first.box)))
            first.label = ""
        self.drafts.append(_Draft())

    def _bare(self, text: str) -> None:
        first, _, rest = text.partition(" ")
        is_count = text.isdecimal() and self.names in (("n",), ("m",))
        is_setting = quantities.TIME.search(text) or quantities.TEMPERATURE.search(text)
        is_method = re.fullmatch(r"[ABCE]", first)
        if (
            self.names
            and not (is_setting or is_method)
            and (is_count or (is_value(first) and (not rest or label_of(rest))))
        ):
            listed = self.draft.lists.get(self.names)
            if listed and (self.draft.is_closed or self.is_row_start):
                self._next_case()
            self.draft.lists.setdefault(self.names, []).append(first)
            if rest:
                self._label(label_of(rest))
        elif label := label_of(text) if " " in text else "":
            self._label(label)
        elif is_setting or quantities.EQUIVALENTS.search(text) or quantities.MOL_PERCENT.search(text):
            self.draft.case.conditions = ", ".join(filter(None, [self.draft.case.conditions, text]))
