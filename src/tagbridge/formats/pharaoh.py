"""Pharaoh links: `0-0 1-2`, source word then target word, one line per sentence pair."""

from dataclasses import dataclass

import numpy as np
import regex

from tagbridge.formats.textfile import TextFile
from tagbridge.runtime.arrays import Floats, Ints
from tagbridge.text.runs import spell

Link = tuple[int, int]

_LINK = regex.compile(r"([0-9]{1,9})([-?p])([0-9]{1,9})(?::([01]\.[0-9]+))?")


@dataclass(frozen=True)
class GoldLinks:
    """The links of one pair. `possible` includes `sure`, and adds those written `1?2` or `1p2`.

    It gives each link's probability, which is one unless it is written as in `1-2:0.71`.
    """

    sure: set[Link]
    possible: dict[Link, float]


def read_links(file: TextFile) -> list[GoldLinks]:
    pairs = []
    for number, line in enumerate(file.lines, 1):
        links = GoldLinks(set(), {})
        for item in line.split():
            match = _LINK.fullmatch(item)
            if not match:
                raise file.error(f"expected a link such as 0-1, found {item[:20]!r}", number)
            link = int(match[1]), int(match[3])
            links.possible[link] = float(match[4] or 1)
            if match[2] == "-":
                links.sure.add(link)
        pairs.append(links)
    return pairs


def format_links(source: Ints, target: Ints, offsets: Ints, chances: Floats | None = None) -> str:
    """Line `k` holds the links from `offsets[k]` up to `offsets[k + 1]`."""
    numbers = range(1 + int(max(source.max(initial=0), target.max(initial=0))))
    pieces = [form.format(n) for form in (" {}-", "{}-", "{}") for n in numbers]
    columns = [source.astype(np.int32), target.astype(np.int32) + 2 * len(numbers)]
    columns[0][offsets[:-1][np.diff(offsets) > 0]] += len(numbers)
    if chances is not None:
        columns.append(np.rint(100 * chances).clip(0, 100).astype(np.int32) + len(pieces))
        pieces += [f":{percent / 100:.2f}" for percent in range(101)]
    chosen = np.insert(np.stack(columns, axis=1).ravel(), len(columns) * offsets[1:], len(pieces))
    return spell([*pieces, "\n"], chosen)
