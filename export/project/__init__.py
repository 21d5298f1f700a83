"""The `.rxnlens` project file: see docs/formats.md."""

from rxnlens.export.project.project import SUFFIX, Project, recoverable

__all__ = ["SUFFIX", "Project", "recoverable"]
