"""`rxnlens extract` around a fake engine: what it reads, what it writes and how it ends."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from export_readers import rows
from fake_engine import FakeEngine
from sketches import Sketch

from rxnlens.cli.library import library, workers
from rxnlens.cli.main import main
from rxnlens.engine.document import Document, Status
from rxnlens.engine.errors import WeightsError
from rxnlens.export.formats import write
from rxnlens.export.project import Project


def in_this_process(make_engine, files, jobs, progress):
    return ((file, workers.read_one(make_engine(), file, progress)) for file in files)


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setattr(library, "make_engine", FakeEngine)
    monkeypatch.setattr(library, "read_all", in_this_process)
    Path("in").mkdir()


def papers(**orders):
    for name, order in orders.items():
        Path(f"in/{name}.pdf").write_text(order)
    return [Path(f"in/{name}.pdf") for name in orders]


def extract(words):
    return main(["extract", *words.split()])


def found(path="out.csv"):
    return {Path(row["source"]).stem: row["reaction_smiles"] for row in rows(Path(path))}


def read_since_last_asked():
    log = Path("in/.log")
    names = log.read_text().split() if log.exists() else []
    log.unlink(missing_ok=True)
    return names


def test_every_output_is_written_from_one_reading(capsys):
    papers(a="C", b="N")
    assert extract("in/a.pdf in/b.pdf in/../in/a.pdf -o out.csv -o new/OUT.JSON -o out.rxn") == 0
    assert found() == {"a": "C>>C", "b": "N>>N"}
    assert len(json.loads(Path("new/OUT.JSON").read_bytes())["documents"]) == 2
    assert read_since_last_asked() == ["a.pdf", "b.pdf"]
    assert sorted(path.name for path in Path().iterdir()) == ["in", "new", "out-001.rxn", "out-002.rxn", "out.csv"]
    assert capsys.readouterr().err == ""


def test_each_bad_file_gets_one_line_and_the_others_are_written(capsys):
    papers(a="bad", b="C", c="bug")
    Path("empty").mkdir()
    Path("x.rxnlens").write_text("no")
    assert extract("in gone.pdf empty x.rxnlens -o out.csv") == 1
    assert found() == {"b": "C>>C"}
    assert sorted(capsys.readouterr().err.splitlines()) == [
        "rxnlens: empty: the folder holds no PDF or picture",
        "rxnlens: gone.pdf: no such file or directory",
        f"rxnlens: {Path('in/a.pdf')}: is bad",
        f"rxnlens: {Path('in/c.pdf')}: could not be read, through a fault in rxnlens (ValueError a b)",
        "rxnlens: x.rxnlens: not an rxnlens project",
    ]


def test_a_run_that_reads_nothing_leaves_the_old_output():
    Path("out.csv").write_text("old")
    assert extract("gone.pdf -o out.csv") == 1
    assert Path("out.csv").read_text() == "old"


@pytest.mark.parametrize(
    "words",
    ["in", "-o out.csv", "in -o out.docx", "in -o a.csv --shard 0/2", "in -o a.csv --shard 3", "in -o a.csv -j 0"],
)
def test_a_wrong_call_ends_with_2_before_any_work(words):
    papers(a="C")
    with pytest.raises(SystemExit) as ending:
        extract(words)
    assert (ending.value.code, read_since_last_asked()) == (2, [])


def test_an_input_is_refused_as_an_output():
    Path("a.json").write_text("C")
    assert extract("a.json -o ./a.json") == 2
    assert Path("a.json").read_text() == "C"


def test_a_second_run_reads_only_what_is_new_changed_or_failed():
    papers(a="C", b="N", c="bad", d="O")
    extract("in -o out.csv")
    read_since_last_asked()
    papers(b="NN", e="S")
    Path("in/d.pdf").unlink()
    assert extract("in -o out.csv") == 1
    assert read_since_last_asked() == ["b.pdf", "c.pdf", "e.pdf"]
    assert found() == {"a": "C>>C", "b": "NN>>NN", "e": "S>>S"}
    assert len(list(Path(".out.csv.read").iterdir())) == 3


@pytest.mark.parametrize("change", ["weights", "word list", "damage", "--fresh"])
def test_a_result_that_may_be_out_of_date_is_not_reused(change, monkeypatch):
    papers(a="C")
    for folder in ("weights", "lists"):
        Path(folder).mkdir()
    monkeypatch.setenv("RXNLENS_LISTS", "lists")
    extract("in -o out.csv --weights weights")
    changed = {"weights": "weights/x.onnx", "word list": "lists/x.csv", "damage": next(Path(".out.csv.read").iterdir())}
    Path(changed.get(change, "other")).write_text("new")
    assert extract(f"in -o out.csv --weights weights {change * (change == '--fresh')}") == 0
    assert read_since_last_asked() == ["a.pdf", "a.pdf"]


def test_a_stopped_run_goes_on_where_it_was():
    papers(a="C", b="stop")
    assert extract("in/a.pdf in/b.pdf -o out.csv") == 1
    papers(b="N")
    assert extract("in/a.pdf in/b.pdf -o out.csv") == 0
    assert read_since_last_asked() == ["a.pdf", "b.pdf", "b.pdf"]


def test_shards_share_out_every_file_once_and_stay_put():
    names = [path.stem for path in papers(**{f"p{n}": "C" for n in range(20)})]
    for number in (1, 2, 3):
        assert extract(f"in -o {number}.csv --shard {number}/3") == 0
    shares = [list(found(f"{number}.csv")) for number in (1, 2, 3)]
    assert all(shares) and sorted(name for share in shares for name in share) == sorted(names)
    papers(a="C")
    Path("in").rename("moved")
    extract("moved -o again.csv --shard 2/3")
    assert set(found("again.csv")) - {"a"} == set(shares[1])


def accept_the_first(project):
    document = project.documents()[0]
    (figure,) = document.figures
    reactions = (replace(figure.reactions[0], status=Status.ACCEPTED),)
    project.save(replace(document, figures=(replace(figure, reactions=reactions),)))


def test_a_project_gives_the_same_files_as_the_window_even_while_it_is_open():
    for paper in papers(a="C", b="N"):
        extract(f"{paper} -o work.rxnlens")
        paper.unlink()
    with Project.open("work.rxnlens") as project:
        accept_the_first(project)
        assert extract("work.rxnlens -o out.sdf -o out.json -o copy.rxnlens") == 0
        for suffix in (".sdf", ".json"):
            write(project.documents(), f"window{suffix}")
            assert Path(f"window{suffix}").read_bytes() == Path(f"out{suffix}").read_bytes()
    assert extract("copy.rxnlens -o out.csv --accepted") == 0
    assert found() == {"a": "C>>C"}


def test_extracting_into_a_project_adds_to_it_and_keeps_corrections():
    papers(a="C")
    extract("in -o work.rxnlens")
    with Project.open("work.rxnlens") as project:
        accept_the_first(project)
    papers(b="N")
    assert extract("in -o work.rxnlens -o out.csv --fresh") == 0
    assert [row["status"] for row in rows(Path("out.csv"))] == ["accepted", "unreviewed"]
    assert read_since_last_asked() == ["a.pdf", "b.pdf"]
    with Project.open("work.rxnlens") as project:
        assert [d.figures[0].reactions[0].status for d in project.documents()] == ["accepted", "unreviewed"]


def test_a_file_that_kills_its_worker_costs_only_itself(monkeypatch, capsys):
    monkeypatch.setattr(library, "read_all", workers.read_all)
    papers(a="C", b="crash", c="N", d="bad", e="O")
    assert extract("in -o out.csv --jobs 2") == 1
    assert list(found()) == ["a", "c", "e"]
    crashed, bad = sorted(capsys.readouterr().err.splitlines())
    assert "b.pdf: the reader crashed" in crashed and "d.pdf: is bad" in bad


def test_a_worker_that_hangs_is_given_up():
    ((_, outcome),) = workers.read_all(FakeEngine, papers(a="hang"), 1, lambda *_: None, patience=0.5)
    assert "given up" in str(outcome)


def test_what_would_befall_every_file_stops_the_run():
    with pytest.raises(WeightsError):
        list(workers.read_all(FakeEngine, papers(a="stop", b="C"), 1, lambda *_: None))
    assert read_since_last_asked() == ["a.pdf"]


def test_a_project_that_was_saved_before_its_variants_followed_gives_them():
    (paper,) = papers(a="C")
    figure = Sketch().reaction(["{R}C=O"], ["{R}CO"]).gallery(("CCO", "2a, 85%")).read()
    behind = replace(figure, reactions=(replace(figure.reactions[0], variants=()),))
    with Project.create("work.rxnlens") as project:
        project.add(paper, Document(str(paper), 1, (behind,)))
    assert extract("work.rxnlens -o out.csv") == 0
    assert "CC=O>>CCO" in [row["reaction_smiles"] for row in rows(Path("out.csv"))]
