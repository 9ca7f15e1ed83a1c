"""Links that the user brings, in place of an aligner's."""

from collections.abc import Sequence

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.links import Links
from tagbridge.formats.pharaoh import read_links
from tagbridge.formats.textfile import TextFile
from tagbridge.pipeline.pairing import Pairing
from tagbridge.runtime.arrays import Flags, Floats, Ints, offsets_of, ranges
from tagbridge.text.corpus import Corpus
from tagbridge.text.word_types import PUNCTUATION, kinds


def own_links(file: TextFile, corpus: Pairing, ends: Sequence[Flags]) -> Links:
    """The file has a line for each pair. `ends` flags the last word of each unit that it counts.

    A link between two units, such as `dog,` and `l'homme`, joins each word of one to each of the
    other, and punctuation only to punctuation.
    """
    lines = read_links(file)
    if len(lines) < len(corpus) or any(line.possible for line in lines[len(corpus) :]):
        raise file.error(f"has {len(lines):,} lines, for {len(corpus):,} sentence pairs")
    used, bitext = np.flatnonzero(corpus.used), corpus.bitext()
    rows = [
        (pair, *link, chance)
        for pair, line in enumerate(used.tolist())
        for link, chance in lines[line].possible.items()
    ]
    if not rows:
        raise file.error("has no links")
    pairs, *units = np.array([row[:3] for row in rows], np.int64).T
    sides = zip((bitext.source, bitext.target), ends, corpus.positions(used), units, strict=True)
    spans = []
    for text, is_end, positions, numbers in sides:
        edges = np.append(0, np.flatnonzero(is_end[positions]) + 1)
        firsts = np.searchsorted(edges, text.offsets)
        if len(outside := np.flatnonzero(numbers >= np.diff(firsts)[pairs])):
            pair, source, target, _ = rows[outside[0]]
            cause = f"the link {source}-{target} lies outside its pair"
            raise file.error(
                f"{cause}; links count the words between spaces, from 0", used[pair] + 1
            )
        spans.append((edges[firsts[pairs] + numbers], np.diff(edges)[firsts[pairs] + numbers]))
    (our_starts, our_sizes), (their_starts, their_sizes) = spans
    sizes = our_sizes * their_sizes
    link = np.repeat(np.arange(len(rows)), sizes)
    ours, theirs = np.divmod(ranges(np.zeros_like(sizes), sizes), their_sizes[link])
    ours, theirs = ours + our_starts[link], theirs + their_starts[link]
    kept = _is_mark(bitext.source)[ours] == _is_mark(bitext.target)[theirs]
    kept = np.flatnonzero(kept)[np.lexsort((theirs[kept], ours[kept]))]
    chances = np.array([row[3] for row in rows], np.float32)[link[kept]]
    ours, theirs = ours[kept].astype(np.int32), theirs[kept].astype(np.int32)
    return Links(bitext, ours, theirs, _shared(chances, theirs), _shared(chances, ours))


def joined_links(parts: Sequence[Links]) -> Links:
    """The links of several bitexts, as those of one."""
    bitexts = [part.bitext for part in parts]
    ends = []
    for side in ("source", "target"):
        bases = offsets_of([getattr(each, side).word_count for each in bitexts]).tolist()
        ends.append([getattr(part, side) + base for part, base in zip(parts, bases, strict=False)])
    chances = [part.forward for part in parts], [part.reverse for part in parts]
    return Links(Bitext.join(bitexts), *map(np.concatenate, (*ends, *chances)))


def _is_mark(text: Corpus) -> Flags:
    marks: Flags = (kinds(text.vocabulary) == PUNCTUATION)[text.ids]
    return marks


def _shared(chances: Floats, words: Ints) -> Floats:
    """So that the links of a word sum to at most one."""
    shares: Floats = chances / np.maximum(np.bincount(words, chances), 1).astype(np.float32)[words]
    return shares
