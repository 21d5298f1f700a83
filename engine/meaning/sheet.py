"""A figure sorted into what gives its reactions their cases: tables, legends, and molecules with their notes."""

import re
from dataclasses import replace
from functools import cached_property

from rxnlens.engine.chemistry.lists import plain
from rxnlens.engine.document import Figure, Item, Kind, Reaction, Role, Structure
from rxnlens.engine.meaning.footnotes import footnotes_of
from rxnlens.engine.meaning.identifiers import leading_label, without_footnotes
from rxnlens.engine.meaning.legends import NAME, Case, read_cases
from rxnlens.engine.meaning.notes import Line, gather, line_height, lines_of, rows_of
from rxnlens.engine.meaning.outcomes import take_outcome
from rxnlens.engine.meaning.scheme import filled_in
from rxnlens.engine.meaning.tables import find_tables
from rxnlens.engine.meaning.templates import Template, variables_of
from rxnlens.engine.meaning.values import Values, is_vague, names_in

_IN_CAPTION = re.compile(rf"(?<![\w'])({NAME} ?= ?[^\s;]*[^\s;,.])(?![^(]*,[^(]*\))(?=[ ;.)]|$|, \S+ ?=)")


class Sheet:
    """Of an upright figure."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.in_reactions = {item_id for each in figure.reactions for role in Role for item_id in each.ids(role)}
        self.molecules = [item for item in figure.items if item.kind is Kind.MOLECULE]
        self._templates: dict[int, Template] = {}
        texts = [item for item in figure.items if item.kind is not Kind.MOLECULE]
        self.notes = {item.id for item in texts if item.id in self.in_reactions and self._is_note(item)}
        loose = list(lines_of(item for item in texts if item.id in self.notes or item.id not in self.in_reactions))
        self.tables = find_tables(loose, [item for item in self.molecules if item.id not in self.in_reactions])
        self.in_tables = {item.id for table in self.tables for row in table.rows for _, item in row.molecules}
        is_inside = {line: any(table.box.contains(line.box.centre) for table in self.tables) for line in loose}
        outside = [line for line in loose if not is_inside[line]]
        notes, blocks = gather([item for item in self.molecules if item.id not in self.in_tables], outside)
        self._rows = notes
        inside = [line for line in loose if is_inside[line] and line.text[0].isalnum()]
        self.cases = {item_id: read_cases(rows, self._sole_name(item_id)) for item_id, rows in notes.items()}
        self.cases |= self._labels_in_tables(inside)
        self._hand_over_tables()
        apart = [read_cases(block) for block in blocks]
        self.legends = [legend for cases in apart if (legend := _with_values(cases))]
        # The labels with a result that stand by no molecule.
        self.strays = [case.label for cases in apart for case in cases if case.outcome.is_stated and not case.values]
        mended = without_footnotes(case.label for cases in self.cases.values() for case in cases)
        for case in (case for cases in self.cases.values() for case in cases):
            label = mended.get(case.label, case.label)
            case.label, case.footnotes = label, [*case.label[len(label) :], *case.footnotes]
        self._follow_footnotes()

    def _follow_footnotes(self) -> None:
        """One that cannot be found is still named, so that the entry does not pass for the usual conditions."""
        texts = footnotes_of(self.figure)
        rows = [row.case for table in self.tables for row in table.rows]
        for case in (*rows, *(case for cases in self.cases.values() for case in cases)):
            notes = [texts.get(letter, f"see footnote {letter}") for letter in dict.fromkeys(case.footnotes)]
            case.conditions = ", ".join(filter(None, [case.conditions, *notes]))

    def _hand_over_tables(self) -> None:
        """A small table beside a generic product of a gallery is that product's legend."""
        for table in list(self.tables):
            names = {name for row in table.rows for name in names_in(row.case.values)}
            near = [
                item
                for item in self.molecules
                if names and names <= variables_of(item.structure)
                if item.id not in self.in_tables
            ]
            owner = min(near, key=lambda item: item.box.distance(table.box), default=None)
            if owner and owner.id not in self.in_reactions:
                self.cases[owner.id] = [case for case in self.cases[owner.id] if not case.values]
                self.cases[owner.id] += [row.case for row in table.rows]
                self.tables.remove(table)

    def _is_note(self, text: Item) -> bool:
        """A label that was given the role of the molecule above it."""
        for reaction in self.figure.reactions:
            for role in (role for role in Role if text.id in reaction.ids(role)):
                for other in self.figure.members(reaction, role):
                    across, down = text.box.gaps(other.box)
                    is_under = across < 0 and down < 1.5 * text.box.height and text.box.y0 > other.box.centre[1]
                    if other.kind is Kind.MOLECULE and is_under and (text.kind is Kind.IDENTIFIER or "=" in text.text):
                        return True
        return False

    def _labels_in_tables(self, lines: list[Line]) -> dict[int, list[Case]]:
        molecules = [item for item in self.molecules if item.id in self.in_tables]
        unit = line_height(lines)
        near = [line for line in lines if any(line.box.distance(item.box) < 1.5 * unit for item in molecules)]
        notes, _ = gather(molecules, near)
        return {item_id: read_cases(rows_of(rows))[:1] for item_id, rows in notes.items()}

    def _sole_name(self, item_id: int) -> str:
        names = variables_of(self.figure.item(item_id).structure)
        return names.pop() if len(names) == 1 else ""

    def template(self, item: Item) -> Template | None:
        if item.id not in self._templates and item.structure and item.structure.smiles:
            template = Template.of(item.structure)
            is_in_words = item.kind is not Kind.MOLECULE and template.is_link
            self._templates[item.id] = (
                template.starting_with(plain(item.text).split("-")[0].strip()) if is_in_words else template
            )
        return self._templates.get(item.id)

    def label(self, item_id: int) -> str:
        """That of the drawing itself, and not of one of several cases under it."""
        cases = [case for case in self.cases.get(item_id, ()) if case.label]
        is_own = cases and (not cases[0].values or len(self.cases[item_id]) == 1)
        return cases[0].label if is_own else ""

    def labels_in(self, reaction: Reaction) -> set[str]:
        return {self.label(item_id) for role in Role for item_id in reaction.ids(role)}

    def result(self, reaction: Reaction) -> str:
        """As printed at its products. It has failed only if every one of them has."""
        failures = []
        for item in (item for item in self.figure.members(reaction, Role.PRODUCT) if not self.legend(item)):
            rows = [leading_label(row.text)[1] for row in self._rows.get(item.id, ())]
            words = "\n".join(row for row in rows if take_outcome(row)[0].is_stated)
            if words and not take_outcome(words)[0].failed:
                return words
            failures += [words] if words else []
        return failures[0] if failures and len(failures) == len(set(reaction.products) - self.notes) else ""

    def legend(self, item: Item) -> list[Case]:
        """A molecule's cases that give values, under the names that it has."""
        cases = _with_values(self.cases.get(item.id, []))
        sole = self._sole_name(item.id)
        named = {name for case in cases for name in names_in(case.values)}
        if sole and len(named) == 1 and named.isdisjoint(self._all_names):
            return [replace(case, values={(sole,): next(iter(case.values.values()))}) for case in cases]
        return cases

    @cached_property
    def _all_names(self) -> set[str]:
        return {name for item in self.molecules for name in variables_of(item.structure)} | {"n", "m"}

    def constants(self) -> Values:
        """The groups that are defined once for the whole figure: in its scheme, apart, or in the caption."""
        definitions = [
            re.sub(r"\)$", "", text) if text.count(")") > text.count("(") else text
            for text in _IN_CAPTION.findall(self.figure.caption)
        ]
        in_scheme = [self.legend(item) for item in self.molecules if item.id in self.in_reactions]
        on_arrows = [
            read_cases(list(lines_of(self.figure.members(each, Role.CONDITION)))) for each in self.figure.reactions
        ]
        legends = [
            *self.legends,
            *in_scheme,
            *on_arrows,
            *(read_cases([Line(text, self.figure.box)]) for text in definitions),
        ]
        texts: dict[tuple[str, ...], set[str]] = {}
        for case in (case for cases in legends for case in _with_values(cases)):
            for names, text in case.values.items():
                texts.setdefault(names, set()).add(text)
        return {names: min(found) for names, found in texts.items() if len(found) == 1}

    def compounds(self) -> list[tuple[str, int, Structure]]:
        """Each label, the id of the molecule that it is printed with, and the structure that it stands for."""
        found = []
        for item in self.molecules:
            if not item.structure or not item.structure.smiles:
                continue
            cases = [case for case in self.legend(item) if case.label] if variables_of(item.structure) else []
            if template := cases and self.template(item):
                for case in cases:
                    structure, problems = filled_in(template, case.values)
                    found += [] if problems else [(case.label, item.id, structure)]
            if self.label(item.id) not in ("", *(case.label for case in cases)):
                found.append((self.label(item.id), item.id, item.structure))
        return found


def _with_values(cases: list[Case]) -> list[Case]:
    """`R = alkyl, aryl` describes a scope, and names no case of it."""
    vague = {names for case in cases for names, text in case.values.items() if is_vague(text)}
    return [case for case in cases if case.values and (case.label or vague.isdisjoint(case.values))]
