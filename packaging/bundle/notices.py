"""The licences of everything that went into a bundle, as one text."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

HERE = Path(__file__).parent
_NOTICE = re.compile(r"(licen[cs]e|copying|notice|_gpl)(?!.*\.(py\w?|h|so|dll|dylib)\b)", re.IGNORECASE)
_OPENING = """rxnlens is free software under the GNU Affero General Public License, version 3. Below are its licence and
those of all that this bundle contains. The source of each Python package is published with it, under the name and
version given here. Qt's libraries are separate files, which you may replace with your own build.
"""


def write_notices(sources: Iterable[str], target: Path) -> None:
    """`sources` are the files that the bundle was made from."""
    used = {Path(source).resolve() for source in sources if source}
    sections = [*_packages(used), _python(), *_system_libraries(used)]
    sections += [(f"The text of {path.stem}", _text(path)) for path in sorted((HERE / "licences").iterdir())]
    body = "".join(f"\n{'=' * 79}\n{title}\n{'=' * 79}\n{text}\n" for title, text in sections)
    target.write_text(_OPENING + body, encoding="utf-8")


def _packages(used: set[Path]) -> Iterator[tuple[str, str]]:
    for package in sorted(distributions(), key=lambda each: (each.name != "rxnlens", each.name.lower())):
        files = [Path(file.locate()).resolve() for file in package.files or ()]
        if used.intersection(files):
            texts = dict.fromkeys(_text(file) for file in files if _NOTICE.search(file.name))
            yield f"{package.name} {package.version}", "\n\n".join(texts) or _stated(package)


def _stated(package: Distribution) -> str:
    """For a wheel that names its licence and leaves the text out."""
    name = package.metadata.get("License-Expression") or package.metadata.get("License", "")
    if not any(path.stem in name for path in (HERE / "licences").iterdir()):
        raise SystemExit(f"{package.name} has no licence text: add that of {name!r} to {HERE / 'licences'}")
    return f"Licensed under {name}. The text is at the end of this file."


def _python() -> tuple[str, str]:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return f"Python {sys.version.split()[0]}", _text(Path(folder, "LICENSE.txt"))


def _system_libraries(used: set[Path]) -> Iterator[tuple[str, str]]:
    """On Linux, PyInstaller takes the libraries that Qt and Python link to from the system."""
    if sys.platform != "linux":
        return
    if not shutil.which("dpkg-query"):
        raise SystemExit("build on Debian or Ubuntu, whose packages say what their libraries' licences are")
    # By name alone, because a package may list under /lib what lies in /usr/lib.
    names = [f"*/{path.name}" for path in used if path.is_relative_to("/usr/lib") and ".so" in path.name]
    owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True, check=True).stdout
    for package in sorted({line.split(":")[0] for line in owners.splitlines() if not line.startswith("diversion")}):
        yield f"{package} (system library)", _text(Path("/usr/share/doc", package, "copyright"))
    for path in sorted(Path("/usr/share/common-licenses").glob("*GPL-2*")):  # their notices refer to these
        yield f"The text of {path.name}", _text(path)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
