import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from rxnlens.engine.document import (
    Arrow,
    ArrowKind,
    Document,
    Figure,
    Item,
    Kind,
    Problem,
    Reaction,
    Status,
    Structure,
    Variant,
    Verdict,
)
from rxnlens.engine.drawing import Atom, Bond, BondKind, Drawing
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.export.errors import ExportError, InUseError
from rxnlens.export.project import Project, database, recoverable
from rxnlens.export.project.codec import Codec

HERE = Path(__file__).parent
BOX = Box(1, 2, 30.5, 40)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and resource limits")


def reviewed(source="scheme.png", version=1):
    """The content of the projects in `projects/`: add to it only what their versions could hold."""
    drawing = Drawing((Atom(1, 2, "R1", box=BOX), Atom(3, 4, "OH", -1, confidence=0.5)), (Bond(0, 1, BondKind.WEDGE),))
    structure = Structure("*O", "a molfile", 0.75, ("R1",), drawing, (Problem("odd", 1),), (drawing,))
    items = (
        Item(1, Kind.MOLECULE, BOX, structure=structure, label="3a", corrected=True),
        Item(2, Kind.TEXT, BOX, "−78 °C\nTHF"),
    )
    arrow = Arrow(((0, 0), (5, 0)), ArrowKind.EQUILIBRIUM)
    variant = Variant("3b", (structure,), yield_percent=85, dr="3:1", failed=True, box=BOX)
    reaction = Reaction(1, (1,), (2,), (1,), arrow, 0.5, status=Status.ACCEPTED, variants=(variant,))
    if version >= 2:
        reaction = replace(reaction, cited=(("9b", structure),), verdicts=(Verdict(Status.REJECTED, "3b", BOX),))
    figures = tuple(Figure(page, BOX, items, (reaction,), (arrow,), (BOX,), "Scheme 1", "Words") for page in (1, 1, 3))
    return Document(source, 3, figures, "A title", "10.1000/xyz")


@pytest.fixture
def paper(tmp_path):
    Image.new("RGB", (40, 30), "white").save(tmp_path / "scheme.png")
    return tmp_path / "scheme.png"


@pytest.fixture
def saved(tmp_path, paper):
    with Project.create(tmp_path / "work é#?.rxnlens") as project:
        project.add(paper, reviewed())
    return project.path


def stored(path):
    with Project.open(path, read_only=True) as project:
        return project.documents()


def test_one_file_holds_everything_and_needs_no_original(saved, paper, tmp_path):
    paper.unlink()
    (tmp_path / "elsewhere").mkdir()
    with Project.open(shutil.copy(saved, tmp_path / "elsewhere")) as project:
        assert project.documents() == [reviewed()]
        with project.open_source(reviewed()) as source:
            assert source.page_size(1) == (40, 30)


@pytest.mark.parametrize("version", range(1, database.VERSION + 1))
def test_projects_of_every_version_still_open(version, tmp_path):
    with Project.open(shutil.copy(HERE / "projects" / f"version-{version}.rxnlens", tmp_path)) as project:
        assert project.documents() == [reviewed(version=version)]
        project.save(replace(reviewed(), title="Edited"))
        with project.open_source(reviewed()) as source:
            assert source.page_size(1) == (40, 30)
    with closing(sqlite3.connect(project.path)) as connection:  # so that an older release refuses it from now on
        assert connection.execute("PRAGMA user_version").fetchone() == (database.VERSION,)


def test_a_field_added_with_a_default_reads_from_older_bytes():
    @dataclass(frozen=True, slots=True)
    class Later:
        message: str
        severity: int = 2
        atom: int | None = None

    assert Codec(Later).decode(Codec(Problem).encode(Problem("odd", 1))) == Later("odd", 2, 1)


def test_an_edit_is_on_disk_at_once_and_rewrites_only_its_page(saved):
    with Project.open(saved) as project:
        (document,) = project.documents()
        statements = []
        project._connection.set_trace_callback(statements.append)
        document = replace(document, figures=(*document.figures[:2], replace(document.figures[2], name="New")))
        project.save(document)
        assert stored(saved) == [document]
        assert sum("INTO pages" in statement for statement in statements) == 1
        project.save(replace(document, figures=document.figures[2:]))
        assert [figure.name for figure in stored(saved)[0].figures] == ["New"]


def test_numpy_numbers_are_stored(saved):
    figure = Figure(np.int64(2), Box(*np.arange(4, dtype=np.float32)), reactions=(Reaction(1, failed=np.True_),))
    with Project.open(saved) as project:
        project.save(replace(reviewed(), figures=(figure,)))
    assert stored(saved)[0].figures == (figure,)


def test_a_value_that_would_not_load_is_never_stored(saved):
    with Project.open(saved) as project, pytest.raises(ExportError, match="could not be saved"):
        project.save(replace(reviewed(), title="New", figures=(Figure(1, BOX, name=None),)))
    assert stored(saved) == [reviewed()]


def test_the_same_paper_is_added_once_and_keeps_its_corrections(saved, paper, tmp_path):
    with Project.open(saved) as project:
        assert project.add(shutil.copy(paper, tmp_path / "renamed.png")) == reviewed()
    assert stored(saved) == [reviewed()]


def test_another_file_of_the_same_name_is_kept_apart(saved, paper):
    first = paper.read_bytes()
    paper.write_bytes(b"another")
    with Project.open(saved) as project:
        assert project.add(paper, Document("scheme.png")).source == "scheme (2).png"
        assert [project.source_file(source).read_bytes() for source in project.sources()] == [first, b"another"]


def test_a_removed_paper_leaves_no_trace(saved, paper):
    paper.write_bytes(b"confidential " * 2000)
    with Project.open(saved) as project:
        project.remove(project.add(paper).source)
    assert stored(saved) == [reviewed()]
    assert b"confidential" not in saved.read_bytes()


@pytest.mark.parametrize("name", ["../../out.png", "..", "C:\\Users\\me\\a:b.png", "x" * 400])
def test_a_stored_name_cannot_lead_out_of_the_temporary_folder(name, tmp_path, paper):
    with Project.create(tmp_path / "p.rxnlens") as project:
        file = project.source_file(project.add(paper, Document(name)).source)
        assert file.resolve().parent.parent.name.startswith("rxnlens-")
        assert file.read_bytes() == paper.read_bytes()
    assert not file.exists()


def test_a_second_window_is_refused_until_the_first_closes(saved, tmp_path):
    with Project.open(saved):
        with pytest.raises(InUseError, match="open in another window"):
            Project.open(saved)
        with Project.unnamed() as other, pytest.raises(InUseError):
            other.save_as(saved)
        with Project.open(saved, read_only=True) as reader, pytest.raises(ExportError, match="not open for editing"):
            reader.save(reviewed())
    Project.open(saved).close()


def test_an_edit_from_another_machine_is_not_overwritten(saved, tmp_path, monkeypatch):
    with Project.open(saved) as here:
        here.documents()
        monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "other machine")
        with Project.open(saved) as there:
            there.save(replace(reviewed(), title="Theirs", figures=()))
        with pytest.raises(ExportError, match="changed by someone else"):
            here.save(replace(reviewed(), title="Ours"))
        here.save_as(tmp_path / "ours.rxnlens")
        here.save(replace(reviewed(), title="Ours"))
    assert stored(saved)[0].title == "Theirs"
    assert stored(tmp_path / "ours.rxnlens") == [replace(reviewed(), title="Ours")]


def test_an_unnamed_project_is_recoverable_until_it_is_named(paper, tmp_path):
    Project.unnamed().close()
    with Project.unnamed() as project:
        project.add(paper, reviewed())
        assert recoverable() == []
    assert recoverable() == [project.path]
    with Project.open(project.path) as project:
        project.save_as(tmp_path / "named.rxnlens")
        assert not project.is_unnamed
        project.save(replace(reviewed(), title="Later"))
    assert recoverable() == []
    assert stored(tmp_path / "named.rxnlens")[0].title == "Later"


def test_discard_and_create_never_delete_a_named_project(saved):
    Project.open(saved).discard()
    with pytest.raises(ExportError, match="already exists"):
        Project.create(saved)
    assert stored(saved) == [reviewed()]


def newer(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {database.VERSION + 1}")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (newer, "newer version"),
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.write_text("notes"), "not an rxnlens project"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1]), "damaged"),
    ],
)
def test_a_bad_project_is_refused_by_name_and_left_untouched(saved, spoil, cause):
    spoil(saved)
    before = saved.read_bytes()
    for _ in range(2):  # the first refusal must not leave it claimed
        with pytest.raises(InputError, match=cause) as refusal:
            Project.open(saved)
    assert saved.name in str(refusal.value)
    assert saved.read_bytes() == before


def test_a_changed_byte_is_refused_or_harmless(saved, paper):
    sound, chance = saved.read_bytes(), random.Random(1)
    used = [place for place, byte in enumerate(sound) if byte]
    refused = 0
    for place in chance.sample(used, 300):
        spoilt = bytearray(sound)
        spoilt[place] ^= 1 << chance.randrange(8)
        saved.write_bytes(spoilt)
        try:
            with Project.open(saved) as project:
                assert project.documents() == [reviewed()], place
                assert project.source_file("scheme.png").read_bytes() == paper.read_bytes()
        except InputError as error:
            assert saved.name in str(error)
            refused += 1
        assert saved.read_bytes() == spoilt
    assert refused > 150


@contextmanager
def disk_full_at(size):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@posix_only
@pytest.mark.parametrize("room", [0, 0.3, 1])
def test_a_full_disk_costs_only_the_edit_in_progress(saved, room, tmp_path):
    large = replace(reviewed(), figures=(Figure(1, BOX, caption=random.Random(0).randbytes(99_000).hex()),))
    with Project.open(saved) as project:
        with disk_full_at(int(room * saved.stat().st_size)), pytest.raises(ExportError, match="could not be saved"):
            project.save(large)
        assert stored(saved) == [reviewed()]
        with disk_full_at(5000), pytest.raises(ExportError):
            project.save_as(tmp_path / "copy.rxnlens")
        assert {path.name for path in tmp_path.iterdir()} == {"data", "scheme.png", saved.name}
        project.save(large)
    assert stored(saved) == [large]


@posix_only
def test_a_hundred_kills_lose_at_most_the_edit_in_progress(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))  # where macOS keeps the data folder
    command = [sys.executable, HERE / "kill_while_saving.py", tmp_path, "100"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 0, "no kill fell inside a transaction"
