"""Checking that Qt can start on Linux. When a system library is missing it aborts, with no word on what to install."""

import ctypes
import os
import sys
from collections.abc import Mapping

# The libraries that Qt links to, and their packages on Debian and Ubuntu.
ALWAYS = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def obstacle(environment: Mapping[str, str] = os.environ) -> str:
    """Why the window cannot open, and what to do about it; empty if it can."""
    if sys.platform != "linux":
        return ""
    chosen, has_wayland = environment.get("QT_QPA_PLATFORM", ""), bool(environment.get("WAYLAND_DISPLAY"))
    uses_x11 = chosen.startswith("xcb") if chosen else not has_wayland
    if uses_x11 and not environment.get("DISPLAY"):
        return "there is no display to open the window on. `rxnlens extract` works without one."
    missing = _missing(ALWAYS | X11 if uses_x11 else ALWAYS)
    if not missing:
        return ""
    return (
        f"the window needs system libraries that are missing: {', '.join(missing)}.\n"
        f"On Debian or Ubuntu: sudo apt install {' '.join(missing.values())}"
    )


def _missing(libraries: dict[str, str]) -> dict[str, str]:
    return {name: package for name, package in libraries.items() if not _loads(name)}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__" and sys.platform == "linux":
    print(*_missing(ALWAYS | X11).values())  # for packaging/prepare
