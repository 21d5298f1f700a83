"""Following the letters on an arrow to the "Reagents and conditions" of the caption."""

import re

from rxnlens.engine.chemistry.lists import plain

_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv"]
_SERIES = (_ROMAN, list("abcdefghijklmnopqrstuvwxyz"), [str(number) for number in range(1, 21)])
_KEY = r"[ivx]{1,4}|[a-z]|\d{1,2}"
_KEYS = re.compile(rf"\(?(?:{_KEY})[).]?(?:(?: ?[,;-] ?| or | and | then | |\n)\(?(?:{_KEY})[).]?)*")
_START = re.compile(r"(?:reagents?|conditions?)[a-z ,]{0,30}[:.]", re.IGNORECASE)


def follow_keys(text: str, caption: str) -> str:
    """The caption's words for a text such as `a, b` or `i-iii`; any other text as it is."""
    bare = plain(text).strip()
    if not caption or not _KEYS.fullmatch(bare):
        return text
    keys = re.findall(rf"\b(?:{_KEY})\b", bare)
    # Elsewhere in a caption, (1) and (2) are compounds.
    for series in _SERIES if _START.search(caption) else _SERIES[:2]:
        entries = _entries(" ".join(plain(caption).split()), series)
        if all(key in entries for key in keys):
            if "-" in bare and len(keys) == 2:
                keys = series[series.index(keys[0]) : series.index(keys[1]) + 1] or keys
            if len(keys) == 1:
                return entries[keys[0]]
            return ("\nor " if " or " in bare else "\n").join(f"({key}) {entries[key]}" for key in keys)
    return text


def _entries(caption: str, series: list[str]) -> dict[str, str]:
    """Keys count only in their order, so that the `(i)` inside entry `(c)` is not taken for one."""
    start = _START.search(caption)
    position = start.end() if start else 0
    marks = []
    for key in series:
        mark = re.compile(rf"(?:(?<=[\s;:.])|^)\(?{key}\)|(?:(?<=[;:.] )|(?<=[;:])){key}[,.:] ").search(
            caption, position
        )
        if not mark:
            break
        marks.append((key, mark))
        position = mark.end()
    entries = {}
    for index, (key, mark) in enumerate(marks):
        words = caption[mark.end() : marks[index + 1][1].start() if index + 1 < len(marks) else None]
        if index + 1 == len(marks):  # abbreviations are often spelt out after the last entry
            words = re.split(r"\. (?=\S+ ?= ?|[A-Z][a-z]+ [a-z]+ )", words)[0]
        entries[key] = words.strip(" ;,.")
    return entries
