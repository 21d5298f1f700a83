import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from rdkit import Chem
from rdkit.Chem import Draw

from rxnlens.cli.main import main
from rxnlens.engine.chemistry.build import structure_from_text
from rxnlens.engine.describe import names
from rxnlens.engine.describe.description import describe
from rxnlens.engine.describe.groups import Family, find_groups, patterns

ASPIRIN = "CC(=O)Oc1ccccc1C(=O)O"


def census(smiles, family=None):
    return {g.name: len(g.places) for g in find_groups(Chem.MolFromSmiles(smiles)) if family in (None, g.family)}


def described(capsys, *words):
    assert main(["describe", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture
def no_java(monkeypatch):
    monkeypatch.setattr(names, "opsin_command", lambda: None)


def test_every_listed_group_is_found_in_its_example():
    assert sum(pattern.family is Family.FUNCTION for pattern in patterns()) >= 165
    assert len({pattern.name for pattern in patterns()}) == len(patterns())
    assert [pattern.name for pattern in patterns() if pattern.name not in census(pattern.example)] == []


@pytest.mark.parametrize(
    ("smiles", "groups"),
    [
        (ASPIRIN, {"carboxylic acid": 1, "ester": 1}),
        ("CC(=O)Nc1ccc(O)cc1", {"secondary amide": 1, "phenol": 1}),
        ("CC(C)(C)OC(=O)N1CCC(=O)CC1", {"carbamate": 1, "ketone": 1}),
        ("OCC1OC(O)C(O)C(O)C1O", {"primary alcohol": 1, "secondary alcohol": 3, "hemiacetal": 1}),
        ("O=CN(C)C", {"tertiary amide": 1}),
        ("O=[N+]([O-])c1ccc(Cl)cc1C(F)(F)F", {"nitro": 1, "aryl chloride": 1, "trifluoromethyl": 1}),
        ("NC(=[NH2+])NCCCC([NH3+])C(=O)[O-]", {"guanidine": 1, "ammonium": 1, "carboxylate": 1}),
        ("C[N+](C)(C)CCOP(=O)([O-])OC", {"quaternary ammonium": 1, "phosphate diester": 1}),
        ("Nc1ccc(cc1)S(N)(=O)=O", {"primary arylamine": 1, "sulfonamide": 1}),
        ("*C(=O)O*", {"ester": 1}),
        ("c1ccncc1", {}),
        ("N.O", {}),
    ],
)
def test_a_group_is_not_also_counted_as_its_parts(smiles, groups):
    assert census(smiles, Family.FUNCTION) == groups


def test_a_fused_system_hides_its_rings():
    assert census("c1ccc2[nH]c(cc2c1)-c1ccccc1", Family.RING) == {"indole": 1, "benzene": 1}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from([pattern.example for pattern in patterns()]), st.integers(1, 1000))
def test_groups_do_not_depend_on_how_the_smiles_is_written(smiles, seed):
    (shuffled,) = Chem.MolToRandomSmilesVect(Chem.MolFromSmiles(smiles), 1, seed)
    assert census(shuffled) == census(smiles)


@pytest.mark.parametrize(
    ("smiles", "words"),
    [
        ("C[C@H](N)C(=O)O", "one stereocentre (configuration given)"),
        ("C[C@H](N)C(C)O", "two stereocentres (configuration given for 1)"),
        ("CC=CC", "one stereogenic double bond (configuration not given)"),
        ("[NH3+]CC(=O)[O-]", "a zwitterion"),
        ("C[N+](=O)[O-]", "a neutral molecule"),
        ("CC(=O)[O-].[Na+]", "a salt of two parts"),
        ("CC(=O)[O-]", "an anion of charge -1"),
        ("O=C1CCCCCCCCCCO1", "a 12-membered macrocycle"),
        ("[*:1]CO", "leaves R1 open"),
    ],
)
def test_the_description_states_what_is_drawn(no_java, smiles, words):
    assert words in describe(structure_from_text(smiles)).text


def test_without_java_only_a_self_checked_name_is_given(no_java):
    molecules = list(map(Chem.MolFromSmiles, ("CCO", "C[CH2]", "OC(=O)[O-].[Na+]", "[2H]OC", "*CO")))
    assert names.iupac_names(molecules) == ["ethanol", None, None, None, None]


@pytest.mark.skipif(not names.opsin_command(), reason="needs Java")
def test_a_name_that_does_not_give_the_molecule_back_is_withheld():
    smiles = "CC(=O)[O-].[Na+]", "C[CH2]", "OB(O)[O-]", "c1ccccc1N=Nc1ccc(O)cc1"
    sodium_acetate, ethyl, borate, dye = names.iupac_names(list(map(Chem.MolFromSmiles, smiles)))
    assert (sodium_acetate, dye) == ("sodium acetate", "4-(phenyldiazenyl)phenol")
    assert ethyl != "ethane"
    assert borate != "boric acid"


def test_a_deeply_nested_name_is_spared_the_slow_self_check(no_java, monkeypatch):
    name, asked = names.openclatura.name, []
    monkeypatch.setattr(names.openclatura, "name", lambda smiles, **options: asked.append(options) or name(smiles))
    assert names.iupac_names([Chem.MolFromSmiles("OC(=O)" + "COC(C)" * 9 + "O")]) == [None]
    assert asked == [{}]


def test_enclosing_marks_nest_in_iupacs_order():
    assert names.nested("3-((4-((2S)-x)oxy)y)pyridin-2(1H)-one") == "3-({4-[(2S)-x]oxy}y)pyridin-2(1H)-one"


def test_json_of_a_smiles(capsys):
    facts = described(capsys, ASPIRIN)
    assert (facts["smiles"], facts["iupac_name"]) == (ASPIRIN, "2-(acetyloxy)benzoic acid")
    assert (facts["formula"], facts["mass"], facts["inchikey"]) == ("C9H8O4", 180.16, "BSYNRYMUTXBXSQ-UHFFFAOYSA-N")
    assert facts["groups"] == ["carboxylic acid", "ester", "benzene", "acetyl"]
    assert facts["group_atoms"]["ester"] == [[1, 2, 3]]
    assert "one ester group" in facts["description"]


def test_a_generic_molecule_has_groups_but_no_name_or_mass(capsys):
    facts = described(capsys, "*C(=O)O")
    assert [facts[key] for key in ("groups", "iupac_name", "mass")] == [["carboxylic acid"], None, None]


def test_a_reaction_loses_and_gains_groups(capsys):
    facts = described(capsys, "CCC(=O)O.NCC>ClCCl>CCC(=O)NCC")
    assert (facts["lost"], facts["gained"]) == ({"carboxylic acid": 1, "primary amine": 1}, {"secondary amide": 1})
    assert facts["products"][0]["iupac_name"] == "N-ethylpropanamide"


def test_a_reactant_over_the_arrow_counts_and_a_base_does_not(capsys):
    facts = described(capsys, "NCC>ClC(=O)c1cccnc1Cl.CCN(CC)CC>CCNC(=O)c1cccnc1Cl")
    assert (facts["lost"], facts["gained"]) == ({"primary amine": 1, "acyl chloride": 1}, {"secondary amide": 1})


def test_a_picture_is_read_and_drawn_with_highlights(capsys, tmp_path):
    Draw.MolToFile(Chem.MolFromSmiles(ASPIRIN), str(tmp_path / "a.png"))
    facts = described(capsys, tmp_path / "a.png", "--draw", tmp_path / "b.png")
    assert facts["groups"][:3] == ["carboxylic acid", "ester", "benzene"]
    molecule = Image.open(tmp_path / "b.png").convert("RGB").crop((0, 0, 640, 480))
    assert sum(count > 300 and len(set(colour)) > 1 for count, colour in molecule.getcolors(10**6)) >= 3
    assert main(["describe", str(tmp_path / "a.png"), "--draw", str(tmp_path / "a.png")]) == 2


def test_a_picture_of_nothing_is_no_failure(capsys, tmp_path):
    Image.new("L", (99, 99), 255).save(tmp_path / "a.png")
    facts = described(capsys, tmp_path / "a.png")
    assert (facts["smiles"], facts["groups"], facts["iupac_name"]) == ("", [], None)


def test_a_smiles_too_long_for_a_file_name(capsys):
    assert described(capsys, "C" * 300)["formula"] == "C300H602"


@pytest.mark.parametrize(
    ("subject", "cause"), [("gone.png", "no such file"), ("C1CC", "not a SMILES"), ("C>C", "written")]
)
def test_what_cannot_be_described_is_named_with_its_cause(capsys, subject, cause):
    assert main(["describe", subject]) == 1
    error = capsys.readouterr().err
    assert subject in error
    assert cause in error
