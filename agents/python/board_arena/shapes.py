"""The shapes of a game's `picture`. Use any units: the viewer fits the picture to the page. y grows downwards."""

from collections.abc import Iterable
from typing import Any, TypeAlias

__all__ = ["Shape", "circle", "line", "polygon", "rect", "text"]

Shape: TypeAlias = dict[str, Any]

Colour: TypeAlias = str | int | None
"""A CSS colour such as `"#c96"` or `"tan"`, or a seat's number for that seat's colour."""


def rect(
    x: float,
    y: float,
    width: float,
    height: float,
    *,
    radius: float | None = None,
    fill: Colour = None,
    stroke: Colour = None,
    stroke_width: float | None = None,
    action: str | None = None,
) -> Shape:
    """A rectangle with its top left corner at (x, y). `radius` rounds the corners."""
    return _shape("rect", locals())


def circle(
    x: float,
    y: float,
    radius: float,
    *,
    fill: Colour = None,
    stroke: Colour = None,
    stroke_width: float | None = None,
    action: str | None = None,
) -> Shape:
    """A circle around (x, y)."""
    return _shape("circle", locals())


def line(
    x1: float,
    y1: float,
    x2: float,
    y2: float,
    *,
    fill: Colour = None,
    stroke: Colour = None,
    stroke_width: float | None = None,
    action: str | None = None,
) -> Shape:
    """A straight line from (x1, y1) to (x2, y2)."""
    return _shape("line", locals())


def polygon(
    points: Iterable[tuple[float, float]],
    *,
    fill: Colour = None,
    stroke: Colour = None,
    stroke_width: float | None = None,
    action: str | None = None,
) -> Shape:
    """A closed shape through three or more `(x, y)` points."""
    points = list(points)
    return _shape("polygon", locals())


def text(
    x: float,
    y: float,
    text: object,
    size: float | None = None,
    *,
    fill: Colour = None,
    stroke: Colour = None,
    stroke_width: float | None = None,
    action: str | None = None,
) -> Shape:
    """One line of text with its centre at (x, y). `size` is its height."""
    text = str(text)
    return _shape("text", locals())


def _shape(kind: str, arguments: dict[str, Any]) -> Shape:
    return {"shape": kind} | {name: value for name, value in arguments.items() if value is not None}
