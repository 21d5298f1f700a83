"""Addresses of things among the open papers. They sort in reading order."""

from typing import NamedTuple


class PageRef(NamedTuple):
    paper: int  # its key in the workspace
    page: int


class FigureRef(NamedTuple):
    paper: int
    page: int
    number: int  # its place among the figures of its page, from 0

    @property
    def page_ref(self) -> PageRef:
        return PageRef(self.paper, self.page)


class ReactionRef(NamedTuple):
    figure: FigureRef
    id: int
