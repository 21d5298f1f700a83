"""The text on an arrow as steps, substances and settings. The original words are always kept."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from rxnlens.engine.chemistry.lists import plain
from rxnlens.engine.chemistry.reagents import Use, find_reagent
from rxnlens.engine.document import Figure, Kind, Reaction, Role
from rxnlens.engine.meaning import quantities
from rxnlens.engine.meaning.captions import follow_keys
from rxnlens.engine.meaning.outcomes import NUMBER, take_outcome
from rxnlens.engine.meaning.substances import Substance, split_outside_brackets, substances_in

LONGEST = 5000  # characters; a longer text is kept as words only
_MARKER = re.compile(
    r"(?:^|(?<=[\n;])|(?<=[;,.] ))\s*(?:or )?(?:\(?(?:[1-9]|[ivx]{1,4}|[a-z])\)(?![-\dA-Za-z]{0,1}-)|[1-9]\.(?!\d)"
    r"|(?:[ivx]{1,4}|[a-h])\.(?= )|[Ss]tep \d[:.]?)\s*"
)
_CLAUSES = re.compile(
    r"(?<!\d)(?<!\d')(?<!\b[NORS]),|,(?![\dNORS]'?[-,'])|[;\n]|\.(?= [A-Z][a-z]+ [a-z])"
    r"|(?<!\S)(?:and|then|or|[Ii]n|[Ww]ith|[Aa]t|for|[Uu]nder|followed by)(?= |$)"
)
_ATMOSPHERE = re.compile(
    r"(?<![\w(=/-])(?:(?:open (?:to )?)?(?P<air>[Aa]ir)|(?P<N2>N2|[Nn]itrogen)"
    r"|(?P<Ar>Ar|[Aa]rgon)|(?P<O2>O2|[Oo]xygen))"
    r"(?: atmosphere| atm\.?)?(?![\w=-]| ?=|\([A-Z])"
)
_LIGHT = re.compile(
    rf"(?:\d+ ?x ?)?(?:{NUMBER} ?W )?"
    r"(?:(?:[Bb]lue|[Gg]reen|[Ww]hite|[Pp]urple|[Vv]iolet|[Rr]ed|[Vv]isible|UV|Kessil)[ -])*"
    r"(?:LEDs?|CFL|(?:[Ss]un)?[Ll]ight|(?:Hg |Xe )?lamp|\bh[νvυ]\b|\bUV(?:-?[ABC])?\b|(?<![Ww]ave )(?<!MW )irradiat\w+)"
    r"|(?:λ(?:max)? ?[=>] ?)?(?:\d{3} ?- ?)?\d{3} ?nm\b"
)
_OTHER_SETTING = re.compile(rf"\b(?:MW|[μm]W|[Mm]icrowave|sealed tube|pH ?=? ?{NUMBER}|{NUMBER} ?(?:W|mA|V))\b")
_LEFT_OUT = re.compile(r"\s*(?:- ?[A-Za-z(\d]|(?:[Ww]ithout|[Nn]o|w/o) )")  # a by-product, or what an entry omits
_REPLACED = re.compile(r"\b(?:instead|in place) of \S+")
_RESULT_OF = re.compile(r"\b(conversion|yield) of \d+[a-z]*\b(?! ?%|\.\d)")  # names a compound that is not added
_LOADING = re.compile(rf"([^\s,;]+) ?\(({NUMBER}) ?%\)|({NUMBER}) ?% ([^\s,;]+)")


@dataclass(frozen=True, slots=True)
class Step:
    text: str
    substances: tuple[Substance, ...] = ()
    temperature: str = ""  # as printed: "0 °C to rt", "reflux"
    celsius: tuple[float, ...] = ()  # in order; room temperature is 25
    time: str = ""
    hours: float | None = None  # in all; the longer end of a range
    atmosphere: str = ""  # "air", "N2", "Ar" or "O2"
    pressure: str = ""
    light: str = ""


@dataclass(frozen=True, slots=True)
class Conditions:
    text: str
    steps: tuple[Step, ...] = ()
    yield_percent: float | None = None
    ee_percent: float | None = None
    dr: str = ""
    failed: bool = False

    @property
    def substances(self) -> tuple[Substance, ...]:
        return tuple(substance for step in self.steps for substance in step.substances)

    def having(self, role: Use) -> tuple[Substance, ...]:
        return tuple(substance for substance in self.substances if substance.role is role)


def conditions_text(figure: Figure, reaction: Reaction) -> str:
    """The words along a reaction's arrow, the caption's in the place of `a, b`, and the result at its product."""
    items = [item for item in figure.members(reaction, Role.CONDITION) if item.kind is not Kind.MOLECULE and item.text]
    items.sort(key=lambda item: (item.box.y0, item.box.x0))
    return "\n".join(filter(None, [*(follow_keys(item.text, figure.caption) for item in items), reaction.result]))


@lru_cache(maxsize=4096)
def parse_conditions(text: str) -> Conditions:
    if len(text) > LONGEST:
        return Conditions(text)
    words = _mended(plain(text))
    outcome, _ = take_outcome(_loadings_marked(words))
    steps = [_step(piece.strip(" \n;,")) for piece in _pieces(words)]
    return Conditions(text, tuple(step for step in steps if step.text), *outcome)


def _mended(text: str) -> str:
    """Joins what a line break has parted: a long name, or a substance and its amount."""
    text = re.sub(r"[^\S\n]+", " ", text).replace(" \n", "\n").replace("\n ", "\n")
    text = re.sub(r"(?<=[a-z]{3})-\n(?=[a-z])", "", text)
    text = re.sub(
        r"(?<=[a-z]{2}yl)\n(?=[a-z]{4})|(?<=[a-z]ic)\n(?=acid|anhydride)|\n(?=rearrangement|reaction|coupling)|(?<=ium)\n(?=[a-z]{4})",
        " ",
        text,
    )
    return re.sub(r"\n(?=\([^()\n]*(?:mol|eq|[mμ]L|\d ?m?M\b|\d:\d(?!.*[de]\.?r)|cat|atm|nm)[^()\n]*\))", " ", text)


def _pieces(text: str) -> list[str]:
    """The steps. What stands before the first marker belongs to the first."""
    before, *pieces = _MARKER.split(text)
    return [f"{before}\n{pieces[0]}", *pieces[1:]] if pieces else [before]


def _loadings_marked(text: str) -> str:
    """`Pd(OAc)2 (5%)` is a loading, not a yield; `10% Pd/C` is neither."""

    def marked(match: re.Match[str]) -> str:
        name, percent = match[1] or match[4], match[2] or match[3]
        reagent = find_reagent(name)
        is_loading = reagent and reagent.use is Use.CATALYST and float(percent) <= 30 and not name.endswith("/C")
        return f"{name} ({percent} mol%)" if is_loading else match[0]

    return _LOADING.sub(marked, text)


def _take(pattern: re.Pattern[str], text: str) -> tuple[list[re.Match[str]], str]:
    return list(pattern.finditer(text)), pattern.sub(",", text)


def _printed(matches: list[re.Match[str]]) -> str:
    return ", ".join(re.sub(r"^[Tt] ?[:=] ?", "", match[0]) for match in matches)


def _step(text: str) -> Step:
    _, rest = take_outcome(_RESULT_OF.sub(r"\1", _loadings_marked(text)))
    temperatures, rest = _take(quantities.TEMPERATURE, rest)
    times, rest = _take(quantities.TIME, rest)
    lights, rest = _take(_LIGHT, rest)
    pressures, rest = _take(quantities.PRESSURE, rest)
    gases, rest = _take(_ATMOSPHERE, rest)
    rest = _REPLACED.sub(",", _OTHER_SETTING.sub(",", rest))
    clauses = [clause for clause in split_outside_brackets(rest, _CLAUSES) if not _LEFT_OUT.match(clause)]
    substances = [substance for clause in clauses if "=" not in clause.split() for substance in substances_in(clause)]
    durations = [duration for duration in map(quantities.hours, times) if duration is not None]
    return Step(
        text,
        _settled(substances),
        _printed(temperatures),
        tuple(value for match in temperatures for value in quantities.celsius(match[0])),
        _printed(times),
        sum(durations) if durations and len(durations) == len(times) else None,
        (gases[0].lastgroup or "") if gases else "",
        _printed(pressures),
        _printed(lights),
    )


def _settled(substances: list[Substance]) -> tuple[Substance, ...]:
    has_solvent = any(substance.role is Use.SOLVENT and substance.smiles != "O" for substance in substances)
    either = Use.REAGENT if has_solvent else Use.SOLVENT
    return tuple(replace(each, role=either) if each.role is Use.EITHER else each for each in substances)
