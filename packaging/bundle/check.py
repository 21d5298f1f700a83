"""Tries a built bundle on what freezing tends to break: `python packaging/bundle/check.py PROGRAM`."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[2] / "desktop" / "sample.png"
SUFFIXES = ("smi", "rxn", "rdf", "sdf", "csv", "cdxml", "eln", "html", "json", "rxnlens")


def check(program: Path, folder: Path) -> None:
    def output(*words: str) -> str:
        return subprocess.run([program, *words], cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    print(output("doctor"))
    # Two files, so that worker processes read them. Every writer is imported by its name, unseen by PyInstaller.
    for name in ("a.png", "b.png"):
        shutil.copy(SAMPLE, folder / name)
    output("extract", "a.png", "b.png", "--jobs=2", *(f"--output=out.{suffix}" for suffix in SUFFIXES))
    reactions = [line for line in (folder / "out.smi").read_text(encoding="utf-8").splitlines() if ">" in line]
    assert len(reactions) == 6, reactions
    assert "benzaldehyde" in output("describe", "O=Cc1ccccc1").lower()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as away:
        check(Path(sys.argv[1]).resolve(), Path(away))
