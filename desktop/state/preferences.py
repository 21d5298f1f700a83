"""What is remembered from one start to the next."""

from dataclasses import asdict
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from rxnlens.desktop.work.reading import EngineSettings

MOST_RECENT = 8


class Preferences:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def text(self, key: str, default: str = "") -> str:
        return str(self._settings.value(key, default, str))

    def flag(self, key: str, default: bool = False) -> bool:
        return bool(self._settings.value(key, default, bool))

    def layout(self, key: str) -> QByteArray:
        stored = self._settings.value(f"layout/{key}")
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def set(self, key: str, value: object) -> None:
        self._settings.setValue(key, value)

    @property
    def engine(self) -> EngineSettings:
        return EngineSettings(
            **{key: self.text(f"engine/{key}", usual) for key, usual in asdict(EngineSettings()).items()}
        )

    @engine.setter
    def engine(self, chosen: EngineSettings) -> None:
        for key, value in asdict(chosen).items():
            self.set(f"engine/{key}", value)

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in self.text("recent").splitlines()]

    def remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path, *self.recent]))[:MOST_RECENT]
        self.set("recent", "\n".join(map(str, paths)))
