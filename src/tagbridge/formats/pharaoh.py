"""Pharaoh links: `0-0 1-2`, source word then target word, one line per sentence pair."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from tagbridge.formats.textfile import TextFile
from tagbridge.runtime.arrays import Floats, Ints

Link = tuple[int, int]

_LINK = regex.compile(r"([0-9]{1,9})([-?p])([0-9]{1,9})(?::[01]\.[0-9]+)?")


@dataclass(frozen=True)
class GoldLinks:
    """The links of one pair. `possible` includes `sure`, and adds those written `1?2` or `1p2`."""

    sure: set[Link]
    possible: set[Link]


def read_links(file: TextFile) -> list[GoldLinks]:
    pairs = []
    for number, line in enumerate(file.lines, 1):
        links = GoldLinks(set(), set())
        for item in line.split():
            match = _LINK.fullmatch(item)
            if not match:
                raise file.error(f"expected a link such as 0-1, found {item[:20]!r}", number)
            link = int(match[1]), int(match[3])
            links.possible.add(link)
            if match[2] == "-":
                links.sure.add(link)
        pairs.append(links)
    return pairs


def format_links(source: Ints, target: Ints, offsets: Ints, chances: Floats | None = None) -> str:
    """Line `k` holds the links from `offsets[k]` up to `offsets[k + 1]`."""
    width = int(target.max(initial=0)) + 1
    distinct, which = np.unique(source.astype(np.int64) * width + target, return_inverse=True)
    names = np.array([f"{code // width}-{code % width}" for code in distinct.tolist()], object)
    links = names[which].tolist()
    if chances is not None:
        links = list(map("{}:{:.2f}".format, links, chances.tolist()))
    return "".join([" ".join(links[a:b]) + "\n" for a, b in pairwise(offsets.tolist())])
