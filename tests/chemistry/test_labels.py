import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

from rxnlens.engine.chemistry import lists
from rxnlens.engine.chemistry.build import structure_from_drawing
from rxnlens.engine.chemistry.labels import is_known
from rxnlens.engine.drawing import Atom, Bond, BondKind, Drawing
from rxnlens.engine.geometry import Box


def cases(table):
    return [tuple(case.split()) for line in table.strip().splitlines() for case in line.split("|")]


def beside(label, side, kind=BondKind.SINGLE):
    """A label with a bond to an R group on its left, its right or both, or with none."""
    box = Box(0, -5, 10 * len(label), 5)
    atoms, bonds = [], []
    for name, x, outside in (("left", 4, -25), ("right", box.x1 - 4, box.x1 + 25)):
        if side in (name, "both"):
            bonds.append(Bond(len(atoms), len(atoms) + 1, kind))
            atoms += [Atom(x, 0, label, box=box), Atom(outside, 0, "R" if name == "left" else "I")]
    return structure_from_drawing(Drawing(tuple(atoms or [Atom(0, 0, label, box=box)]), tuple(bonds)))


def check(structure, smiles):
    assert Chem.CanonSmiles(structure.smiles) == Chem.CanonSmiles(smiles)
    assert not structure.problems


@pytest.mark.parametrize(
    ("label", "smiles"),
    cases(r"""
    OTBS *O[Si](C)(C)C(C)(C)C | NHBoc *NC(=O)OC(C)(C)C | NBoc *NC(=O)OC(C)(C)C | Bpin *B1OC(C)(C)C(C)(C)O1
    CO2Me *C(=O)OC | COOEt *C(=O)OCC | CO2t-Bu *C(=O)OC(C)(C)C | CO2But *C(=O)OC(C)(C)C | OtBu *OC(C)(C)C
    COMe *C(C)=O | OCOCH3 *OC(C)=O | COCl *C(=O)Cl | CONH2 *C(N)=O | NHCOCH3 *NC(C)=O | CSNH2 *C(N)=S | CHO *C=O
    n-C5H11 *CCCCC | C2H5 *CC | i-C3H7 *C(C)C | c-C6H11 *C1CCCCC1 | C2F5 *C(F)(F)C(F)(F)F | OC4H9-t *OC(C)(C)C
    OCH2CO2H *OCC(=O)O | Si(CH3)2H *[SiH](C)C | N(CH2CH3)2 *N(CC)CC | (CH2)3OH *CCCO | O(CH2CH2O)2Me *OCCOCCOC
    SO3Na *S(=O)(=O)[O-].[Na+] | CO2-Na+ *C(=O)[O-].[Na+] | NH3+ *[NH3+] | CO2- *C(=O)[O-] | N+Me3 *[N+](C)(C)C
    P(O)(OEt)2 *P(=O)(OCC)OCC | PO(OH)2 *P(=O)(O)O | PO3Et2 *P(=O)(OCC)OCC | OPO3H2 *OP(=O)(O)O | B(OH)2 *B(O)O
    CH=CH2 *C=C | C≡N *C#N | C≡CH *C#C | CCH *C#C | C(=O)NHMe *C(=O)NC | C(NH)NH2 *C(=N)N | CH=CHPh *C=Cc1ccccc1
    NO2 *[N+](=O)[O-] | N3 *N=[N+]=[N-] | CN *C#N | NC *[N+]#[C-] | NCO *N=C=O | SCN *SC#N | CH2CN *CC#N | NO *N=O
    SO2Me *S(C)(=O)=O | SOMe *S(C)=O | OSO2Me *OS(C)(=O)=O | SO2NH2 *S(N)(=O)=O | SO2Cl *S(=O)(=O)Cl | OOH *OO
    D *[2H] | CD3 *C([2H])([2H])[2H] | 18F *[18F] | 13CH3 *[13CH3] | O11CH3 *O[11CH3] | NH2·HCl *N.Cl
    SnBu3 *[Sn](CCCC)(CCCC)CCCC | SiPr3 *[Si](CCC)(CCC)CCC | SiPr *SC(C)C | Si(i-Pr)3 *[Si](C(C)C)(C(C)C)C(C)C
    MgBr *[Mg]Br | Li *[Li] | BF3K *[B-](F)(F)F.[K+] | N2+ *[N+]#N | N2BF4 *[N+]#N.F[B-](F)(F)F | O· *[O]
    4-MeOC6H4 *c1ccc(OC)cc1 | p-Tol *c1ccc(C)cc1 | C6H4-4-Cl *c1ccc(Cl)cc1 | C6H4OMe-m *c1cccc(OC)c1
    C6H4(o-Br) *c1ccccc1Br | 4-CNC6H4 *c1ccc(C#N)cc1 | 4-NCC6H4 *c1ccc(C#N)cc1 | p-C6H4NO2 *c1ccc([N+](=O)[O-])cc1
    3,5-(CF3)2C6H3 *c1cc(C(F)(F)F)cc(C(F)(F)F)c1 | 2,4,6-Me3C6H2 *c1c(C)cc(C)cc1C | 2-Cl-4-FC6H3 *c1ccc(F)cc1Cl
    4-Cl-Ph *c1ccc(Cl)cc1 | (4-Br)C6H4 *c1ccc(Br)cc1 | 3,4-(OCH2O)C6H3 *c1ccc2OCOc2c1 | 5-Me-2-furyl *c1ccc(C)o1
    CH2(4-FC6H4) *Cc1ccc(F)cc1 | SO2(p-Tol) *S(=O)(=O)c1ccc(C)cc1 | 4-t-BuC6H4 *c1ccc(C(C)(C)C)cc1
    OR *O* | NR2 *N(*)* | OR2 *O* | NR1R2 *N(*)* | CO2R *C(=O)O* | PAr2 *P(*)* | CH2X *C* | OPG *O* | OP *O*
    N(OMe)Me *N(C)OC | CONMe2 *C(=O)N(C)C | NHNH2 *NN | CHF2 *C(F)F | OCF2H *OC(F)F | CH(OMe)2 *C(OC)OC
    NHSO2Ph *NS(=O)(=O)c1ccccc1 | CH2OCH2CH3 *COCC | CO2CH2Ph *C(=O)OCc1ccccc1 | OCONH2 *OC(N)=O
    COCHN2 *C(=O)C=[N+]=[N-]
    SO3- *S(=O)(=O)[O-] | SO2- *S(=O)[O-] | C4H9(t) *C(C)(C)C | XH **
    Ala-OMe *N[C@@H](C)C(=O)OC | OGlc *O[C@@H]1O[C@H](CO)[C@@H](O)[C@H](O)[C@H]1O | Ogeranyl *OC/C=C(\C)CCC=C(C)C
    """),
)
def test_label_with_its_bond_on_the_left(label, smiles):
    check(beside(label, "left"), smiles)
    assert is_known(label, 1)


@pytest.mark.parametrize(
    ("label", "smiles"),
    cases("""
    TBSO IO[Si](C)(C)C(C)(C)C | MeO2C IC(=O)OC | EtOOC IC(=O)OCC | BocHN INC(=O)OC(C)(C)C | BocNH INC(=O)OC(C)(C)C
    HO2CH2CO IOCC(=O)O | HOCH2 ICO | HOH2C ICO | CH3O IOC | H3CO IOC | CH3CO IC(C)=O | MeOC IC(C)=O | CH3COO IOC(C)=O
    H3COCO IOC(C)=O | CH3OCO IC(=O)OC | H2NOC IC(N)=O | H2NCO IC(N)=O | H3COCHN INC(C)=O | CH3CONH INC(C)=O
    O2N I[N+](=O)[O-] | NC IC#N | CN I[N+]#[C-] | OCN IN=C=O | OHC IC=O | NCCH2 ICC#N | HS IS | H5C2O IOCC
    (EtO)2(O)P IP(=O)(OCC)OCC | (EtO)2OP IP(=O)(OCC)OCC | (HO)2B IB(O)O | Me2N IN(C)C | (H3C)3C IC(C)(C)C
    MeO2S IS(C)(=O)=O | MeSO2NH INS(C)(=O)=O | H2NO2S IS(N)(=O)=O | NaO3S IS(=O)(=O)[O-].[Na+] | -O2C IC(=O)[O-]
    F3CO IOC(F)(F)F | CF3 IC(F)(F)F | t-BuO2C IC(=O)OC(C)(C)C | ButO IOC(C)(C)C | 4-ClC6H4CH2 ICc1ccc(Cl)cc1
    CH3(CH2)4 ICCCCC | R1O IO* | R2N IN(*)* | RO2C IC(=O)O* | +H3N I[NH3+] | COOH IC(=O)O | NO2 I[N+](=O)[O-]
    """),
)
def test_label_with_its_bond_on_the_right(label, smiles):
    check(beside(label, "right"), smiles)


@pytest.mark.parametrize(
    ("label", "smiles"),
    cases("""
    (CH2)3 *CCCI | CH2CH2O *CCOI | CONH *C(=O)NI | NHCO *NC(=O)I | C(=O)NH *C(=O)NI | SO2 *S(=O)(=O)I | CO *C(=O)I
    CO2 *C(=O)OI | COO *C(=O)OI | OCO *OC(=O)I | SO *S(=O)I | CH=CH *C=CI | SO2NH *S(=O)(=O)NI | NHSO2 *NS(=O)(=O)I
    C(CH3)2 *C(C)(C)I | OCH2 *OCI | C2H4 *CCI | CH(OH) *C(O)I | NMe *N(C)I | p-C6H4 *c1ccc(I)cc1 | (CH2)n **I
    """),
)
def test_chain_between_two_bonds(label, smiles):
    check(beside(label, "both"), smiles)
    assert is_known(label, 2)


@pytest.mark.parametrize(
    ("label", "smiles"),
    cases("N2 *=[N+]=[N-] | NOH *=NO | CHPh *=Cc1ccccc1 | PPh3 *=P(c1ccccc1)(c1ccccc1)c1ccccc1 | NNH2 *=NN"),
)
def test_label_on_a_double_bond(label, smiles):
    check(beside(label, "left", BondKind.DOUBLE), smiles)


@pytest.mark.parametrize(
    ("label", "smiles"),
    cases("""
    HCl Cl | Cl- [Cl-] | Na+ [Na+] | 2HCl Cl.Cl | ·H2O O | CF3CO2H OC(=O)C(F)(F)F | PhCHO O=Cc1ccccc1 | Ca2+ [Ca+2]
    BF4- F[B-](F)(F)F | TfO- [O-]S(=O)(=O)C(F)(F)F | H2SO4 OS(=O)(=O)O | K2CO3 [K+].[K+].[O-]C([O-])=O | CO2 O=C=O
    CH3SO3H CS(=O)(=O)O | TMSN3 C[Si](C)(C)N=[N+]=[N-] | Bu4NBr CCCC[N+](CCCC)(CCCC)CCCC.[Br-] | Et3N CCN(CC)CC
    ArB(OH)2 *B(O)O | R-NH2 *N | MeMgBr C[Mg]Br | Ac2O CC(=O)OC(C)=O | H2 [H][H] | Br2 BrBr | NaOMe C[O-].[Na+]
    CH2Cl2 ClCCl | MeCN CC#N | HCO2H OC=O | SO42- [O-]S([O-])(=O)=O | NH4+ [NH4+] | CH2=CHCO2Me C=CC(=O)OC
    """),
)
def test_formula_that_stands_alone(label, smiles):
    check(beside(label, "none"), smiles)
    assert is_known(label, 0)


@pytest.mark.parametrize(
    ("label", "names"),
    [("Ar2", ["Ar2"]), ("PAr2", ["Ar", "Ar"]), ("NHR2", ["R2"]), ("NR'R''", ["R'", "R''"]), ("EWG", ["EWG"])],
)
def test_generic_groups_keep_their_names(label, names):
    assert sorted(beside(label, "right").generic_names) == names


@pytest.mark.parametrize("label", ["Ha", "HS"])
def test_hydrogen_with_a_subscript(label):
    drawing = Drawing((Atom(0, 0), Atom(25, 0, label, box=Box(20, -5, 37, 5))), (Bond(0, 1),))
    assert structure_from_drawing(drawing).smiles == "C"


@pytest.mark.parametrize(
    ("label", "bonds"),
    [("OMe", 2), ("CI", 1), ("0H", 1), ("NH2", 3), ("CH2", 1), ("Ph", 2), ("OTBX", 1), ("C5H12", 1), ("3a", 0)],
)
def test_misreadings_are_not_known(label, bonds):
    assert not is_known(label, bonds)


def test_unknown_label_stays_a_named_group_and_is_marked():
    structure = beside("Qzx", "right")
    assert (structure.smiles, structure.generic_names) == ("*I", ("Qzx",))
    assert structure.problems[0].atom == 0
    assert "Qzx" in structure.problems[0].message


def test_ring_without_a_locant_is_marked():
    assert "para" in beside("C6H4OMe", "left").problems[0].message


def test_every_listed_group_expands_to_its_own_structure():
    entries = lists.shipped("groups")
    assert len({Chem.CanonSmiles(entry.smiles) for entry in entries}) >= 400
    for label, smiles, _ in entries:
        found = beside(label, "left" if smiles.count("*") == 1 else "both").smiles
        wanted = "I".join(smiles.rsplit("*", 1)) if smiles.count("*") == 2 else smiles
        assert Chem.CanonSmiles(found) == Chem.CanonSmiles(wanted), label


PIECES = [
    "C",
    "H",
    "O",
    "N",
    "S",
    "2",
    "3",
    "(",
    ")",
    "-",
    "+",
    "Me",
    "R",
    "Ph",
    "·",
    "=",
    "4-",
    "C6H4",
    "Na",
    "n",
    ".",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8), st.sampled_from(["left", "right", "both", "none"]))
def test_any_label_gives_a_valid_molecule_or_a_problem(pieces, side):
    structure = beside("".join(pieces), side)
    assert Chem.MolFromSmiles(structure.smiles) if structure.smiles else structure.problems
