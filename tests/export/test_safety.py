"""Text stays text, and an export never costs a file."""

from dataclasses import replace
from html.parser import HTMLParser

import pytest
from export_readers import READERS, rows
from export_samples import document, figure, structure, substituted
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from rdkit import Chem

from rxnlens.engine.document import Problem, Variant
from rxnlens.export.errors import ExportError
from rxnlens.export.formats import FORMATS, write

SUFFIXES = [suffix for suffix, entry in FORMATS.items() if entry.available]
SYNTAX = [
    "$$$$",
    "$RFMT",
    "$MFMT",
    "$DTYPE X",
    "$MOL",
    "$RXN",
    "M  END",
    "> <A>",
    "V3000",
    "=1+1",
    "-1",
    "+1",
    "@",
    '"',
    "&",
]
SYNTAX += [
    "<script>",
    "]]>",
    "|",
    ",",
    "{{ 1 }}",
    "\n",
    "\n\n",
    "\r",
    "\t",
    " ",
    "\0",
    "\x1b",
    "\u2028",
    "\uffff",
    "°",
    "../",
]
words = st.lists(st.sampled_from(SYNTAX), min_size=1, max_size=5).map("".join)
quickly = settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    database=None,
)
ONE = figure(["CO"], [], ["C=O"])


def saying(text):
    """The text in every place where a paper or a user can put one."""
    product = replace(structure("C=O"), problems=(Problem(text),))
    variant = Variant(text, (structure("CO"),), (), (product,), text, dr=text)
    scheme = figure(["CO"], [text], [product], variants=(variant,))
    scheme = replace(scheme, items=tuple(replace(item, label=text) for item in scheme.items), name=text, caption=text)
    return document(scheme, ONE, source=f"{text.replace(chr(0), '')}.png", title=text, doi=text)


@pytest.mark.parametrize("suffix", [suffix for suffix in SUFFIXES if suffix in READERS])
@quickly
@given(words)
@example("$$$$")
@example("M  END")
@example("$MFMT\n$RFMT")
@example("> <A>\n\nb")
def test_no_text_breaks_a_record(tmp_path, suffix, text):
    paths = write([saying(text)], tmp_path / f"out{suffix}").paths
    assert READERS[suffix](paths) == [[["CO"], [], ["C=O"]]] * 3
    if suffix == ".sdf":
        assert paths[0].read_bytes().count(b"$$$$") == 6
        assert [m.GetProp("ROLE") for m in Chem.SDMolSupplier(str(paths[0]))] == ["reactant", "product"] * 3


@pytest.mark.parametrize("label", ["$$$$", "$MOL", "$RFMT", "M  END!", "a|b;c$", "<b>&", "R′", "α\nβ"])
@pytest.mark.parametrize("suffix", [".rdf", ".sdf", ".smi", ".cdxml", ".html"])
def test_no_atom_label_breaks_a_record(tmp_path, suffix, label):
    paths = write([document(figure([substituted(label, "H")], [], ["O"]), ONE)], tmp_path / f"out{suffix}").paths
    if suffix in READERS:
        assert READERS[suffix](paths) == [[["*CC=C"], [], ["O"]], [["CO"], [], ["C=O"]]]
    assert suffix != ".sdf" or paths[0].read_bytes().count(b"$$$$") == 4


@quickly
@given(words)
@example(" \t=cmd()")
def test_no_cell_is_a_formula(tmp_path, text):
    for row in rows(write([saying(text)], tmp_path / "out.csv").paths[0]):
        assert not [cell for cell in row.values() if cell.lstrip().startswith(tuple("=+-@\0"))]


def test_excel_gets_its_byte_order_mark_and_real_numbers(tmp_path):
    (path,) = write([document(figure(["CO"], ["-78 °C"], ["C=O"]))], tmp_path / "out.csv").paths
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert (rows(path)[0]["temperature"], rows(path)[0]["temperature_c"]) == ("'-78 °C", "-78")


def test_markup_in_the_report_is_shown_as_text(tmp_path):
    def parsed(text):
        parser, tags, shown = HTMLParser(), [], []
        parser.handle_starttag = lambda tag, attributes: tags.append((tag, [name for name, _ in attributes]))
        parser.handle_data = shown.append
        parser.feed(write([saying(text)], tmp_path / "out.html").paths[0].read_text(encoding="utf-8"))
        return tags, shown

    markup = '"><b onclick=x>&amp;'
    (tags, shown), (plain_tags, _) = parsed(markup), parsed("word")
    assert tags == plain_tags and markup in shown


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_export_that_stops_half_way_leaves_the_old_files(tmp_path, suffix):
    def until_the_disk_is_full():
        yield document(ONE, ONE, ONE)
        raise OSError(28, "No space left on device")

    before = {path: path.read_bytes() for path in write([document(ONE, ONE)], tmp_path / f"out{suffix}").paths}
    with pytest.raises(ExportError, match=f"out{suffix}: cannot be written: No space"):
        write(until_the_disk_is_full(), tmp_path / f"out{suffix}")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("source", "target"), [("in.json", "in.json"), ("in.json", "link.json"), ("a-002.rxn", "a.rxn")]
)
def test_an_input_is_never_overwritten(tmp_path, source, target):
    (tmp_path / source).write_text("a picture under another name")
    (tmp_path / "link.json").hardlink_to(tmp_path / source)
    with pytest.raises(ExportError, match="is one of the inputs"):
        write([document(ONE, ONE, source=tmp_path / source)], tmp_path / target)
    assert {path.read_text() for path in tmp_path.iterdir()} == {"a picture under another name"}


def test_rxn_files_are_numbered_and_a_shorter_series_replaces_a_longer(tmp_path):
    assert write([document(ONE)], tmp_path / "x.rxn").paths == (tmp_path / "x.rxn",)
    write([document(*[ONE] * 4)], tmp_path / "x.rxn")
    edited = tmp_path / "x-004.rxn"
    edited.write_text(edited.read_text().replace("      rxnlens", "      Editor"))
    written = write([document(ONE, ONE)], tmp_path / "x.rxn")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["x-001.rxn", "x-002.rxn", "x-004.rxn", "x.rxn"]
    assert written.warnings == (f"{tmp_path / 'x.rxn'} is left from an earlier export",)


@pytest.mark.parametrize(("name", "cause"), [("out.docx", "not a format"), ("missing/out.csv", "No such file")])
def test_a_bad_target_is_named(tmp_path, name, cause):
    with pytest.raises(ExportError, match=f"out.*{cause}"):
        write([document(ONE)], tmp_path / name)
