"""Finding a table among loose lines and molecules, ruled or not, and reading its rows."""

import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise

from rxnlens.engine.document import Item
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.footnotes import letters_in_cell
from rxnlens.engine.meaning.identifiers import leading_label
from rxnlens.engine.meaning.legends import NAME, Case
from rxnlens.engine.meaning.notes import Line, is_prose, line_height, on_one_row, rows_of
from rxnlens.engine.meaning.outcomes import NUMBER, Outcome, take_outcome
from rxnlens.engine.meaning.substances import split_outside_brackets


class Column(Enum):
    """The values match the start of a heading; the first that does wins."""

    ENTRY = r"(?i:entr[yi]|run\b|no\.|#|exp\b)"
    YIELD = r"(?i:.*y[il1]e[l1I]d)"
    EE = r"(?i:(?:% ?)?e\.?e)"
    ER = r"(?i:e\.?r\.?[a-h]?\b)"
    DR = r"(?i:d\.?r\.?[a-h]?\b)"
    PRODUCT = r"(?i:prod|comp(?:oun)?d|cpd|adduct)"
    SUBSTRATE = r"(?i:substrate|reactant|starting|SM\b)"
    TIME = r"[Tt]ime|t[a-h]? ?[(\[/] ?(?:h|min|d)"
    TEMPERATURE = r"[Tt]emp|[Tt] ?[(\[/] ?[°o]"
    OTHER_RESULT = r"(?i:conv|ratio|select|TO[NF]|PDI|Mn|r\.?r\b|[EZ][/:][EZ]|\d\w* ?[:/] ?\d)"
    GROUP = rf"{NAME}(?: ?[,/] ?{NAME})*(?: ?[(\[].*)?[a-h]?$"
    CONDITION = r""


_COMMON = re.compile(
    r"(?i:cat|ligand|solvent|base|additive|oxidant|acid|conditions?|reagent|variation|deviation|change|metal|pre-?cat)"
)
_UNIT = re.compile(r"[(\[/] ?(°C|oC|h(?!\])|min|d(?!\])|mol ?%|equiv\.?|eq\.?|mL|M|mmol|atm|bar)(?![A-Za-z\d])")
_WORD = re.compile(r"\S+(?: (?:[(\[][^)\]]*[)\]]\S*|%\S*|°C|h\b))*")  # with the brackets or the unit after it
_IN_BRACKETS = re.compile(r"[(\[][^()\[\]]+[)\]]\S*")
_BLANK = re.compile(r"[-_/]*|[Nn]one")
_DITTO = ("''", "ditto", "〃")


@dataclass
class Row:
    case: Case
    molecules: list[tuple[Column, Item]] = field(default_factory=list)
    labels: list[tuple[Column, str]] = field(default_factory=list)  # the compounds that it names


@dataclass
class Table:
    box: Box
    rows: list[Row]
    has_products: bool  # a column for them


def _column(heading: str) -> Column:
    return next(column for column in Column if re.match(column.value, heading))


def _is_telling(heading: str) -> bool:
    is_result = "=" in heading or re.search(r"\d ?%", heading)
    return not is_result and (_column(heading) is not Column.CONDITION or bool(_COMMON.match(heading)))


def _words(line: Line, word: re.Pattern[str] = _WORD) -> list[Line]:
    """With boxes by their share of the letters."""
    step = line.box.width / len(line.text)
    spans = [match.span() for match in word.finditer(line.text)]
    return [
        Line(line.text[start:end], line.box._replace(x0=line.box.x0 + start * step, x1=line.box.x0 + end * step))
        for start, end in spans
    ]


def find_tables(lines: Sequence[Line], molecules: Sequence[Item]) -> list[Table]:
    tables: list[Table] = []
    seeds = [line for line in lines if _column(line.text) in (Column.ENTRY, Column.YIELD) and _is_telling(line.text)]
    for seed in sorted(seeds, key=lambda line: (_column(line.text) is Column.YIELD, line.box.y0)):
        if is_prose(seed.text) or any(table.box.contains(seed.box.centre) for table in tables):
            continue
        for headings in _side_by_side(_headings(seed, lines)):
            if table := _table(headings, lines, molecules):
                tables.append(table)
    return sorted(tables, key=lambda table: table.box.y0)


def _headings(seed: Line, lines: Sequence[Line]) -> list[Line]:
    """The cells of the seed's row from the left, each joined with a second line above or below it."""
    band = seed.box.grown(0.45 * seed.box.height)
    cells = []
    for line in lines:
        if line.box.gaps(band)[1] < 0 and not re.fullmatch(rf"{NUMBER}[a-z]?", line.text):
            words = _words(line)
            cells += words if sum(_is_telling(word.text) for word in words) >= 3 else [line]
    height = seed.box.height
    # Beside a heading of one line, the first of two lines stands higher.
    own = [cell for cell in cells if -1.2 * height < cell.box.centre[1] - seed.box.centre[1] < 0.8 * height]
    second_row = (line for line in lines if -1 < line.box.y0 - seed.box.y1 + 0.5 * height < 1.5 * height)
    units = [line for line in second_row if line.text[0] in "([" and line not in own]
    names = [cell for cell in own if cell.text[0] not in "(["]
    parts = [part for cell in own + units for part in ([cell] if cell in names else _units_in(cell, names))]
    headings: list[Line] = []
    for cell in sorted(parts, key=lambda cell: cell.box.x0):
        if headings and (cell.box.x0 < headings[-1].box.x1 or (cell not in units and cell.text[0] == "(")):
            first, second = sorted((headings.pop(), cell), key=lambda each: (each.text[0] == "(", each.box.y0))
            cell = Line(f"{first.text} {second.text}", Box.around([first.box, second.box]))
        headings.append(cell)
    return headings


def _units_in(line: Line, names: list[Line]) -> list[Line]:
    """The units of several columns may have been read as one line, which must not tie their headings together."""
    if _spanned(line, names) < 2:
        return [line]
    return [Line(text, box._replace(x0=box.centre[0], x1=box.centre[0])) for text, box in _words(line, _IN_BRACKETS)]


def _side_by_side(headings: list[Line]) -> Iterator[list[Line]]:
    """A long table is often printed as two halves."""
    starts = [index for index, cell in enumerate(headings) if _column(cell.text) is Column.ENTRY] or [0]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        half = headings[start:end]
        if len(half) >= 2 and sum(_is_telling(cell.text) for cell in half) >= 2:
            yield half


def _table(headings: list[Line], lines: Sequence[Line], molecules: Sequence[Item]) -> Table | None:
    head = Box.around(cell.box for cell in headings)
    unit = line_height(headings)

    # Without entry numbers, the labels often stand to the left under no heading.
    left_reach = unit * (2 if _column(headings[0].text) is Column.ENTRY else 4)

    def is_below(box: Box) -> bool:
        return box.centre[1] > head.y1 and box.x1 > head.x0 - left_reach and box.x0 < head.x1 + 2 * unit

    def column_of(box: Box) -> int:
        return min(range(len(headings)), key=lambda index: _distance(box, headings[index].box))

    below = sorted((line for line in lines if is_below(line.box)), key=lambda line: line.box.y0)
    end = next((line.box.y0 for line in below if _ends_table(line, headings)), float("inf"))
    cells = [(column_of(cell.box), cell) for line in below if line.box.y0 < end for cell in _cells(line, headings)]
    anchors = _anchors(cells, [_column(cell.text) for cell in headings], unit)
    if len(anchors) < 2:
        return None
    pitch = statistics.median(after - before for before, after in pairwise(anchors))
    reach = max(0.75 * pitch, unit)
    texts: list[list[tuple[int, Line]]] = [[] for _ in anchors]
    drawn: list[list[tuple[int, Item]]] = [[] for _ in anchors]
    for column, cell in cells:
        if (row := _nearest(anchors, cell.box, reach)) is not None:
            texts[row].append((column, cell))
    for molecule in sorted(molecules, key=lambda item: item.box.x0):
        is_cell = is_below(molecule.box) and molecule.box.x1 > head.x0 and molecule.box.height < 2.5 * pitch
        if is_cell and (row := _nearest(anchors, molecule.box, reach)) is not None:
            drawn[row].append((column_of(molecule.box), molecule))
    has_products = any(_column(headings[column].text) is Column.PRODUCT for row in drawn for column, _ in row)
    rows: list[Row] = []
    above: dict[int, str] = {}
    for row_cells, row_molecules in zip(texts, drawn, strict=True):
        rows.append(_row(headings, row_cells, row_molecules, above))
    return Table(Box.around([head, *(row.case.box for row in rows if row.case.box)]), rows, has_products)


def _distance(cell: Box, heading: Box) -> float:
    """Columns are aligned at the left, at the right or in the middle."""
    aligned = min(abs(cell.x0 - heading.x0), abs(cell.x1 - heading.x1), abs(cell.centre[0] - heading.centre[0]))
    return aligned + 2 * max(cell.gaps(heading)[0], 0)


def _spanned(line: Line, headings: list[Line]) -> int:
    return sum(-line.box.gaps(cell.box)[0] > 0.4 * cell.box.width for cell in headings)


def _ends_table(line: Line, headings: list[Line]) -> bool:
    """A footnote, or the next table."""
    is_footnote = re.match(r"\[?[a-z]\]? ?[A-Z][a-z]{3}", line.text) or is_prose(line.text)
    return bool(is_footnote and _spanned(line, headings) >= 2) or bool(re.match(r"(?i:entry|table \d)", line.text))


def _cells(line: Line, headings: list[Line]) -> list[Line]:
    return _words(line) if _spanned(line, headings) >= 2 else [line]


def _anchors(cells: list[tuple[int, Line]], columns: list[Column], unit: float) -> list[float]:
    """The height of each row: that of each entry number, and of each yield whose number was not read."""
    keys = [columns.index(kind) for kind in (Column.ENTRY, Column.YIELD) if kind in columns] or [0]
    found: list[Box] = []
    for key in keys:
        gaps = [after.y0 - before.y0 for before, after in pairwise(found)]
        room = 0.7 * statistics.median(gaps) if gaps else 0.0
        for column, cell in cells:
            is_new = not any(on_one_row(cell.box, box) or abs(cell.box.y0 - box.y0) < room for box in found)
            if column == key and is_new and cell.text[0] not in "(%" and len(cell.text) < 16:
                found.append(cell.box)
        found.sort(key=lambda box: box.y0)
    heights = [box.centre[1] for box in found]
    # What lies far below the last row is no row.
    for index in range(3, len(heights)):
        widest = max(after - before for before, after in pairwise(heights[:index]))
        if heights[index] - heights[index - 1] > 3 * widest + unit:
            return heights[:index]
    return heights


def _nearest(anchors: list[float], box: Box, reach: float) -> int | None:
    row = min(range(len(anchors)), key=lambda index: abs(anchors[index] - box.centre[1]))
    is_inside = anchors[0] <= box.centre[1] <= anchors[-1]
    return row if is_inside or abs(anchors[row] - box.centre[1]) < reach else None


def _row(
    headings: list[Line], cells: list[tuple[int, Line]], drawn: list[tuple[int, Item]], above: dict[int, str]
) -> Row:
    """`above` holds the last text of each column, for a cell that says "the same"."""
    boxes = [cell.box for _, cell in cells] + [item.box for _, item in drawn]
    row = Row(Case(box=Box.around(boxes)), [(_column(headings[column].text), item) for column, item in drawn])
    entry, conditions = "", []
    for index, heading in enumerate(headings):
        text = " ".join(line.text for line in rows_of([cell for column, cell in cells if column == index], " "))
        text = above[index] = above.get(index, "") if text in _DITTO else text
        column = _column(heading.text)
        is_after_yield = any(_column(other.text) is Column.YIELD for other in headings[:index])
        if column is Column.CONDITION and is_after_yield and not _COMMON.match(heading.text):
            column = Column.OTHER_RESULT
        if column not in (Column.GROUP, Column.CONDITION, Column.PRODUCT, Column.SUBSTRATE):
            text = re.sub(r"(?<![A-Za-z])O(?![A-Za-z])", "0", text)
        if column in (Column.ENTRY, Column.YIELD):
            row.case.footnotes += letters_in_cell(text)
        if column is Column.ENTRY:
            entry = re.sub(r"(?<=\d) ?\[?[a-z](?:,[a-z])*\]?$", "", text)
        elif column is Column.YIELD or (column is Column.OTHER_RESULT and heading.text.lower().startswith("conv")):
            _read_yield(row, text, is_conversion=column is not Column.YIELD)
        elif _BLANK.fullmatch(text):
            continue
        elif column in (Column.EE, Column.ER, Column.DR):
            value = re.sub(r" ?(?:%|\(.*|\[.*|(?<=\d)[a-z].*)", "", text)
            suffix = {Column.EE: "% ee", Column.ER: " er", Column.DR: " dr"}[column]
            row.case.outcome = row.case.outcome.over(take_outcome(value + suffix)[0]._replace(failed=False))
        elif column is Column.GROUP:
            _read_groups(row, heading.text, text)
        elif column in (Column.PRODUCT, Column.SUBSTRATE) or any(place == index for place, _ in drawn):
            label, rest = leading_label(text)
            row.labels += [(column, label)] if label else []
            row.case.outcome = row.case.outcome.over(take_outcome(rest)[0])
        elif column is not Column.OTHER_RESULT:
            conditions.append(_condition(heading.text, text))
    row.case.conditions = ", ".join(conditions)
    named = [label for column, label in row.labels if column is Column.PRODUCT]
    row.case.names_product = bool(named)
    named += [label for column, label in row.labels if row.molecules]
    row.case.label = named[0] if named else entry or "".join(label for _, label in row.labels[:1])
    return row


def _read_yield(row: Row, text: str, is_conversion: bool) -> None:
    """`88`, `88 (3a)`, `3a, 88`, `46 (3)`, `n.d.`"""
    if label := re.search(r"(?:^|[(, /])(\d+[a-z]{1,2}(?=[,/:)]| \(?\d)|[A-Z]\d+[a-z]?)\)?", text):
        row.labels.append((Column.PRODUCT, label[1]))
        text = text.replace(label[1], "", 1)
    text = re.sub(rf"({NUMBER})(?![\d.]| ?%)(?: ?- ?{NUMBER})?", r"\g<0>%", text.strip(" ,/:()"), count=1)
    outcome = take_outcome(text)[0]
    if is_conversion:
        outcome = Outcome(failed=outcome.failed)
    row.case.outcome = outcome.over(row.case.outcome)


def _read_groups(row: Row, heading: str, text: str) -> None:
    """`Me`, `Me (1a)`, `1a, Me`, or `Me/H` under `R1/R2`."""
    names = [name.replace(" ", "") for name in re.findall(NAME, re.sub(r"[(\[].*", "", heading) or heading)]
    if label := re.search(r" ?\((\d+[a-z]{0,2})\)$|,? (\d+[a-z]{1,2})$|^(\d+[a-z]{1,2})[,:]? ", text):
        row.labels.append((Column.GROUP, label[label.lastindex or 0]))
        text = text.replace(label[0], "", 1)
    separator = re.compile(r"/|;|, |,(?!\d[-,])")
    values = [value.strip() for value in split_outside_brackets(text, separator)] if len(names) > 1 else [text]
    if len(values) == len(names):
        row.case.values |= {(name,): value for name, value in zip(names, values, strict=True)}
    else:
        row.case.values[tuple(names)] = text


def _condition(heading: str, text: str) -> str:
    """A bare number takes the unit of its heading: `25` under `T (°C)`, `K2CO3 (2)` under `base (equiv)`."""
    unit = _UNIT.search(heading)
    is_number = re.fullmatch(rf"[-<>]?{NUMBER}", text)
    if not unit:  # under `catalyst` a number is a label, and elsewhere it says nothing without its heading
        return f"{heading} = {text}" if is_number and not _COMMON.match(heading) else text
    if is_number:
        is_setting = _column(heading) in (Column.TIME, Column.TEMPERATURE)
        return f"{text} {unit[1]}" if is_setting else f"{heading[: unit.start()].strip()} ({text} {unit[1]})"
    return re.sub(rf"\(({NUMBER})\)$", rf"(\1 {unit[1]})", text)
