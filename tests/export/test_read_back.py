"""Another program must find the same molecules in the same roles."""

import pytest
from export_readers import READERS, canonical, cdxml_steps, from_text, rows, toolkit
from export_samples import document, figure, structure, substituted
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rdkit import Chem
from rdkit.Chem import rdChemReactions

from rxnlens.engine.drawing import BondKind
from rxnlens.export.clipboard import TEXT, WINDOWS_MDL, copy_molecule, copy_reaction, copy_reaction_smiles
from rxnlens.export.formats import FORMATS, write
from rxnlens.export.options import Options

CORES = [
    "C[C@H]({})C(=O)O",
    "C[C@@H]({})c1cc[nH]c1",
    "C/C=C/C{}",
    "C/C=C\\C{}",
    "CC=CC{}",
    "O=C1CC[C@H]2C[C@@]12{}",
    "[Na+].[O-]C(=O)C{}",
    "Cl.NCC{}",
    "[2H]C([2H])([2H])[13CH2]{}",
    "[O-][N+](=O)c1ccccc1{}",
    "C[S@](=O)CC{}",
    "C[C@]12CC[C@H](C1(C)C)C[C@H]2{}",
    "C[CH]C{}",
    "Br[Mg]C{}",
]
GROUPS = ["Cl", "N", "*", "OC", "C#N", "[C@H](F)CC", "B(O)O"]
LABELS = ["OTBS", "Ph", "NHBoc", "CO2Et", "CO2R", "OMe", "R1", "Ar", "Ts", "NO2", "CF3", "OH"]
molecules = st.one_of(
    st.builds(lambda core, group: structure(core.format(group)), st.sampled_from(CORES), st.sampled_from(GROUPS)),
    st.builds(substituted, *[st.sampled_from(LABELS)] * 2, st.sampled_from([BondKind.WEDGE, BondKind.HASH])),
    st.sampled_from(["O", "[Pd]", "C", "[K+].[K+].[O-]C([O-])=O", "[H][H]", "[H-].[Na+]", "[NH3]->[Pt](Cl)Cl"]).map(
        structure
    ),
)
reactions = st.tuples(*(st.lists(molecules, min_size=least, max_size=3) for least in (1, 0, 1)))
options = st.builds(Options, v3000=st.booleans(), superatoms=st.booleans())


def exported(suffix, folder, *figures, options=Options()):  # noqa: B008
    if not FORMATS[suffix].available:
        pytest.skip("needs an extra")
    return write([document(*figures)], folder / f"out{suffix}", options).paths


def test_every_format_but_the_report_has_a_reader():
    assert set(FORMATS) - set(READERS) == {".html"}


@pytest.mark.parametrize("suffix", READERS)
@settings(
    max_examples=30,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    database=None,
)
@given(st.lists(reactions, min_size=1, max_size=3), options)
def test_the_same_molecules_come_back_in_the_same_roles(tmp_path, suffix, given_reactions, chosen):
    paths = exported(suffix, tmp_path, *(figure(*reaction) for reaction in given_reactions), options=chosen)
    expected = [[sorted(canonical(each.smiles) for each in side) for side in sides] for sides in given_reactions]
    assert READERS[suffix](paths) == expected


@pytest.mark.parametrize("suffix", READERS)
def test_reagents_named_on_the_arrow_become_agents(tmp_path, suffix):
    paths = exported(suffix, tmp_path, figure(["CC=O"], ["NaBH4, MeOH\n0 °C, 2 h, 85%"], ["CCO"]))
    assert READERS[suffix](paths) == [[["CC=O"], ["CO", "[BH4-].[Na+]"], ["CCO"]]]


@pytest.mark.parametrize("suffix", [".rxn", ".rdf", ".sdf", ".smi", ".csv", ".cdxml"])
def test_a_racemic_centre_stays_racemic_beside_an_absolute_one(tmp_path, suffix):
    paths = exported(suffix, tmp_path, figure(["C[C@H](N)CO"], [], ["O[C@H](C)CN |&1:1|"]))
    assert READERS[suffix](paths) == [[[canonical("C[C@H](N)CO")], [], [canonical("O[C@H](C)CN") + " racemic"]]]


def test_one_molecule_that_needs_v3000_makes_the_whole_reaction_v3000(tmp_path):
    (path,) = exported(".rxn", tmp_path, figure(["N"], [], ["[NH3]->[Pt](Cl)Cl"]))
    assert "V2000" not in path.read_text()
    reaction = rdChemReactions.ReactionFromRxnFile(str(path))
    product = reaction.GetProductTemplate(0)
    assert Chem.BondType.DATIVE in [bond.GetBondType() for bond in product.GetBonds()]
    assert len(from_text(path.read_text())[2]) == 1


def names_in(molecule):
    atoms = {atom.symbol() for atom in molecule.iterateAtoms() if atom.isPseudoatom() or atom.isRSite()}
    return atoms | {group.getSGroupName() for group in molecule.iterateSuperatoms()}


@pytest.mark.parametrize("superatoms", [True, False])
@pytest.mark.parametrize(("suffix", "v3000"), [(".rxn", False), (".rxn", True), (".cdxml", False), (".smi", False)])
def test_r_groups_keep_their_names(tmp_path, suffix, v3000, superatoms):
    chosen = Options(v3000=v3000, superatoms=superatoms)
    (path,) = exported(suffix, tmp_path, figure(["CO"], [], [substituted("Ar", "R2")]), options=chosen)
    indigo = toolkit()
    reaction = indigo.loadReaction(path.read_text().split("\t")[0])
    (product,) = reaction.iterateProducts()
    assert names_in(product.clone()) >= {"Ar", "R2"}
    assert all(atom.isPseudoatom() or atom.isRSite() or atom.symbol() == "C" for atom in product.iterateAtoms())


@pytest.mark.parametrize(("suffix", "v3000"), [(".rxn", False), (".rxn", True), (".cdxml", False)])
def test_abbreviations_are_superatoms_or_expanded_as_asked(tmp_path, suffix, v3000):
    indigo, scheme = toolkit(), figure(["CO"], [], [substituted("OTBS", "Ph")])
    for superatoms, names in ((True, {"OTBS", "Ph"}), (False, set())):
        (path,) = exported(suffix, tmp_path, scheme, options=Options(v3000=v3000, superatoms=superatoms))
        reaction = indigo.loadReaction(path.read_text())
        (product,) = reaction.iterateProducts()
        assert (names_in(product.clone()), product.countHeavyAtoms()) == (names, 17)


@pytest.mark.parametrize(("suffix", "v3000"), [(".rxn", False), (".rxn", True), (".cdxml", False)])
def test_the_drawn_layout_is_kept_and_molecules_do_not_overlap(tmp_path, suffix, v3000):
    def points(molecule):
        return [complex(*atom.xyz()[:2]) for atom in molecule.iterateAtoms()]

    def shape(atoms):
        return [(point - atoms[0]) / abs(atoms[1] - atoms[0]) for point in atoms]

    indigo, drawn = toolkit(), substituted("OH", "Cl")
    (path,) = exported(suffix, tmp_path, figure([drawn, drawn], [drawn], [drawn]), options=Options(v3000=v3000))
    reaction = indigo.loadReaction(path.read_text())
    placed = [points(molecule) for molecule in reaction.iterateMolecules()]
    for atoms in placed:
        assert shape(atoms) == pytest.approx(shape(points(indigo.loadMolecule(drawn.molblock))), abs=0.01)
    edges = [x for span in sorted(sorted(point.real for point in atoms) for atoms in placed) for x in span]
    assert len(placed) == 4 and edges == sorted(edges)


def test_chemdraws_own_parser_reads_the_cdxml(tmp_path):
    """RDKit wraps the library that ChemDraw's maker published."""
    reactant, product = substituted("OTBS", "Ph"), structure("C/C=C/[C@H](N)C(=O)O")
    (path,) = exported(".cdxml", tmp_path, figure([reactant], ["−78 °C"], [product]), figure(["CO"], [], ["C=O"]))
    found = [canonical(molecule) for molecule in Chem.MolsFromCDXMLFile(str(path))]
    assert found == [canonical(smiles) for smiles in (reactant.smiles, product.smiles, "CO", "C=O")]
    assert "−78 °C" in path.read_text(encoding="utf-8")
    assert len(list(cdxml_steps(path))) == 2


def test_the_rdfile_repeats_agents_as_fields(tmp_path):
    (path,) = exported(".rdf", tmp_path, figure(["CC=O"], [structure("CO"), structure("O")], ["CCO"]))
    indigo = toolkit()
    (record,) = indigo.iterateRDFile(str(path))
    fields = [record.getProperty(f"RXN:VARIATION(1):AGENT({n}):MOL(1):MOLSTRUCTURE") for n in (1, 2)]
    assert [indigo.loadMolecule(field.partition("\n")[2]).smiles() for field in fields] == ["CO", "O"]


def test_the_clipboard_holds_what_the_files_hold(tmp_path):
    scheme = figure([substituted("OTBS", "R1")], ["H2"], ["C[C@H](N)O"])
    (path,), (table,) = exported(".rxn", tmp_path, scheme), exported(".csv", tmp_path, scheme)
    copied = copy_reaction(document(scheme), scheme, scheme.reactions[0])
    assert from_text(copied[TEXT].decode()) == from_text(path.read_text())
    assert copied[WINDOWS_MDL].startswith(b"\x04$RXN")
    assert copy_reaction_smiles(scheme, scheme.reactions[0]) == rows(table)[0]["reaction_smiles"]
    assert Chem.MolToSmiles(Chem.MolFromMolBlock(copy_molecule(structure("C[C@H](N)O"))[TEXT])) == "C[C@H](N)O"


def test_a_label_that_ends_in_a_dash_does_not_continue_its_v3000_line(tmp_path):
    paths = exported(".rdf", tmp_path, figure(["* |$Ar-$|"], [], ["O"]), options=Options(v3000=True))
    assert READERS[".rdf"](paths) == [[["*"], [], ["O"]]]


@pytest.mark.parametrize("smiles", ["CO[Ca](<-[OH2])OC", "C1CCCC/C=C/CCCN1"])
def test_main_group_complexes_and_large_rings_survive(tmp_path, smiles):
    assert READERS[".rxn"](exported(".rxn", tmp_path, figure([smiles], [], ["O"]))) == [
        [[canonical(smiles)], [], ["O"]]
    ]
