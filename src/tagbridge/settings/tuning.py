"""A tuned number, with its meaning and its range."""

from dataclasses import field
from math import inf
from typing import TypeVar

Number = TypeVar("Number", int, float)


def tuned(default: Number, meaning: str, least: float = 0, most: float = inf) -> Number:
    return field(default=default, metadata={"meaning": meaning, "range": (least, most)})
