"""A reaction's conditions, flattened to the fields that the formats have."""

from dataclasses import dataclass

from rxnlens.engine.document import Structure


@dataclass(frozen=True, slots=True)
class Substance:
    name: str
    role: str  # "reagent", "catalyst" or "solvent"
    amount: str = ""  # "1.5 equiv"
    structure: Structure | None = None


@dataclass(frozen=True, slots=True)
class Procedure:
    text: str = ""
    substances: tuple[Substance, ...] = ()
    steps: int = 0
    temperature: str = ""
    celsius: float | None = None
    time: str = ""
    hours: float | None = None
    atmosphere: str = ""
    light: str = ""
    yield_percent: float | None = None
    ee_percent: float | None = None
    dr: str = ""
    failed: bool = False


def procedure_of(figure, reaction, variant):  # type: ignore[no-untyped-def]
    from rxnlens.engine.document import Role
    from rxnlens.export.text import joined_lines

    return Procedure(joined_lines("\n".join(item.text for item in figure.members(reaction, Role.CONDITION))))
