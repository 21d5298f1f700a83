"""Sound texts, mangled as a misreading, a slip or a faulty model would: each is understood or refused, never a crash.

The rounds are seeded. For a longer search: `FUZZ_ROUNDS=20000 ./test tests/inputs/test_mangled.py`.
"""

import json
import math
import os
import re
from dataclasses import asdict
from random import Random

import pytest
from rdkit import Chem
from sketches import Sketch

from rxnlens.engine.chemistry.build import molecule_of, structure_from_drawing, structure_from_text
from rxnlens.engine.drawing import Atom, Bond, BondKind, Drawing
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.conditions import parse_conditions
from rxnlens.engine.vlm.answers import read_answer
from rxnlens.engine.vlm.asking import AnswerError

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 200))
ODDITIES = [
    *"()[]{}.,;:/\\=#%+-−–~*'\"·°²₂½①٣ß<>|^$?&@ \n\t\0\u00a0\u200b😀",
    *("0", "00", "1", "99", "999", "1e999", "9" * 25, "1/0", "0:0", "1,000.5", "NaN", "n", "R", "H", "13C", "2+"),
]
LABELS = re.split(
    r"\s+",
    """OTBS CO2t-Bu NHBoc (CH2)3OH O(CH2CH2O)2Me 3,5-(CF3)2C6H3 4-MeOC6H4 n-C5H11 Si(CH3)2H NR1R2 PPh3+Br-
    SO3Na NH2·HCl CH=CHPh C≡CTMS [Pd] 18F P(O)(OEt)2 B(OH)2 c-C6H11 2-naphthyl (CH2)n CuSO4·5H2O""",
)
CONDITIONS = [
    "1) n-BuLi (1.2 equiv), THF, −78 °C to rt, 30 min\n2) MeI, 2-3 h, 85%",
    "Pd(OAc)2 (5 mol%), PPh3 (10%), toluene/H2O (4:1, 0.1 M), N2, 1.5 d",
    "H2 (50 psi), 10% Pd/C, MeOH, overnight; 92% yield, 98:2 er, >20:1 dr",
    "(a) NaH, DMF, 273 K; (b) BnBr (2 x 0.5 mmol), 30 W blue LEDs (450 nm), 1 h 30 min, 96% ee",
    "CuSO4·5H2O (cat.), aq. NaOH, pH 7, MW 120 °C, 1/2 h, 60-75% (2 steps)",
]
LEGENDS = [
    "3a: R = Me, R1 = H, n = 1, 85%\n3b: R = Ph, R1 = 4-Cl, n = 2, 60%",
    "R = Me, Et, i-Pr; R1 = H, 3,5-Me2; n = 1-3",
    "3a-c, R = Ph (91%, 95% ee), Bn (trace)",
    "R, R1 = -(CH2)4-, n = 0",
    "1|Me|2-OMe|85a (92:8)",
]
SMILES = ["C[C@H](N)C(=O)O", "*c1ccccc1/C=C/* |$R1;;;;;;;;;R2$|", "[Na+].[O-]c1cc[nH]c1", "[13CH3]N->[Pd]"]
ANSWERS = [
    '[{"reactants": [{"type": "mol", "index": 1}], "conditions": [{"text": "\\u00b5W \\ud83d\\ude00"}], "products": '
    '[{"structure": "2"}]}]',
    '```json\n{"reactions": [{"reactants": [{"type": "mol", "bbox": [1, 20, 300, 400]}], "products": []}]}\n```',
]


def mangled(texts, rounds=ROUNDS):
    for seed in range(rounds):
        random = Random(seed)
        text = random.choice(texts)
        for _ in range(random.randint(1, 3)):
            start = random.randint(0, len(text))
            end, other = start + random.choice((0, 1, 1, 2, 5)), random.choice(texts)
            if (numbers := list(re.finditer(r"\d+", text))) and random.random() < 0.3:
                start, end = random.choice(numbers).span()
            graft = other[random.randrange(len(other)) :][:8]
            patches = ["", random.choice(ODDITIES), random.choice(ODDITIES), graft, text[start:end] * 40]
            text = text[:start] + random.choice(patches) + text[end:]
        yield text


def check_sound(structure):
    if structure.smiles:
        assert Chem.MolFromSmiles(structure.smiles).GetNumHeavyAtoms() == molecule_of(structure).GetNumHeavyAtoms()
        assert structure.smiles.count("*") == len(structure.generic_names)
    else:
        assert structure.problems


def check_label(text):
    for bonds in ((), (Bond(0, 1),), (Bond(0, 1), Bond(0, 2)), (Bond(0, 1, BondKind.DOUBLE),)):
        atoms = (Atom(0, 0, text, box=Box(-5, -5, 40, 5)), Atom(-22, 12), Atom(0, -25))[: len(bonds) + 1]
        check_sound(structure_from_drawing(Drawing(atoms, bonds)))


def check_conditions(text):
    found = parse_conditions(text)
    json.dumps(asdict(found), allow_nan=False)
    assert 0 <= (found.yield_percent or 0) <= 100 and abs(found.ee_percent or 0) <= 100
    assert all(Chem.MolFromSmiles(each.smiles) for each in found.substances if each.smiles)


def check_legend(text):
    generic = "{R}c1ccc({~R1})cc1{(CH2)n}O"
    sketch = Sketch(text).reaction([generic], [generic], "a", notes=["", text])
    for variant in sketch.table("entry|R|R1|yield (er)", "2|H|H|5", text, y=400).variants():
        assert 0 <= (variant.yield_percent or 0) <= 100
        for structure in variant.reactants + variant.products:
            check_sound(structure)


def check_pasted(text):
    try:
        check_sound(structure_from_text(text))
    except RxnlensError as error:
        assert len(str(error).splitlines()) == 1


def check_answer(text):
    try:
        members = [member for step in read_answer(text, 2) for role in step for member in role]
    except AnswerError as error:
        assert "answer" in str(error)
        return
    for member in members:
        if isinstance(member, Box):
            assert all(map(math.isfinite, member))
        else:
            assert member in (1, 2) or member.text.encode() is not None  # half of a surrogate pair could not be saved


@pytest.mark.parametrize(
    ("check", "texts", "share"),
    [
        (check_label, LABELS, 1),
        (check_conditions, CONDITIONS, 1),
        (check_legend, LEGENDS, 0.3),
        (check_pasted, SMILES, 1),
        (check_pasted, [structure_from_text(each).molblock for each in SMILES], 8),
        (check_answer, ANSWERS, 20),
    ],
    ids=["labels", "conditions", "legends", "smiles", "molfiles", "answers"],
)
def test_a_mangled_text_is_understood_or_refused(check, texts, share):
    for text in mangled(texts, round(ROUNDS * share)):
        try:
            check(text)
        except Exception as error:
            error.add_note(f"given {text!r}")
            raise
