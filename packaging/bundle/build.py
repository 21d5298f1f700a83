"""Builds the bundle for the system that this runs on, into dist/: `python packaging/bundle/build.py`."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent.parent
DIST = CHECKOUT / "dist"
VERSION = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
NAME = f"rxnlens-{VERSION}-{platform.system().lower()}-{platform.machine().lower()}"


def run(*command: object, cwd: Path | None = None) -> None:
    subprocess.run([str(word) for word in command], check=True, cwd=cwd)


def freeze(work: Path) -> Path:
    """From the last commit and a new environment, so that no stray file and no extra gets in."""
    venv.create(work / "env", with_pip=True)
    python = work / "env" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    run(python, "-m", "pip", "install", "--no-compile", f"git+{CHECKOUT.as_uri()}", "pyinstaller>=6.10,<7")
    run(python, "-m", "PyInstaller", HERE / "rxnlens.spec", cwd=work)
    return work / "dist"


def pack_linux(frozen: Path) -> Path:
    shutil.copytree(CHECKOUT / "packaging/linux", frozen / "rxnlens/_internal/rxnlens/packaging/linux")
    shutil.copy(HERE / "add-to-menu", frozen / "rxnlens")
    return Path(shutil.make_archive(str(DIST / NAME), "gztar", frozen, "rxnlens"))


def pack_macos(frozen: Path) -> Path:
    (disk := frozen / "disk").mkdir()
    shutil.move(frozen / "rxnlens.app", disk)
    (disk / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-ov", "-volname", "rxnlens", "-srcfolder", disk, DIST / f"{NAME}.dmg")
    return DIST / f"{NAME}.dmg"


def pack_windows(frozen: Path) -> Path:
    compiler = shutil.which("iscc") or Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6", "ISCC.exe")
    run(
        compiler, f"/DVersion={VERSION}", f"/DFrozen={frozen / 'rxnlens'}", f"/O{DIST}", f"/F{NAME}", HERE / "setup.iss"
    )
    return DIST / f"{NAME}.exe"


def main() -> None:
    program, pack = {
        "linux": ("rxnlens/rxnlens", pack_linux),
        "darwin": ("rxnlens.app/Contents/MacOS/rxnlens", pack_macos),
        "win32": ("rxnlens/rxnlens.exe", pack_windows),
    }[sys.platform]
    DIST.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        frozen = freeze(Path(work))
        shutil.rmtree(Path(work, "env"))  # the bundle must stand without it
        run(sys.executable, HERE / "check.py", frozen / program)
        print(pack(frozen))


if __name__ == "__main__":
    main()
