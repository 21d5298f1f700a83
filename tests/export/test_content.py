"""What exports say about a reaction, and which reactions they hold."""

import base64
import hashlib
import io
import json
import re
import zipfile
from dataclasses import replace

import pytest
from export_readers import READERS, ord_dataset, rows, toolkit
from export_samples import document, figure, structure
from PIL import Image

from rxnlens.engine.document import Item, Kind, Problem, Reaction, Status, Structure, Variant, Verdict
from rxnlens.engine.geometry import Box
from rxnlens.export.formats import FORMATS, write
from rxnlens.export.options import Options, ReactionKey, Which

SUFFIXES = [suffix for suffix, entry in FORMATS.items() if entry.available]
READABLE = [suffix for suffix in SUFFIXES if suffix in READERS]
BOX = Box(0, 0, 10, 10)


def table(folder, *figures, **rest):
    return rows(write([document(*figures, **rest)], folder / "out.csv").paths[0])


def text_of(path):
    if path.suffix != ".eln":
        return path.read_text(encoding="utf-8")
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode(errors="replace") for name in archive.namelist())


def variant(reactant, product, **rest):
    return Variant(reactants=(structure(reactant),), products=(structure(product),), **rest)


@pytest.mark.parametrize("suffix", READABLE)
@pytest.mark.parametrize(
    ("options", "reactants"),
    [
        (Options(), ["CO", "CCO"]),
        (Options(Which.ACCEPTED), ["CCO"]),
        (Options(Which.SELECTED, frozenset(ReactionKey("paper.png", n, 1) for n in (0, 2))), ["CO"]),
    ],
)
def test_the_chosen_reactions_are_written_and_rejected_ones_never(tmp_path, suffix, options, reactants):
    figures = (figure([smiles], [], ["O"], status=s) for smiles, s in zip(["CO", "CCO", "CCCO"], Status, strict=True))
    written = write([document(*figures)], tmp_path / f"out{suffix}", options)
    assert [reaction[0][0] for reaction in READERS[suffix](written.paths)] == reactants
    assert written.reactions == len(reactants)


@pytest.mark.parametrize("suffix", READABLE)
def test_a_failure_is_never_written_as_a_reaction_that_worked(tmp_path, suffix):
    variants = (variant("CCO", "CC=O"), variant("CCCO", "CCC=O", failed=True))
    figures = [
        figure(["*CO"], [], ["*C=O"], variants=variants),
        figure(["CN"], [], ["C=N"], failed=True),
        figure(["CS"], ["no reaction"], ["C=S"]),
    ]
    written = write([document(*figures)], tmp_path / f"out{suffix}")
    assert READERS[suffix](written.paths) == [[["*CO"], [], ["*C=O"]], [["CCO"], [], ["CC=O"]]]
    leaves_them_out = "failed reactions" in FORMATS[suffix].drops
    assert any(re.match("Failed.*: 3", warning) for warning in written.warnings) == leaves_them_out


def test_failures_are_kept_apart_in_the_table_and_the_json(tmp_path):
    crossed = figure(["CN"], [], ["C=N"], failed=True)
    assert [(row["reaction_smiles"], row["failed_reaction_smiles"]) for row in table(tmp_path, crossed)] == [
        ("", "CN>>C=N")
    ]
    (entry,) = json.loads(text_of(write([document(crossed)], tmp_path / "a.json").paths[0]))["documents"][0]["figures"]
    assert (entry["reactions"], entry["failed_reactions"][0]["products"]) == ([], [2])


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("sides", [(["CO", Structure()], [], ["O"]), (["CO"], [Structure()], ["O"]), (["CO"], [], [])])
def test_an_unread_molecule_is_never_passed_over(tmp_path, suffix, sides):
    written = write([document(figure(*sides))], tmp_path / f"out{suffix}")
    assert "incomplete" in text_of(written.paths[0]).lower()
    assert "not read" in written.warnings[0]
    if suffix in READERS:
        (reaction,) = READERS[suffix](written.paths)
        assert sum(side.count("*") for side in reaction) == 1


def test_an_identifier_stands_for_its_structure_or_is_missing(tmp_path):
    items = (
        Item(1, Kind.IDENTIFIER, BOX, "1a", structure("CCO")),
        Item(2, Kind.MOLECULE, BOX, structure=structure("CC=O"), label="2"),
        Item(3, Kind.IDENTIFIER, BOX, "2", structure("CC=O")),
        Item(4, Kind.IDENTIFIER, BOX, "9z"),
    )
    reactions = (Reaction(1, (1,), (), (2, 3)), Reaction(2, (2,), (), (4,)))
    first, second = table(tmp_path, replace(figure([], [], []), items=items, reactions=reactions))
    assert (first["reaction_smiles"], first["reactant_labels"], first["completeness"]) == (
        "CCO>>CC=O",
        "1a",
        "complete",
    )
    assert (second["completeness"], second["problems"]) == ("incomplete", "Product 9z: no structure.")


def test_steps_are_linked_by_their_shared_compound(tmp_path):
    def labelled(scheme, *labels):
        return replace(
            scheme, items=tuple(replace(i, label=name) for i, name in zip(scheme.items, labels, strict=True))
        )

    chain = figure(["CCO", "CC=O"], [], ["CC(=O)O"])
    chain = labelled(replace(chain, reactions=(Reaction(1, (1,), (), (2,)), Reaction(2, (2,), (), (3,)))), "", "", "3")
    later = labelled(figure(["CC(=O)O"], [], ["CC(=O)Cl"], page=2), "3", "4")
    found = [(row["reaction_id"], row["follows"]) for row in table(tmp_path, chain, later)]
    assert found == [("paper-p1-f1-r1", ""), ("paper-p1-f1-r2", "paper-p1-f1-r1"), ("paper-p2-f1-r1", "paper-p1-f1-r2")]


def test_conditions_are_parsed_and_a_variant_changes_them(tmp_path):
    entry = variant(
        "CCBr", "CCC", label="2", conditions="toluene, 110 °C", yield_percent=91, ee_percent=97.5, dr="20:1"
    )
    words = "Pd(OAc)2 (5 mol%), K2CO3 (2 equiv)\nDMF, 80 °C, 12 h, N2\n75%"
    drawn, changed = table(tmp_path, figure(["*Br"], [words], ["*C"], variants=(entry,)))
    names = [
        "catalysts",
        "reagents",
        "solvents",
        "temperature",
        "temperature_c",
        "time_h",
        "atmosphere",
        "yield_percent",
    ]
    shared = ["Pd(OAc)2 (5 mol%)", "K2CO3 (2 equiv)"]
    assert [drawn[name] for name in names] == [*shared, "DMF", "80 °C", "80", "12", "N2", "75"]
    assert [changed[name] for name in names] == [*shared, "toluene", "110 °C", "110", "12", "N2", "91"]
    assert (changed["ee_percent"], changed["dr"], changed["variant_of"]) == ("97.5", "dr 20:1", drawn["reaction_id"])
    assert "Cc1ccccc1" in changed["reaction_smiles"] and "CN(C)C=O" not in changed["reaction_smiles"]


def test_several_temperatures_are_not_passed_off_as_one(tmp_path):
    (row,) = table(tmp_path, figure(["CC=O"], ["1) LDA, -78 °C, 1 h\n2) MeI, 0 °C, 2 h"], ["CCC=O"]))
    assert (row["steps"], row["temperature_c"], row["time_h"]) == ("2", "", "3")
    assert row["temperature"] == "step 1: -78 °C; step 2: 0 °C"


@pytest.fixture
def reviewed(tmp_path):
    picture = Image.new("RGB", (200, 80), "white")
    picture.paste("red", (0, 10, 140, 50))
    (tmp_path / "private").mkdir()
    picture.save(tmp_path / "private" / "paper.png")
    unsure = replace(structure("CCO"), confidence=0.625)
    scheme = figure([unsure], ["PCC, CH2Cl2, 25 °C, 2 h, 80%"], ["CC=O"], status=Status.ACCEPTED, corrected=True)
    return document(replace(scheme, name="Scheme 7"), source=tmp_path / "private" / "paper.png", doi="10.1000/xyz")


@pytest.mark.parametrize("suffix", [suffix for suffix in SUFFIXES if suffix not in (".rxn", ".smi")])
def test_provenance_is_written_wherever_there_is_room(tmp_path, reviewed, suffix):
    text = text_of(write([reviewed], tmp_path / f"out{suffix}").paths[0])
    for fact in ("paper.png", "10.1000/xyz", "paper-p1-f1-r1", "Scheme 7", "0.625", "accepted", "corrected"):
        assert fact.lower() in text.lower()
    assert ("private" in text) == (suffix in (".csv", ".json"))


def test_other_programs_find_the_fields(tmp_path, reviewed):
    indigo = toolkit()
    wanted = {"SOURCE": "paper.png", "PAGE": "1", "BOX": "0 10 140 50", "CORRECTED": "yes", "TEMPERATURE": "25 °C"}
    for suffix, iterate in ((".rdf", indigo.iterateRDFile), (".sdf", indigo.iterateSDFile)):
        record = next(iterate(str(write([reviewed], tmp_path / f"out{suffix}").paths[0])))
        assert {name: record.getProperty(name) for name in wanted} == wanted


def test_an_unsure_reading_is_marked_until_it_is_accepted(tmp_path):
    odd = replace(structure("CO"), problems=(Problem("Odd."),))
    unsure = replace(structure("CO"), confidence=0.89999)
    figures = [
        figure([odd], [], ["O"]),
        figure([unsure], [], ["O"]),
        figure([unsure], [], ["O"], status=Status.ACCEPTED),
    ]
    found = [(row["needs_review"], row["confidence"]) for row in table(tmp_path, *figures)]
    assert found == [("yes", "1"), ("yes", "0.899"), ("no", "0.899")]
    lines = text_of(write([document(*figures)], tmp_path / "out.smi").paths[0]).splitlines()
    assert [line.endswith("UNSURE") for line in lines] == [True, True, False]


def test_the_json_has_the_promised_shape(tmp_path):
    scheme = figure(["*CO |$R1;;$|"], ["PCC"], ["CC=O"], page=2, variants=(variant("CCO", "CC=O", label="3a"),))
    whole = json.loads(text_of(write([document(scheme)], tmp_path / "out.json").paths[0]))
    (entry,) = whole["documents"][0]["figures"]
    assert (whole["format"], whole["documents"][0]["source"], entry["page"]) == (1, "paper.png", 2)
    molecule = {"id": 1, "kind": "molecule", "box": [0, 10, 40, 50], "smiles": "*CO", "generic_names": ["R1"]}
    assert entry["items"][0].items() >= (molecule | {"confidence": 1}).items()
    assert entry["items"][1].items() >= {"id": 2, "kind": "text", "text": "PCC"}.items()
    assert entry["reactions"][0].items() >= {"reactants": [1], "conditions": [2], "products": [3]}.items()
    assert entry["reactions"][0]["variants"][0]["products"][0]["smiles"] == "CC=O"


def test_the_sd_file_also_has_the_molecules_that_are_in_no_reaction(tmp_path):
    lone = replace(figure(["c1ccccc1"], [], []), reactions=())
    rejected = figure(["CO"], [], ["C=O"], status=Status.REJECTED)
    indigo = toolkit()
    records = indigo.iterateSDFile(str(write([document(lone, rejected)], tmp_path / "out.sdf").paths[0]))
    assert [(each.getProperty("ROLE"), each.getProperty("SMILES")) for each in records] == [("none", "c1ccccc1")]


def test_papers_of_the_same_name_get_different_ids(tmp_path):
    papers = [document(figure(["CO"], [], ["O"]), source=f"{folder}/si.pdf") for folder in "ab"]
    assert len({row["reaction_id"] for row in rows(write(papers, tmp_path / "out.csv").paths[0])}) == 2


def test_the_report_is_self_contained_and_shows_the_crop(tmp_path, reviewed):
    page = text_of(write([reviewed], tmp_path / "out.html").paths[0])
    addresses = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert [address.partition(";")[0] for address in addresses] == ["data:image/png", *["data:image/svg+xml"] * 2]
    crop = Image.open(io.BytesIO(base64.b64decode(addresses[0].partition(",")[2])))
    assert crop.getpixel((10, 10)) == (255, 0, 0) and crop.size == (148, 48)


@pytest.mark.parametrize("suffix", [".html", ".eln"])
def test_a_missing_source_costs_only_its_pictures(tmp_path, suffix):
    written = write([document(figure(["CO"], [], ["O"]), source="gone.png")], tmp_path / f"out{suffix}")
    assert written.reactions == 1 and written.warnings[0].startswith("No pictures of gone.png")


def test_the_eln_archive_is_what_elabftw_imports(tmp_path, reviewed):
    with zipfile.ZipFile(write([reviewed], tmp_path / "my results.eln").paths[0]) as archive:
        assert {name.partition("/")[0] for name in archive.namelist()} == {"my results"}
        graph = {node["@id"]: node for node in json.loads(archive.read("my results/ro-crate-metadata.json"))["@graph"]}
        (entry,) = (graph[part["@id"]] for part in graph["./"]["hasPart"])
        files = [graph[part["@id"]] for part in entry["hasPart"]]
        assert (entry["genre"], [file["name"] for file in files]) == (
            "experiment",
            ["scheme.png", "paper-p1-f1-r1.rxn"],
        )
        for file in files:
            content = archive.read(f"my results/{file['@id'][2:]}")
            assert (file["sha256"], file["contentSize"]) == (hashlib.sha256(content).hexdigest(), str(len(content)))


def test_the_open_reaction_database_gets_conditions_and_yield(tmp_path, reviewed):
    pytest.importorskip("ord_schema")
    (reaction,) = ord_dataset(write([reviewed], tmp_path / "out.pbtxt").paths[0]).reactions
    assert reaction.conditions.temperature.setpoint.value == 25
    assert reaction.inputs["solvents"].components[0].identifiers[0].value == "ClCCl"
    assert reaction.outcomes[0].reaction_time.value == 2
    assert reaction.outcomes[0].products[0].measurements[0].percentage.value == 80
    assert reaction.provenance.doi == "10.1000/xyz"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_paper_without_reactions_is_no_failure(tmp_path, suffix):
    written = write([document()], tmp_path / f"out{suffix}")
    assert (written.reactions, [path.exists() for path in written.paths]) == (0, [True] * (suffix != ".rxn"))


@pytest.mark.parametrize(
    ("words", "completeness"),
    [
        ("85%, 3:1 dr", "complete"),
        ("R = Me", "complete"),
        ("4 (2 equiv)", "complete"),
        ("7 (2 equiv)", "incomplete"),
        ("protein", "incomplete"),
    ],
)
def test_words_beside_a_molecule_are_a_remark_or_a_missing_compound_in_variants_too(tmp_path, words, completeness):
    items = (
        Item(1, Kind.MOLECULE, BOX, structure=structure("CCO"), label="4"),
        Item(2, Kind.TEXT, BOX, words),
        Item(3, Kind.MOLECULE, BOX, structure=structure("CC=O")),
    )
    reaction = Reaction(1, (1, 2), (), (3,), variants=(variant("CO", "C=O", label="5b"),))
    drawn, case = table(tmp_path, replace(figure([], [], []), items=items, reactions=(reaction,)))
    assert (drawn["completeness"], case["completeness"], case["product_labels"]) == (completeness, completeness, "5b")


@pytest.mark.parametrize("suffix", READABLE)
@pytest.mark.parametrize(("which", "reactants"), [(Which.ALL, ["*CO", "CCO", "CCCCO"]), (Which.ACCEPTED, ["CCO"])])
def test_a_variant_is_written_by_its_own_verdict(tmp_path, suffix, which, reactants):
    variants = tuple(variant(f"{chain}O", f"{chain}=O", label=chain) for chain in ("CC", "CCC", "CCCC"))
    verdicts = Verdict(Status.ACCEPTED, "CC"), Verdict(Status.REJECTED, "CCC")
    drawn = figure(["*CO"], [], ["*C=O"], variants=variants, verdicts=verdicts)
    written = write(document(drawn), tmp_path / f"out{suffix}", Options(which))
    parent = ["*CO"] * (suffix == ".json" and which is Which.ACCEPTED)  # there, a variant hangs under its reaction
    assert [reaction[0][0] for reaction in READERS[suffix](written.paths)] == parent + reactants


@pytest.mark.parametrize(("words", "number"), [("0 °C", "0"), ("0 °C to reflux", ""), ("rt, then heat", "")])
def test_a_reaction_that_ends_in_reflux_has_no_one_temperature(tmp_path, words, number):
    assert table(tmp_path, figure(["CCO"], [words], ["CC=O"]))[0]["temperature_c"] == number


def test_an_unsure_letter_in_the_conditions_needs_review(tmp_path):
    drawn = figure(["CCO"], ["125 °C"], ["CC=O"])
    items = tuple(replace(item, confidence=0.6) if item.text else item for item in drawn.items)
    assert [row["needs_review"] for row in table(tmp_path, drawn, replace(drawn, items=items))] == ["no", "yes"]
