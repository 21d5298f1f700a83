import re
import zipfile
from collections import Counter

import pytest
from rdkit import Chem

from rxnlens.engine.chemistry import groups, labels, lists, reagents, units
from rxnlens.engine.chemistry.lists import Entry, read_list
from rxnlens.engine.chemistry.reagents import Use, find_reagent, formula_structure

ENTRIES = [Entry("3,5-Qz", "*CCF"), Entry("α-Qy", "*OC")]


def read(tmp_path, data, name="groups.csv"):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    entries, errors = read_list(tmp_path / name, groups.check_group)
    return entries, [error.cause for error in errors]


@pytest.mark.parametrize(
    "text",
    [
        "3,5-Qz\t*CCF\nα-Qy\t*OC",
        '\ufeffLabel,SMILES\r\n"3,5-Qz",*CCF\r\nα-Qy,*OC\r\n,\r\n',
        "Label;SMILES\r3,5-Qz;*CCF\rα-Qy;*OC\r",
        "sep=;\nMy groups;;\n;;\nSMILES;Abbreviation;Note\n*CCF;3,5–Qz;ours\n'*OC ; α-Qy\u00a0;\n",
    ],
)
def test_list_as_a_spreadsheet_saves_it(tmp_path, text):
    assert read(tmp_path, text) == (ENTRIES, [])


def test_workbook(tmp_path):
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    related = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    cell = '<c t="inlineStr"><is><t>{}</t></is></c>'.format
    rows = "".join(f"<row>{cell(name)}{cell(smiles)}</row>" for name, smiles, _ in ENTRIES)
    with zipfile.ZipFile(tmp_path / "groups.xlsx", "w") as book:
        sheets = '<sheets><sheet name="A" sheetId="1" r:id="r1"/></sheets>'
        book.writestr("xl/workbook.xml", f'<workbook xmlns="{main}" xmlns:r="{related}">{sheets}</workbook>')
        link = f'<Relationship Id="r1" Type="{related}/worksheet" Target="worksheets/sheet1.xml"/>'
        root = f'<Relationship Id="r0" Type="{related}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{link}</Relationships>")
        book.writestr(
            "xl/worksheets/sheet1.xml", f'<worksheet xmlns="{main}"><sheetData>{rows}</sheetData></worksheet>'
        )
    assert read_list(tmp_path / "groups.xlsx", groups.check_group) == (ENTRIES, [])
    assert read(tmp_path, "Qz,*C", "groups.xlsx") == ([], ["not an Excel workbook"])


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Qy,C(", "not a valid SMILES"),
        ("Qy,CC", "one *"),
        ("Qy", "are needed"),
        ("Qz,*N", "above"),
        ("Qy,*C C", "valid"),
    ],
)
def test_bad_row_is_named_and_the_others_load(tmp_path, row, words):
    entries, (error,) = read(tmp_path, f"label,smiles\nQz,*C\n{row}\n")
    assert entries == [Entry("Qz", "*C")]
    assert error.startswith("row 3: ")
    assert words in error


def test_other_encoding_is_refused_with_the_cure(tmp_path):
    assert read(tmp_path, "Qz,*C\nQ·y,*C".encode("cp1252"))[1] == [
        "row 2: not UTF-8; save the list as 'CSV UTF-8' or as .xlsx"
    ]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    def forget():
        for module in (groups, labels, reagents, units):
            for function in vars(module).values():
                getattr(function, "cache_clear", lambda: None)()

    monkeypatch.setenv("RXNLENS_LISTS", str(tmp_path))
    forget()
    yield tmp_path
    forget()


def test_users_lists_extend_and_override_ours(folder, caplog):
    (folder / "groups.csv").write_text("Qz,*CCF\nDMB,*CCl\nbad,C\n")
    (folder / "reagents.csv").write_text("name,smiles,kind\nour mix,CCBr,Solvent\nDMP,COC(C)(C)OC,\n")
    assert [formula_structure(text).smiles for text in ("QzOH", "DMB-Br")] == ["OCCF", "ClCBr"]
    assert (find_reagent("Our mix"), find_reagent("DMP").smiles) == (("CCBr", Use.SOLVENT), "COC(C)(C)OC")
    assert "groups.csv: row 3" in caplog.text


def elements(mol):
    return Counter(atom.GetSymbol() for atom in Chem.AddHs(mol).GetAtoms())


def written_elements(formula):
    """Counted without the label grammar; None for a name that is no plain formula."""
    while (opened := re.sub(r"\(([^()]*)\)(\d*)", lambda m: m[1] * int(m[2] or 1), formula)) != formula:
        formula = opened
    known = r"Cl|Br|Si|Se|Na|Li|Mg|Al|Zn|Cu|Fe|Ag|Au|Pd|Pt|Cs|Ca|Ba|Ti|Sn|Mn|Cr|Ni|Co|Os|Ru|Rh|Hg|Ce|In|Zr|[HBCNOFPSKI]"
    found = re.findall(rf"({known})(\d*)", formula)
    is_formula = "".join(map("".join, found)) == formula and re.search(r"[\da-z]", formula)
    return Counter(symbol for symbol, count in found for _ in range(int(count or 1))) if is_formula else None


def test_dictionary_is_large_neutral_unambiguous_and_agrees_with_its_formulas():
    entries = lists.shipped("reagents")
    assert len({entry.smiles for entry in entries}) >= 500
    checked = 0
    for names, smiles, kind in entries:
        mol = Chem.MolFromSmiles(smiles)
        assert Chem.GetFormalCharge(mol) == 0, names
        for name in names.split("|"):
            assert find_reagent(name) == (smiles, Use(kind)), name
            if (written := written_elements(name)) and name not in ("P2O5", "P2S5"):
                assert written == elements(mol), name
                checked += 1
    assert checked > 200


@pytest.mark.parametrize(
    ("name", "smiles"),
    [
        ("tert-BuOK", "CC(C)(C)[O-].[K+]"),
        ("mCPBA", "O=C(OO)c1cccc(Cl)c1"),
        ("Toluene", "Cc1ccccc1"),
        ("CH₂CI₂", "ClCCl"),
        ("LiOH·H2O", "[Li+].[OH-].O"),
        ("4-BrC6H4CHO", "O=Cc1ccc(Br)cc1"),
    ],
)
def test_spellings_and_formulas_resolve(name, smiles):
    assert Chem.CanonSmiles(find_reagent(name).smiles) == Chem.CanonSmiles(smiles)


@pytest.mark.parametrize("name", ["NHC", "PO", "L1", "3a", "base", "RMgBr", "Co", "can"])
def test_nothing_is_guessed(name):
    assert find_reagent(name) is None
