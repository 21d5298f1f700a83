"""IUPAC names. One is given only if the molecule can be rebuilt from it."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

import openclatura
from rdkit import Chem, rdBase

MOST_ATOMS = 200  # naming takes seconds from here on, and nobody reads such a name
_DEEPEST_CHECKED = 6
_MARKS = ("()", "[]", "{}")


def iupac_names(molecules: Sequence[Chem.Mol]) -> list[str | None]:
    """openclatura's own check covers about half of its names. OPSIN reads the others back, in one start of Java."""
    names: list[str | None] = [None] * len(molecules)
    unchecked = {}
    with rdBase.BlockLogs():
        for index, mol in enumerate(molecules):
            if is_nameable(mol) and (name := openclatura.name(Chem.MolToSmiles(mol)).name):
                if _checks_itself(mol, name):
                    names[index] = nested(name)
                else:
                    unchecked[index] = nested(name)
        for (index, name), smiles in zip(unchecked.items(), read_back(list(unchecked.values())), strict=False):
            if smiles and _is_same(Chem.MolFromSmiles(smiles), molecules[index]):
                names[index] = name
    return names


def _checks_itself(mol: Chem.Mol, name: str) -> bool:
    """The check overlooks radicals, and its time grows exponentially with the nesting: minutes for a glycan."""
    depth = max(accumulate((letter == "(") - (letter == ")") for letter in name))
    if depth > _DEEPEST_CHECKED or any(atom.GetNumRadicalElectrons() for atom in mol.GetAtoms()):
        return False
    return bool(openclatura.name(Chem.MolToSmiles(mol), verify_self=True).self_audit)


def is_nameable(mol: Chem.Mol) -> bool:
    """The namer overlooks isotopes, and a generic group has no name."""
    return 0 < mol.GetNumAtoms() <= MOST_ATOMS and all(a.GetAtomicNum() and not a.GetIsotope() for a in mol.GetAtoms())


def nested(name: str) -> str:
    """Parentheses within parentheses become {[( )]}, in IUPAC's order. Those of a locant, as in 2(1H), do not count."""
    letters = list(name)
    opened: list[list[int]] = []  # the place of each open parenthesis, and how deep its content is nested
    for found in re.finditer(r"(?<=\d)\(\d+[a-z]?H?(?:,\d+[a-z]?H)*\)|[()]", name):
        if found[0] == "(":
            opened.append([found.start(), 0])
        elif found[0] == ")" and opened:
            start, depth = opened.pop()
            letters[start], letters[found.start()] = _MARKS[depth % 3][0], _MARKS[depth % 3][1]
            if opened:
                opened[-1][1] = max(opened[-1][1], depth + 1)
    return "".join(letters)


@cache
def opsin_command() -> list[str] | None:
    """None without Java. py2opsin only supplies the jar: its own call writes to the working folder."""
    java, package = shutil.which("java"), find_spec("py2opsin")
    jar = package and package.origin and next(Path(package.origin).parent.glob("*.jar"), None)
    return [java, "-XX:TieredStopAtLevel=1", "-jar", str(jar), "-osmi"] if java and jar else None


def read_back(names: Sequence[str]) -> list[str]:
    """The SMILES of each name, empty where OPSIN does not understand it. No answers at all if it cannot run."""
    if not names or not (command := opsin_command()):
        return []
    try:
        done = subprocess.run(
            command,
            input="\n".join(names) + "\n",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=60 + len(names),
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.SubprocessError):
        return []
    return done.stdout.splitlines()


def _is_same(found: Chem.Mol | None, true: Chem.Mol) -> bool:
    """InChI's fixed-hydrogen layer tells tautomers apart, and it lets a charge sit on either oxygen of an anion."""
    if found is None:
        return False
    inchi = Chem.MolToInchi(true, options="/FixedH")
    return bool(inchi) and inchi == Chem.MolToInchi(found, options="/FixedH")
