"""The JSON in which a model lists reactions: its schema, and reading and writing it."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rxnlens.engine.document import Figure, Item, Kind, Role
from rxnlens.engine.geometry import Box
from rxnlens.engine.vlm.asking import LOOPING, GarbledError, is_looping
from rxnlens.engine.vlm.marks import View
from rxnlens.engine.vlm.options import Form

GRID = 1000  # BROS gives places in thousandths of the picture, whatever size the model's processor makes it
_TYPES = {Kind.TEXT: "txt", Kind.IDENTIFIER: "idt"}
_MOST_MEMBERS = 16  # in one role


class Words(NamedTuple):
    kind: Kind
    text: str


Member = int | Box | Words  # a mark's number, a box on the grid, or print
Step = tuple[tuple[Member, ...], ...]  # the members of each role


def schema_of(form: Form, count: int) -> dict[str, Any]:
    """For a picture with `count` marks."""
    number, words = {"enum": list(range(1, count + 1))}, {"type": "string", "minLength": 1, "maxLength": 400}
    if form is Form.CHECKPOINT:
        kinds = [_record(structure=number)] * bool(count) + [_record(text=words), _record(identifier=words)]
    else:
        kinds = [_record(type={"enum": list(_TYPES.values())}, content=words)]
        if form is Form.BROS:
            corners = _array({"type": "integer", "minimum": 0, "maximum": GRID}, 4, 4)
            kinds.insert(0, _record(type={"enum": ["mol"]}, bbox=corners))
        elif count:
            kinds.insert(0, _record(type={"enum": ["mol"]}, index=number))
    roles = {role.value: _array({"anyOf": kinds}, int(role is not Role.CONDITION), _MOST_MEMBERS) for role in Role}
    return {"type": "array", "items": _record(**roles)}


def _record(**fields: object) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _array(items: object, least: int, most: int) -> dict[str, Any]:
    return {"type": "array", "items": items, "minItems": least, "maxItems": most}


def read_answer(text: str, count: int) -> list[Step]:
    """In any of the forms. Not every server enforces the schema, so nothing is taken on trust."""
    text = text.rpartition("</think>")[2].strip()
    fenced = re.search(r"```(?:json)?(.*?)```", text, re.DOTALL)
    try:
        listed = json.loads(fenced[1] if fenced else text)
    except (ValueError, RecursionError):
        shown = " ".join(text.split())[:60]
        raise GarbledError(LOOPING if is_looping(text) else f"the answer is cut off or not JSON: “{shown}”") from None
    listed = listed.get("reactions") if isinstance(listed, dict) else listed
    if not isinstance(listed, list):
        raise GarbledError("the answer is not a list of reactions")
    steps = [_step(entry, count) for entry in listed]
    if any(steps.count(step) > 2 for step in set(steps)):
        raise GarbledError(LOOPING)
    return list(dict.fromkeys(steps))


def _step(entry: object, count: int) -> Step:
    match entry:
        case {"reactants": list(reactants), "products": list(products), **rest}:
            if isinstance(conditions := rest.get("conditions", []), list):
                return tuple(tuple(_member(each, count) for each in role) for role in (reactants, conditions, products))
    raise GarbledError("a reaction in the answer lacks its list of reactants, conditions or products")


def _member(entry: object, count: int) -> Member:
    match entry:
        case {"type": "mol", "index": int() | str() as number} | {"structure": int() | str() as number}:
            if str(number) not in map(str, range(1, count + 1)):
                raise GarbledError(f"the answer names molecule {str(number)[:10]}, but the figure has {count}")
            return int(number)
        case {"type": "mol", "bbox": [_, _, _, _] as box} if all(map(_is_place, box)):
            return Box(*box)
        case {"type": "txt", "content": str(text)} | {"text": str(text)}:
            return Words(Kind.TEXT, text.encode(errors="replace").decode())  # JSON can spell half a character
        case {"type": "idt", "content": str(text)} | {"identifier": str(text)}:
            return Words(Kind.IDENTIFIER, text.encode(errors="replace").decode())
    raise GarbledError(f"the answer holds an item of no known form: {json.dumps(entry)[:60]}")


def _is_place(edge: object) -> bool:
    return isinstance(edge, int | float) and abs(edge) < 10 * GRID


def write_answer(figure: Figure, view: View, form: Form) -> str:
    """The answer that a model should give."""

    def entries(items: Sequence[Item]) -> list[dict[str, object]]:
        return [_entry(item, view, form) for item in items if item.kind is Kind.MOLECULE or item.text.strip()]

    steps = [{role.value: entries(figure.members(each, role)) for role in Role} for each in figure.reactions]
    return json.dumps([step for step in steps if step["reactants"] and step["products"]], ensure_ascii=False)


def _entry(item: Item, view: View, form: Form) -> dict[str, object]:
    if item.kind is not Kind.MOLECULE:
        text = " ".join(item.text.split())
        return {item.kind.value: text} if form is Form.CHECKPOINT else {"type": _TYPES[item.kind], "content": text}
    if form is Form.BROS:
        return {"type": "mol", "bbox": [min(max(round(edge), 0), GRID) for edge in on_grid(view, item.id)]}
    number = list(view.molecules).index(item.id) + 1
    return {"structure": number} if form is Form.CHECKPOINT else {"type": "mol", "index": number}


def on_grid(view: View, item_id: int) -> Box:
    return Box(*(GRID * edge / side for edge, side in zip(view.molecules[item_id], view.picture.size * 2, strict=True)))
