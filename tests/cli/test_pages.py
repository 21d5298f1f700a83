"""One long file, read by several processes."""

import pytest
from PIL import Image

from rxnlens.cli.library.pages import SharedPages, processes_for
from rxnlens.desktop import SAMPLE
from rxnlens.engine.pipeline import Engine
from rxnlens.engine.runtime import Runtime


@pytest.fixture
def six_pages(tmp_path):
    with Image.open(SAMPLE) as sample:
        scheme, blank = sample.convert("RGB"), Image.new("RGB", (200, 200), "white")
    blank.save(tmp_path / "paper.tif", save_all=True, append_images=[scheme, blank, blank, scheme, blank])
    return tmp_path / "paper.tif"


def test_shared_pages_give_the_document_that_one_process_gives(six_pages):
    heard = []
    shared = SharedPages(Runtime(), 2).extract(six_pages, lambda done, total: heard.append((done, total)))
    assert [figure.page for figure in shared.figures if figure.reactions] == [2, 5]
    assert shared == Engine().extract(six_pages)
    assert heard == [(done, 6) for done in range(1, 7)]


def test_only_a_long_file_is_shared(six_pages, tmp_path):
    (tmp_path / "cut.pdf").write_bytes(b"%PDF-1.4")
    assert [processes_for(path, 8) for path in (six_pages, SAMPLE, tmp_path / "cut.pdf")] == [2, 1, 1]
    assert processes_for(six_pages, 1) == 1
