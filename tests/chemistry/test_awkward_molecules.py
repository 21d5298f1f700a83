from rdkit import Chem

from rxnlens.engine.chemistry.build import drawing_from_molecule, molecule_of, structure_from_drawing
from rxnlens.engine.chemistry.reagents import formula_structure


def test_a_hoop_of_benzene_rings_does_not_have_thousands_of_rings():
    hoop = Chem.MolFromSmiles("c1cc2ccc1" + "-c1ccc(cc1)" * 12 + "-c1ccc-2cc1")
    structure = structure_from_drawing(drawing_from_molecule(hoop))
    assert molecule_of(structure).GetRingInfo().NumRings() < 100
    assert Chem.MolFromSmiles(structure.smiles).GetNumAtoms() == 14 * 6


def test_a_generic_atom_in_an_aromatic_ring_gives_a_smiles_that_reads_back():
    mol = Chem.MolFromSmiles("CN1C2=CC=CC=C2C2=*N3C(=C21)C(=O)C1=CC=CC=C13")
    assert (
        Chem.MolFromSmiles(structure_from_drawing(drawing_from_molecule(mol)).smiles).GetNumAtoms() == mol.GetNumAtoms()
    )


def test_a_dash_in_a_table_is_no_reagent():
    assert formula_structure("-") is None
