"""CDXML: one ChemDraw sheet with a row for each reaction, its conditions under the arrow."""

import math
import textwrap
from itertools import count
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rxnlens.engine.geometry import Box
from rxnlens.export.cdxml_molecule import FONT, POINTS, Fragments, add_text, place
from rxnlens.export.fields import caveat, fields_of
from rxnlens.export.job import Job
from rxnlens.export.layout import GAP, SHORTEST_ARROW, lay_out
from rxnlens.export.records import Record
from rxnlens.export.text import one_line

MARGIN = 36  # all lengths here are in points
LINE = 12
LETTER = 5.5  # about the width of one
PAGE = 540, 720
TALLEST = 30_000  # ChemDraw's coordinates end at 32,767
_PROVENANCE = ("source", "doi", "page", "figure", "entry", "box", "confidence", "status", "corrected")


def write(job: Job) -> None:
    ids = map(str, count(10))
    root = Element("CDXML", CreationProgram="rxnlens", BondLength=f"{1.5 * POINTS:g}", LabelFont=FONT, CaptionFont=FONT)
    root.attrib |= {"LabelSize": "10", "LabelFace": "96", "CaptionSize": "10", "LineWidth": "0.6", "BoldWidth": "2"}
    SubElement(SubElement(root, "fonttable"), "font", id=FONT, charset="iso-8859-1", name="Arial")
    page = SubElement(root, "page", id="1")
    used = last = Box(MARGIN, MARGIN, MARGIN, MARGIN)
    for record in job.records():
        corner = (last.x0, last.y1 + 2 * LINE) if last.y1 < TALLEST else (used.x1 + MARGIN, MARGIN)
        last = _add_row(page, record, Fragments(ids, superatoms=job.options.superatoms), *corner)
        used = Box.around([used, last])
    wide, high = math.ceil(used.x1 / PAGE[0]), math.ceil(used.y1 / PAGE[1])
    page.attrib |= {
        "BoundingBox": place(0, 0, wide * PAGE[0], high * PAGE[1]),
        "WidthPages": str(wide),
        "HeightPages": str(high),
    }
    if wide * high > 100:
        job.warn(
            f"The sheet is {wide * high} pages large, which an editor may refuse: export fewer reactions at a time"
        )
    indent(root, "")
    with job.open() as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode") + "\n")


def _add_row(page: Element, record: Record, fragments: Fragments, left: float, top: float) -> Box:
    ids = fragments.ids
    fields = fields_of(record)
    facts = [f"{name} {one_line(fields[name])}" for name in _PROVENANCE if name in fields]
    heading = textwrap.wrap(f"{caveat(record)} {record.id}: {', '.join(facts)}".strip(), 100)
    add_text(page, "\n".join(heading), left, top, id=next(ids), InterpretChemically="no")

    words = textwrap.wrap(one_line(record.procedure.text), 44)
    words += [f"yield {fields['yield_percent']}%"] if record.variant and "yield_percent" in fields else []
    molecules = [[fragments.molecule(compound) for compound in side] for side in record.roles.values()]
    reactants, agents, products = ([molecule.bounds for molecule in side] for side in molecules)
    arrow_length = max(SHORTEST_ARROW, max(map(len, words), default=0) * LETTER / POINTS)
    layout = lay_out(reactants, agents, products, arrow_length)
    x, y = left + GAP * POINTS, top + (len(heading) + 1) * LINE + layout.box.y1 * POINTS

    shifts = iter(layout.shifts)
    members: list[list[str]] = [[], [], []]
    for side, compounds, numbers in zip(molecules, record.roles.values(), members, strict=True):
        for molecule, compound in zip(side, compounds, strict=True):
            dx, dy = next(shifts)
            fragment = fragments.draw(molecule, (x + dx * POINTS, y - dy * POINTS))
            page.append(fragment)
            numbers.append(fragment.attrib["id"])
            if compound.label and compounds is not record.agents:
                under = x + (dx + molecule.bounds.centre[0]) * POINTS, y - (dy + molecule.bounds.y0) * POINTS + 2 * LINE
                add_text(
                    page, compound.label[:30], *under, id=next(ids), Justification="Center", InterpretChemically="no"
                )
    for plus in layout.pluses:
        add_text(page, "+", x + plus * POINTS, y + 4, id=next(ids), Justification="Center")

    tail, head = x + layout.tail * POINTS, x + layout.head * POINTS
    arrow = SubElement(page, "arrow", id=next(ids), BoundingBox=place(tail, y - 3, head, y + 3), FillType="None")
    arrow.attrib |= {
        "ArrowheadHead": "Full",
        "ArrowheadType": "Solid",
        "HeadSize": "1000",
        "ArrowheadCenterSize": "875",
    }
    arrow.attrib |= {"ArrowheadWidth": "250", "Tail3D": place(tail, y, 0), "Head3D": place(head, y, 0)}
    step = Element("step", id=next(ids), ReactionStepArrows=arrow.attrib["id"])
    for name, numbers in zip(("Reactants", "ObjectsAboveArrow", "Products"), members, strict=True):
        if numbers:
            step.set(f"ReactionStep{name}", " ".join(numbers))
    if words:
        below = add_text(
            page, "\n".join(words), (tail + head) / 2, y + 1.3 * LINE, id=next(ids), Justification="Center"
        )
        below.set("InterpretChemically", "no")
        step.set("ReactionStepObjectsBelowArrow", below.attrib["id"])
    SubElement(page, "scheme", id=next(ids)).append(step)

    right = max(x + (layout.box.x1 + GAP) * POINTS, left + max(map(len, heading)) * LETTER)
    return Box(left, top, right, y + max(-layout.box.y0 * POINTS + 2 * LINE, (len(words) + 1) * LINE))
