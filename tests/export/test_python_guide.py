import re
import shutil
from importlib.resources import files
from pathlib import Path

from export_readers import READERS
from molecule_pictures import by_rdkit


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch, capsys):
    guide = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    shutil.copy(files("rxnlens.desktop") / "sample.png", "paper.pdf")  # a file is known by its content
    by_rdkit("Oc1ccccc1Br").save("molecule.png")
    exec("\n".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)), {})
    assert READERS[".rdf"]([Path("reactions.rdf")])
    printed = capsys.readouterr().out
    assert "checked.html" in printed and "5.0 (60.0,) 2.0" in printed and "Oc1ccccc1Br" in printed
