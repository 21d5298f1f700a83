# PyInstaller's recipe for all three systems. build.py runs it in an environment that has rxnlens installed.

import sys
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

sys.path.insert(0, SPECPATH)
from notices import write_notices

OURS = [f"rxnlens.{name}" for name in ("cli", "desktop", "engine", "export")]
WHOLE = [*OURS, "openclatura", "py2opsin"]  # these have data files, or import modules by name


def icon():
    """PyInstaller turns a PNG into each system's own format."""
    picture, path = QImage(1024, 1024, QImage.Format.Format_ARGB32), str(Path(workpath, "rxnlens.png"))
    picture.fill(0)
    with QPainter(picture) as painter:
        QSvgRenderer(str(files("rxnlens.desktop") / "look" / "logo.svg")).render(painter)
    picture.save(path)
    return path


found = Analysis(
    [str(Path(SPECPATH, "launch.py"))],
    hiddenimports=[module for package in [*WHOLE, "msgspec", "rapidfuzz"] for module in collect_submodules(package)],
    datas=[*copy_metadata("rxnlens"), *(file for package in WHOLE for file in collect_data_files(package))],
    binaries=collect_dynamic_libs("indigo"),
    # PyMuPDF brings its layout analysis along, which we never call.
    excludes=["rxnlens.training", "pymupdf.layout", "pymupdf4llm", "networkx", "setuptools", "tkinter"],
)
# The user's graphics driver loads these too, and may need newer ones than the building system has.
found.binaries = [each for each in found.binaries if not each[0].startswith(("libstdc++.", "libgcc_s.", "libgbm."))]
notices = Path(workpath, "LICENCES.txt")
write_notices([source for _, source, _ in found.pure + found.binaries + found.datas], notices)
found.datas += [(notices.name, str(notices), "DATA")]
modules, picture = PYZ(found.pure), icon()


def program(name, **options):
    return EXE(modules, found.scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":  # there, a program either always has a console or never
    programs = [program("rxnlens", icon=picture), program("rxnlens-window", icon=picture, console=False)]
elif sys.platform == "darwin":  # the Finder hands over files as an event, which this turns into arguments
    programs = [program("rxnlens", console=False, argv_emulation=True)]
else:
    programs = [program("rxnlens")]
folder = COLLECT(*programs, found.binaries, found.datas, name="rxnlens", upx=False)
Path(folder.name, notices.name).write_bytes(notices.read_bytes())

if sys.platform == "darwin":
    project, pictures = "org.rxnlens.project", ["public.png", "public.jpeg", "public.tiff"]
    BUNDLE(
        folder,
        name="rxnlens.app",
        icon=picture,
        bundle_identifier="org.rxnlens.rxnlens",
        version=version("rxnlens"),
        info_plist={
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project,
                    "UTTypeDescription": "rxnlens project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["rxnlens"]},
                }
            ],
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": name, "CFBundleTypeRole": role, "LSHandlerRank": rank, "LSItemContentTypes": types}
                for name, role, rank, types in (
                    ("rxnlens project", "Editor", "Owner", [project]),
                    ("Paper or picture", "Viewer", "Alternate", ["com.adobe.pdf", *pictures]),
                )
            ],
        },
    )
