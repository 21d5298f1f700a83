"""Compound labels as they are printed: `3a`, `(±)-12`, `L1`, `IV`, `quinine (7)`."""

import re
from collections import Counter
from collections.abc import Iterable

_PREFIX = r"(?:\((?:[\d,]*[RSEZ]\*?,?)+\) ?- ?|\([+±-]\) ?- ?|(?:rac|ent|epi|cis|trans|syn|anti|endo|exo|[EZ])-)"
_CORE = r"\d{1,3}(?:[a-z]{1,3}(?:-[A-Z]\w{1,3})?|[A-Z])?(?:-\d*[a-zI]{1,2}\b)?"
_CORE += r"|[A-Z]{1,3}-?\d{1,3}[a-z]?|[IVX]{1,5}[a-z]?|[A-Z]"
LABEL = rf"{_PREFIX}?(?:{_CORE})'*"
_NOT_A_QUANTITY = (
    r"(?!,\d[-,]| ?(?:%|°|=|[:/.] ?\d+(?![\da-z]))| (?:h|d|min|m?mol|eq\w*|m?g|mL|M|nm|steps?|examples?|days?|K|W)\b)"
)
_LEADING = re.compile(rf"\(?({LABEL})\)?(?:\[[a-z,]+\])?(?=$|[\s,:;(]|/\d+[a-z]|\.(?!\d)){_NOT_A_QUANTITY}")
_AFTER_NAME = re.compile(rf"[a-z]{{4}}(?: [A-Z]\d?)? [(\[]?({_PREFIX}?\d{{1,3}}[a-z]?'*)[)\]]?$")
_FORMULA = re.compile(r"(?:[HNOFI]|CO|NH|CF|CH|SO|NO|BF|PF|CS)\d|[HNO]")


def leading_label(text: str) -> tuple[str, str]:
    """The label that a text starts with, or "", and the rest."""
    match = _LEADING.match(text)
    if not match or _FORMULA.fullmatch(match[1]) or re.fullmatch(r"\d+(?:eq|min|mol|nm)", match[1]):
        return "", text
    label = re.sub(r"(?<=\d)I$|(?<=[a-z]-)I$", "l", match[1].replace(" ", ""))  # the two print alike
    return label, re.sub(r"^/\w+", "", text[match.end() :]).lstrip(" .:,")


def label_of(text: str) -> str:
    """Of a text that is a label and no more, or a name followed by one."""
    label, rest = leading_label(text.strip())
    if label and not rest:
        return label
    match = _AFTER_NAME.search(text)
    return match[1] if match else ""


def series_of(label: str) -> str:
    """What 3a and 3b have in common."""
    match = re.fullmatch(rf"{_PREFIX}?(\d+).*", label)
    return match[1] if match else ""


def letters_of(label: str) -> str:
    """What 1a and 3a have in common."""
    match = re.search(r"\d([a-z]+)'*$", label)
    return match[1] if match else ""


def without_footnotes(labels: Iterable[str]) -> dict[str, str]:
    """`6c` with a raised `b` is read as `6cb`: in a series of single letters, a second one that tells nothing apart."""
    labels = set(labels)
    series = [match for label in labels if (match := re.fullmatch(r"(\d+)([a-z])([a-z]*)", label))]
    series += [match for label in labels if (match := re.fullmatch(r"([A-Z])(\d+)([a-z]?)", label))]
    stems = Counter(match[1] + match[2] for match in series)
    short = Counter(match[1] for match in series if not match[3])
    # After 3z come 3aa and 3ab, and 3ab is also what 1a and 2b give.
    return {
        match[0]: match[1] + match[2]
        for match in series
        if match[3] and stems[match[1] + match[2]] == 1 and short[match[1]] >= 2 and match[2] != "a"
    }
