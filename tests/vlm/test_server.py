"""The commands, against a server on loopback that says what the test tells it to."""

import base64
import io
import json
import subprocess
import sys

import pytest
from drawn_paper import small_paper
from PIL import Image

from rxnlens.cli import vlm_options
from rxnlens.cli.library import library
from rxnlens.cli.main import main
from rxnlens.engine.document import Document
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.vlm import hub, options
from rxnlens.engine.vlm.asking import Question
from rxnlens.engine.vlm.options import Options, leaves_machine
from rxnlens.engine.vlm.server import Server

BACKWARDS = [{"reactants": [{"structure": 2}], "conditions": [{"text": "PCC"}], "products": [{"structure": 1}]}]
BY_LAYOUT = [([1], [2], [3]), ([3], [4, 7], [5])]
QUESTION = Question(Image.new("RGB", (9, 9)), "?")


class KnownEngine:
    def extract(self, path, progress):
        return Document(str(path), 3, small_paper()[1])


@pytest.fixture
def extract(paper, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(library, "make_engine", lambda runtime: KnownEngine())

    def run(*flags):
        out = tmp_path / "out.json"
        status = main(["extract", str(paper), "-o", str(out), *map(str, flags)])
        reactions = json.loads(out.read_bytes())["documents"][0]["figures"][0]["reactions"] if out.exists() else []
        run.reactions = reactions
        return status, [(r["reactants"], r["conditions"], r["products"]) for r in reactions], capsys.readouterr().err

    return run


def test_extract_takes_the_reactions_from_the_server(extract, server, tmp_path):
    server.answer = BACKWARDS
    (tmp_path / "prompt.txt").write_text("My words.")
    flags = "--parser", "qwen", "--server", server.url, "--prompt", tmp_path / "prompt.txt"
    assert extract(*flags) == (0, [([3], [2], [1])], "")
    assert extract.reactions[0]["needs_review"]
    assert "By its layout" in extract.reactions[0]["problems"][0]
    (request,) = server.requests
    picture, words = request["messages"][0]["content"]
    assert (request["model"], words["text"], server.paths) == ("mock", "My words.", ["/v1/chat/completions"])
    sent = Image.open(io.BytesIO(base64.b64decode(picture["image_url"]["url"].partition(",")[2])))
    assert (0, 0, 255) in {colour for _, colour in sent.getcolors(10**6)}
    assert '"index": {"enum": [1, 2, 3]}' in json.dumps(request["response_format"])
    assert {path.name for path in tmp_path.iterdir()} == {"out.json", "prompt.txt"}


def test_combined_leaves_a_sure_figure_alone(extract, server):
    assert extract("--parser", "combined", "--server", server.url) == (0, BY_LAYOUT, "")
    assert not server.requests


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        (lambda server: server.stop(), "no server answers"),
        (lambda server: server.gate.clear(), "no answer within 1 s"),
        (lambda server: setattr(server, "finish", "length"), "cut off at 4096 tokens"),
        (lambda server: setattr(server, "status", 500), "answered 500"),
        (lambda server: setattr(server, "status", 307), "answered 307"),
    ],
)
def test_trouble_is_one_line_and_the_layout_stands(extract, server, paper, trouble, cause):
    trouble(server)
    status, reactions, errors = extract("--parser", "qwen", "--server", server.url, "--timeout", 1)
    assert (status, reactions) == (0, BY_LAYOUT)
    (line,) = errors.splitlines()
    assert str(paper) in line
    assert cause in line
    assert len(server.requests) <= 1


@pytest.mark.parametrize(("bad", "finish"), [('[{"reactants": [', "stop"), ('[{"text": "' + "ab" * 200, "length")])
def test_a_server_that_ignores_the_schema_is_asked_again_with_chance(extract, server, bad, finish):
    def answer(request):
        server.finish = "stop" if request.get("seed") == 2 else finish
        return BACKWARDS if request.get("seed") == 2 else bad

    server.answer = answer
    assert extract("--parser", "qwen", "--server", server.url) == (0, [([3], [2], [1])], "")
    assert [request["temperature"] > 0 for request in server.requests] == [False, True, True]
    assert json.loads(server.requests[1]["generation_config"]) == {"do_sample": True}


def test_a_failed_answer_is_asked_for_again(extract, server):
    server.answer = "Sorry."
    assert extract("--parser", "qwen", "--server", server.url)[1] == BY_LAYOUT
    server.answer = BACKWARDS
    assert extract("--parser", "qwen", "--server", server.url)[1] == [([3], [2], [1])]


@pytest.mark.parametrize(
    ("address", "model", "leaves"),
    [
        ("http://localhost:8000/v1", "", False),
        ("http://127.0.0.1:11434", "qwen3-vl:8b", False),
        ("http://[::1]:8000/v1", "", False),
        ("http://localhost:11434", "qwen3-vl:235b-cloud", True),
        ("https://models.invalid/v1", "", True),
        ("http://localhost.invalid/v1", "", True),
    ],
)
def test_which_addresses_count_as_this_machine(address, model, leaves):
    assert leaves_machine(Options(model, address)) is leaves


@pytest.mark.parametrize("address", ["localhost:8000", "http://", "http://localhost:port", "http://me:pw@localhost"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(RxnlensError, match="looks like"):
        leaves_machine(Options(server=address))


def test_nothing_is_sent_away_without_consent(extract, server):
    flags = "--parser", "qwen", "--server", server.url, "--model", "big-cloud"
    status, _, errors = extract(*flags)
    assert (status, server.requests) == (1, [])
    assert "--allow-remote" in errors
    server.models = ["big-cloud"]
    assert extract(*flags[:4])[0] == 1
    assert not server.requests
    assert extract(*flags, "--allow-remote")[0] == 0
    assert len(server.requests) == 1


def test_a_proxy_setting_is_not_followed(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    assert Server(Options("mock", server.url)).ask([QUESTION]) == ["[]"]
    assert server.paths == ["/v1/chat/completions"]  # a proxy is sent the whole address


def test_a_model_option_without_a_model_parser_is_a_wrong_call(extract, server):
    status, _, errors = extract("--server", server.url)
    assert status == 2
    assert "--parser qwen" in errors


def test_without_the_extra_the_message_says_what_to_install(extract, monkeypatch):
    monkeypatch.setattr(options, "find_spec", lambda name: None)
    status, _, errors = extract("--parser", "qwen")
    assert status == 1
    assert 'pip install ".[vlm]"' in errors


def test_size_and_licence_come_before_any_download(monkeypatch, capsys):
    fetched = []
    monkeypatch.setattr(vlm_options, "require_extra", lambda: None)
    monkeypatch.setattr(hub, "folder_of", lambda model: None)
    monkeypatch.setattr(hub, "offer_of", lambda model: hub.Offer(model, 16_600_000_000, "cc-by-nc-4.0"))
    monkeypatch.setattr(hub, "download", fetched.append)
    with pytest.raises(RxnlensError, match="--download"):
        vlm_options.fetch("a/b", agreed=False)
    assert "16.6 GB. Its licence is cc-by-nc-4.0 (non-commercial use only)" in capsys.readouterr().err
    assert not fetched
    vlm_options.fetch("a/b", agreed=True)
    assert fetched == ["a/b"]


def test_captions_are_marked_as_generated(server, tmp_path, capsys):
    said = {"groups": "1,2-diol; ether", "Describe": "A sweet solid.", "IUPAC": "glycol", "SMILES": "OCCO"}
    server.answer = lambda request: next(
        v for k, v in said.items() if k in request["messages"][0]["content"][1]["text"]
    )
    QUESTION.picture.save(tmp_path / "a.png")
    assert main(["describe", str(tmp_path / "a.png"), "--server", server.url, "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    captions = [facts[key] for key in ("groups", "description", "iupac_name", "smiles")]
    assert captions == [["1,2-diol", "ether"], "A sweet solid.", "glycol", "OCCO"]
    assert (facts["generated"], facts["generated_by"]) == (True, "mock")
    server.stop()
    assert main(["describe", str(tmp_path / "a.png"), "--server", server.url]) == 1


def test_only_the_model_in_this_process_loads_torch():
    modules = "rxnlens.cli.library.asking, rxnlens.engine.vlm.server, rxnlens.cli.describe, rxnlens.cli.train"
    script = f"import sys, {modules}; sys.exit('torch' in sys.modules or 'transformers' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
