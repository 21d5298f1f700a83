"""Yield, ee and dr, wherever they are printed: on an arrow, under a product or in a cell."""

import re
from typing import NamedTuple

NUMBER = r"(?<!\d)\d{1,12}(?:\.\d+)?(?!\d)"  # whole and bounded, or a run of digits takes seconds and gives infinity
_NOTE = r"(?:\[[a-z](?:,[a-z])*\]|[a-z](?:,[a-z])*\b)?"  # a footnote's letter, flattened into the line
_BOUND = r"(?:[<>≥≤~] ?)?"
_RATIO = rf"{_BOUND}{NUMBER} ?[:/] ?{_BOUND}{NUMBER}(?: ?: ?{NUMBER})*"
_EE = r"e\.?e\.?"
_SELECTIVITIES = {
    "ee": (rf"{_BOUND}-?{NUMBER} ?%?", _EE),
    "er": (_RATIO, r"e\.?r\.?"),
    "dr": (_RATIO, r"d\.?r\.?"),
    "other": (rf"{_RATIO}|{_BOUND}{NUMBER} ?%", r"r\.?r\.?|d\.?e\.?|es|[EZ] ?[/:] ?[EZ]|conv(?:\.|ersion)?|brsm"),
}
# Whether a value stands before or after its name, it is the one that no comma parts from it.
_AFTER = {
    kind: re.compile(rf"({value}) ?(?:{name}){_NOTE}(?![A-Za-z]| ?[=:])")
    for kind, (value, name) in _SELECTIVITIES.items()
}
_BEFORE = {
    kind: re.compile(rf"(?<![A-Za-z])(?:{name}) ?[=:]? ?({value})") for kind, (value, name) in _SELECTIVITIES.items()
}
_YIELD = re.compile(
    rf"(?:[Yy]ields?:? ?=? ?)?(?P<bound>up to |[<>≥≤~+] ?|ca\. ?)?(?<![\d.])(?P<low>{NUMBER} ?%? ?(?:-|to) ?)?"
    rf"(?P<value>\d{{1,3}}(?:\.\d+)?) ?%{_NOTE}(?! ?(?:mol|[vw]/[vw]|wt|aq|recover|D\b|sol))"
    r"(?:(?: ?(?:isolated|overall|combined|total|NMR|GC|HPLC))* ?yields?" + _NOTE + r"|(?! ?(?!NMR|GC)[A-Z][A-Za-z\d]))"
)
_QUANTITATIVE = re.compile(r"\b[Qq]uant(?:\.|itative|\b)(?: yield)?")
_FAILURE = re.compile(
    r"(?<![A-Za-z])(?:traces?|n\. ?[dr]\.?|n[dr](?=\b)|n\.p\.|no (?:reaction|product|conversion|rxn)"
    r"|not (?:detected|observed|formed|obtained|found)|decomp(?:\.|osed|osition)?|complex mixture|messy|failed"
    rf"|unsuccessful|unreactive){_NOTE}(?![A-Za-z(0-9])(?! (?:of|amounts?|H2O|water|acid))",
    re.IGNORECASE,
)
_UNMEASURED = re.compile(rf"\b(?:{_EE}|d\.?r\.?) ?[=:]? ?n\.? ?d\.?|n\.? ?d\.? (?:{_EE}|d\.?r\.?)", re.IGNORECASE)


class Outcome(NamedTuple):
    yield_percent: float | None = None  # None for a range or an upper bound too
    ee_percent: float | None = None
    dr: str = ""
    failed: bool = False

    @property
    def is_stated(self) -> bool:
        return self != Outcome()

    def over(self, other: "Outcome") -> "Outcome":
        """This, with the other's values where it has none."""
        has_yield = self.failed or self.yield_percent is not None
        return Outcome(
            self.yield_percent if has_yield else other.yield_percent,
            other.ee_percent if self.ee_percent is None else self.ee_percent,
            self.dr or other.dr,
            self.failed if has_yield else other.failed,
        )


def take_outcome(text: str) -> tuple[Outcome, str]:
    """The first of each value in a plain text, and the text without any of them."""
    found: dict[str, str] = {}
    text = _UNMEASURED.sub("", text)
    # In "85% ee 92%" the name comes first; in "85% ee, 92%" it comes last.
    for patterns in (_BEFORE, _AFTER) if re.search(r"% ee \d+ ?%(?! ?yield)", text) else (_AFTER, _BEFORE):
        for kind, pattern in patterns.items():
            if match := pattern.search(text):
                found.setdefault(kind, match[1].replace(" ", ""))
                text = pattern.sub("", text)
    yields = [match for match in _YIELD.finditer(text) if _is_yield(match)]
    for match in reversed(yields):
        text = text[: match.start()] + text[match.end() :]
    value, failed = _value(yields[0]) if yields else (None, bool(_FAILURE.search(text)))
    if not yields and _QUANTITATIVE.search(text):
        value = 100.0
    rest = _FAILURE.sub("", _QUANTITATIVE.sub("", text))
    return Outcome(value, _excess(found), found.get("dr", "").replace("/", ":"), failed), rest


def _is_yield(match: re.Match[str]) -> bool:
    before = match.string[: match.start()].rstrip()
    return float(match["value"]) <= 100 and not before.endswith(("mol", "wt", "aq.", "aq"))


def _value(match: re.Match[str]) -> tuple[float | None, bool]:
    value, bound = float(match["value"]), (match["bound"] or "").strip()
    if bound in ("<", "≤"):
        return None, value <= 10
    return (None, False) if match["low"] or bound in ("up to", "+") else (value, value == 0)


def _excess(found: dict[str, str]) -> float | None:
    numbers = [float(number) for number in re.findall(f"-?{NUMBER}", found.get("ee") or found.get("er", ""))]
    if "ee" in found:
        return numbers[0] if abs(numbers[0]) <= 100 else None
    total = sum(numbers)
    return round(100 * abs(numbers[0] - numbers[1]) / total, 1) if len(numbers) == 2 and total else None
