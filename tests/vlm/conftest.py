import pytest
from drawn_paper import small_paper, write_pdf

from rxnlens.engine.pages.source import open_source


@pytest.fixture(scope="session")
def paper(tmp_path_factory):
    return write_pdf(tmp_path_factory.mktemp("paper") / "paper.pdf", small_paper())


@pytest.fixture
def source(paper):
    with open_source(paper) as opened:
        yield opened
