"""The numbers in conditions: temperatures, times and amounts."""

import re

from rxnlens.engine.meaning.outcomes import NUMBER

ROOM_CELSIUS = 25.0
_DEGREES = r"(?: ?[°o]\s?C\b|°| ?deg(?:rees)?\.? ?C\b| C\b)"
_ROOM = r"(?<![A-Za-z])(?:r\.? ?t\b\.?|R\.?T\b\.?|[Rr]oom temp(?:erature|\.)?|[Aa]mbient(?: temp(?:erature|\.))?)"
_SIGNED = rf"(?:[-+] ?)?{NUMBER}"
_LINK = r" ?(?:to|then|→|->|-|~) ?"
HEATING = r"\b[Rr]eflux(?:ing|ed)?\b|Δ|∆|\b[Hh]eat(?:ing)?\b"
_ONE_TEMPERATURE = rf"(?:(?<![\w.)]){_SIGNED}(?:{_DEGREES}| K\b)|{_ROOM}|{HEATING})"
TEMPERATURE = re.compile(
    rf"(?:\bT ?[:=] ?)?(?:(?<![\w.)]){_SIGNED}{_LINK})?{_ONE_TEMPERATURE}"
    rf"(?:{_LINK}(?:{_SIGNED}{_DEGREES}|{_ONE_TEMPERATURE}))*"
)
_HOURS = {"s": 1 / 3600, "m": 1 / 60, "h": 1.0, "d": 24.0, "w": 168.0}
_TIME_UNIT = r"(?:hours?|hrs?|h|minutes?|mins?|seconds?|secs?|days?|weeks?)\b|(?<= )[ds]\b(?!\.r)"
TIME = re.compile(
    rf"(?:\bt ?[:=] ?)?(?<![\w.])(?:{NUMBER} ?(?:{_TIME_UNIT})?{_LINK})?(?P<value>{NUMBER}) ?(?P<unit>{_TIME_UNIT})"
    r"(?!-[A-Za-z])|\b[Oo]ver ?night\b|\bo[/.]n\b\.?"
)
PRESSURE = re.compile(rf"(?<![\w.]){NUMBER} ?(?:atm|m?bar|psi|[Mk]Pa|[Tt]orr|mmHg)\b\.?|\bballoon\b")
_SOME = rf"(?<![\w.])(?:{NUMBER} ?- ?)?({NUMBER})"
EQUIVALENTS = re.compile(rf"{_SOME} ?(?:[Ee]quiv(?:alents?)?|[Ee]q)s?\b\.?")
MOL_PERCENT = re.compile(rf"{_SOME} ?(?:mol\.?[ -]?%|% ?mol\b)")
VOLUME = re.compile(rf"{_SOME} ?(?:[mμu][Ll]|L)\b")
OTHER_AMOUNT = re.compile(
    rf"{_SOME} ?(?:[mμu]?mol(?:/L)?\b|[mμ]?[gM]\b|N\b(?![,-])|(?:wt\.? ?)?%(?: ?(?:[vw]/[vw]|wt))?)"
    rf"|(?<![\w.,]){NUMBER}(?: ?[:/] ?{NUMBER})+(?: ?v/v)?(?![\w-])|\b[vw]/[vw]\b|\b[xy] (?:mol ?%|equiv\.?)"
)


def celsius(words: str) -> tuple[float, ...]:
    """Each temperature of a `TEMPERATURE` match that is a number or the room's."""
    # A dash after a number or a unit is a range's, not a minus.
    values = re.findall(rf"({_ROOM})|((?<![\dC°t])(?<![\dC] )- ?)?({NUMBER})", words)
    offset = -273.15 if words.endswith("K") else 0.0
    return tuple(
        ROOM_CELSIUS if room else round(float(number) * (-1 if minus else 1) + offset, 2)
        for room, minus, number in values
    )


def hours(match: re.Match[str]) -> float | None:
    """Of a `TIME` match; the longer end of a range. None for "overnight"."""
    return round(float(match["value"]) * _HOURS[match["unit"][0]], 4) if match["value"] else None
