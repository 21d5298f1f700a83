"""Points and boxes. The origin is the top left corner, and y grows downwards."""

import math
from collections.abc import Iterable
from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return cls(min(x0), min(y0), max(x1), max(y1))

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> Point:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    def contains(self, point: Point) -> bool:
        return self.x0 <= point[0] <= self.x1 and self.y0 <= point[1] <= self.y1

    def shared_area(self, other: "Box") -> float:
        width = min(self.x1, other.x1) - max(self.x0, other.x0)
        height = min(self.y1, other.y1) - max(self.y0, other.y0)
        return max(width, 0) * max(height, 0)

    def iou(self, other: "Box") -> float:
        shared = self.shared_area(other)
        return shared / (self.area + other.area - shared) if shared else 0.0

    def grown(self, margin: float) -> "Box":
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def mapped(self, scale: float = 1.0, origin: Point = (0.0, 0.0)) -> "Box":
        """This box in another space, where our (0, 0) lies at `origin` and one of our units is `scale` long."""
        x, y = origin
        return Box(self.x0 * scale + x, self.y0 * scale + y, self.x1 * scale + x, self.y1 * scale + y)

    def gaps(self, other: "Box") -> Point:
        """The room between the boxes across and down; negative where they overlap on that axis."""
        return max(self.x0, other.x0) - min(self.x1, other.x1), max(self.y0, other.y0) - min(self.y1, other.y1)

    def distance(self, other: "Box") -> float:
        return math.hypot(*(max(gap, 0) for gap in self.gaps(other)))

    def share_in(self, other: "Box") -> float:
        """How much of this box lies inside the other."""
        return self.shared_area(other) / (self.area or 1)
