"""Checking the text that was read from pixels against a PDF's own text layer."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from rxnlens.engine.document import Item, Kind
from rxnlens.engine.pages.content import TextLine
from rxnlens.engine.text.lines import typed


def with_stated_text(item: Item, layer: Sequence[TextLine]) -> Item:
    """Takes the layer's letters where it agrees with the pixels on the whole.

    The pixels keep the last word on signs and Greek letters, which symbol fonts store as other characters: in some
    publishers' files the layer has `80 8C` for `80 °C`.
    """
    if item.kind is Kind.MOLECULE:
        return item
    stated = [typed(line.text) for line in layer if line.is_visible and line.box.shared_area(item.box)]
    if not stated:
        return item
    lines = [_mended(line, stated) for line in item.text.split("\n")]
    is_confirmed = {line.replace(" ", "") for line in lines} <= {line.replace(" ", "") for line in stated}
    return replace(item, text="\n".join(lines), confidence=1.0 if is_confirmed else item.confidence)


def _mended(read: str, stated: list[str]) -> str:
    closest = min(stated, key=lambda line: Levenshtein.normalized_distance(read, line))
    if Levenshtein.normalized_distance(read, closest) > 0.34:
        return read
    mended = ""
    for change in Levenshtein.opcodes(read, closest):
        ours, theirs = read[change.src_start : change.src_end], closest[change.dest_start : change.dest_end]
        is_letter_for_letter = change.tag == "replace" and ours.isascii() and ours.isalnum() and theirs.isalnum()
        around = read[max(change.src_start - 1, 0) : change.src_end + 1]
        is_read_twice = change.tag == "delete" and ours.isalnum() and 2 * ours in around
        mended += theirs if is_letter_for_letter or is_read_twice else ours
    return mended
