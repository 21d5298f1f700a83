"""Getting papers into the window."""

from drawn_paper import write_pdf
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QLineEdit

from rxnlens.desktop import SAMPLE
from rxnlens.engine.errors import WeightsError


def names(user):
    return [row.source.replace("\\", "/").rpartition("/")[2] for row in user.desk.workspace.papers.values()]


def test_a_paper_opens_from_the_first_screen_and_is_then_a_recent_file(launch, paper):
    user = launch()
    user.will_answer(paper)
    user.click(user.button("Open PDFs"))
    user.wait()
    assert user.listed() == [(1, 1), (1, 2), (3, 1)]
    user.will_answer("Discard")
    user.press("Ctrl+W")
    assert user.window.welcome.isVisible()
    user.click(user.button("paper.pdf"))
    user.wait()
    assert len(user.listed()) == 3


def test_the_first_screen_opens_the_sample(launch):
    user = launch()
    user.click(user.window.welcome.sample)
    user.wait()
    assert names(user) == [SAMPLE.name]


def test_the_page_shows_before_it_is_read_and_the_page_in_view_is_read_next(launch, engine, paper):
    engine.gate.clear()
    user = launch()
    user.drop(paper)
    user.wait(lambda: engine.calls)
    viewport, point = user.on_page(190, 130)  # on the first arrow
    user.wait(lambda: min(viewport.grab().toImage().pixelColor(point - QPoint(0, y)).value() for y in (0, 1)) < 200)
    assert user.listed() == []
    assert user.window.status.activity.text() == "Reading: 0 of 3 pages done"
    user.click(user.on_thumbnail(3))
    engine.gate.set()
    user.wait()
    assert [page for _, page in engine.calls] == [1, 3, 2]


def test_reading_can_be_stopped_and_resumed(launch, engine, paper):
    engine.gate.clear()
    user = launch()
    user.drop(paper)
    user.wait(lambda: engine.calls)
    user.click(user.button("Stop"))
    engine.gate.set()
    user.wait()
    assert user.window.status.activity.text() == "2 pages not read"
    user.click(user.button("Resume"))
    user.wait()
    assert len(user.listed()) == 3


def test_bad_files_and_pages_say_why_and_the_rest_goes_on(launch, engine, paper, tmp_path):
    folder = tmp_path / "folder"
    folder.mkdir()
    (folder / "<b>empty.pdf" if folder.drive == "" else folder / "empty.pdf").touch()
    (folder / "half.pdf").write_bytes(paper.read_bytes()[:900])
    paper.rename(folder / "paper.pdf")
    engine.damaged.add(1)
    user = launch()
    user.drop(folder)
    user.wait()
    empty, half, page = user.window.banner.text.text().splitlines()
    assert empty.endswith("empty.pdf: the file is empty") and half.startswith("half.pdf: the PDF is cut off")
    assert page == "paper.pdf, page 1: page 1 is cut off or damaged"
    assert user.listed() == [(3, 1)]
    user.click(user.button("Dismiss"))
    assert not user.window.banner.isVisible()


def test_an_engine_that_cannot_start_says_so_once(launch, paper):
    def broken(settings):
        raise WeightsError("boxes.onnx: missing")

    user = launch(broken)
    user.drop(paper)
    user.wait()
    assert user.window.banner.messages == ["The engine cannot start: boxes.onnx: missing. See File ▸ Settings."]


def test_a_locked_pdf_asks_until_the_password_is_right(launch, engine, tmp_path):
    def enter(password):
        return lambda dialog: dialog.findChild(QLineEdit).setText(password) or "Open"

    user = launch()
    user.will_answer(enter("wrong"), enter("sesame"))
    user.drop(write_pdf(tmp_path / "locked.pdf", engine.pages, password="sesame"))
    user.wait(lambda: len(user.listed()) == 3)
    assert user.window.banner.messages == []


def test_the_same_paper_twice_is_one_paper(user, paper, tmp_path):
    (tmp_path / "copy.pdf").write_bytes(paper.read_bytes())
    user.drop(tmp_path / "copy.pdf")
    user.wait()
    assert names(user) == ["paper.pdf"]


def test_a_screenshot_is_pasted(launch):
    user = launch()
    picture = QImage(600, 300, QImage.Format.Format_RGB32)
    picture.fill(0xFFFFFF)
    QApplication.clipboard().setImage(picture)
    user.press("Ctrl+V")
    user.wait()
    assert names(user)[0].startswith("Pasted ")
    assert user.window.pages.pages.sizes == ((600, 300),)


def test_a_region_of_the_screen_is_snipped(launch):
    user = launch()
    user.press("Ctrl+Shift+X")
    assert not user.window.isVisible()
    user.wait(lambda: user.window.files.snipper.veils)
    veil = user.window.files.snipper.veils[0]
    user.drag((veil, QPoint(100, 100)), (veil, QPoint(299, 199)))
    user.wait()
    assert user.window.isVisible()
    assert user.window.pages.pages.sizes == ((200, 100),)


def test_dragging_over_a_missed_scheme_reads_just_that(launch, engine, paper):
    engine.missed.add(1)
    user = launch()
    user.drop(paper)
    user.wait()
    user.drag(user.on_page(20, 80), user.on_page(345, 180))
    user.wait()
    assert user.roles() == [((1,), (2,), (3,))]
    assert user.current() == (1, 1)
    user.press("Ctrl+Z")
    assert user.listed() == [(3, 1)]
