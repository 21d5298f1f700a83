"""The window. The only package that uses Qt."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("sample.png")
