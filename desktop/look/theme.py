"""The light and the dark look."""

from dataclasses import asdict, dataclass
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from rxnlens.engine.document import Role


@dataclass(frozen=True)
class Theme:
    is_dark: bool
    window: str
    card: str
    canvas: str  # behind the pages
    line: str
    hover: str
    text: str
    faint: str
    accent: str
    on_accent: str
    chosen: str  # behind what is selected
    good: str
    warning: str
    error: str
    alert: str  # behind a failure's message
    reactants: str
    conditions: str
    products: str

    def role(self, role: Role | None) -> QColor:
        return QColor(getattr(self, role.value) if role else self.faint)


# The roles have Okabe and Ito's colours, which people with each common colour blindness can tell apart.
LIGHT = Theme(
    is_dark=False,
    window="#f5f6f8",
    card="#ffffff",
    canvas="#dfe2e7",
    line="#d6dae0",
    hover="#e7eaef",
    text="#1c2330",
    faint="#667085",
    accent="#4655d4",
    on_accent="#ffffff",
    chosen="#e9ecfd",
    good="#1a7f4b",
    warning="#9a6200",
    error="#c22f2f",
    alert="#fdeceb",
    reactants="#0072b2",
    conditions="#009e73",
    products="#d55e00",
)
DARK = Theme(
    is_dark=True,
    window="#1b1e24",
    card="#252932",
    canvas="#111317",
    line="#383e4a",
    hover="#30353f",
    text="#e6e9ef",
    faint="#9aa3b2",
    accent="#909cff",
    on_accent="#14172b",
    chosen="#2f3555",
    good="#5ccb8f",
    warning="#f0b84f",
    error="#ff8a80",
    alert="#452626",
    reactants="#56b4e9",
    conditions="#2fc69a",
    products="#f58a3c",
)
PAPER = LIGHT  # pages are white in either look
UNSURE = "#ffc21a"
ARROW = "#b0559a"

_current = LIGHT


def current() -> Theme:
    return _current


def tint(colour: QColor | str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def apply(choice: str) -> None:
    """`choice` is "light", "dark", or anything else for the system's."""
    global _current
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = {"light": LIGHT, "dark": DARK}.get(choice, DARK if system_is_dark else LIGHT)
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if chosen is _current and app.styleSheet():
        return
    _current = chosen
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(_palette(chosen))
    folder = Path(__file__).parent
    app.setStyleSheet((folder / "style.txt").read_text("utf-8") % (asdict(chosen) | {"folder": folder.as_posix()}))


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.card), QColor(theme.window))
    role = QPalette.ColorRole
    texts = role.WindowText, role.Text, role.ButtonText
    colours = dict.fromkeys((*texts, role.ToolTipText), theme.text) | {
        role.Base: theme.card,
        role.ToolTipBase: theme.card,
        role.PlaceholderText: theme.faint,
        role.Highlight: theme.accent,
        role.Accent: theme.accent,
        role.Link: theme.accent,
        role.HighlightedText: theme.on_accent,
    }
    for each, colour in colours.items():
        palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, tint(theme.faint, 0.6))
    return palette
