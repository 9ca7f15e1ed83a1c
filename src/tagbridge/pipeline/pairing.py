"""From parallel text to the sentence pairs that are learned from."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from tagbridge.aligners.bitext import MAX_SENTENCE_WORDS, Bitext
from tagbridge.aligners.in_step import relative_lengths
from tagbridge.errors import InputError
from tagbridge.formats.documents import Document
from tagbridge.formats.parallel import Finding, ParallelText, Side
from tagbridge.runtime.arrays import Flags, Floats, Ints, offsets_of, ranges
from tagbridge.text.corpus import Corpus

EMPTY = "pairs skipped for an empty side"
TOO_LONG = f"pairs skipped for having over {MAX_SENTENCE_WORDS:,} words"
COPIED = "pairs skipped as untranslated copies"
REPEATED = "repeats of an earlier pair, which is used once"
OUT_OF_STEP = "pairs left out as out of step"
REALIGNED = "pairs that were out of step and are realigned"


@dataclass(eq=False)
class Pairing:
    """A tokenised corpus, in which source span `k` goes with target span `partners[k]`.

    `left_out` flags, for each reason, the pairs that are not learned from. None has two reasons.
    """

    parallel: ParallelText
    source: Corpus
    target: Corpus
    keep_copies: bool = False
    partners: Ints = field(init=False)
    left_out: dict[str, Flags] = field(init=False)

    def __post_init__(self) -> None:
        self.pair_with(np.arange(len(self)))
        if not self.used.any():
            whys = {TOO_LONG: f"has over {MAX_SENTENCE_WORDS:,} words", COPIED: "is a mere copy"}
            found = [why for reason, why in whys.items() if self.left_out[reason].any()]
            raise self.error(f"no pair is usable: each {' or '.join([*found, 'is empty'])}")

    def __len__(self) -> int:
        return len(self.parallel.source_spans)

    def error(self, cause: str) -> InputError:
        return self.parallel.error(cause)

    def pair_with(self, partners: Ints) -> None:
        """Start again from these partners; -1 means none."""
        self.partners = partners
        self.left_out = {}
        lengths = np.stack([length for _, length in self._words(np.arange(len(self)))])
        self.leave_out(OUT_OF_STEP, partners < 0)
        self.leave_out(EMPTY, lengths.min(axis=0) == 0)
        self.leave_out(TOO_LONG, lengths.max(axis=0) > MAX_SENTENCE_WORDS)
        self.leave_out(COPIED, np.zeros(len(self), np.bool_))
        self._blank = lengths.max(axis=0) == 0
        if not self.keep_copies:
            parallel = self.parallel
            ours = map(str.lower, _written(parallel.source, parallel.source_spans))
            theirs = map(str.lower, _written(parallel.target, parallel.target_spans[partners]))
            pairs = list(zip(ours, theirs, strict=True))
            self.leave_out(COPIED, np.array([a == b for a, b in pairs], np.bool_))
            firsts = {pairs[k]: k for k in reversed(np.flatnonzero(self.used).tolist())}
            self.leave_out(REPEATED, ~np.isin(np.arange(len(self)), list(firsts.values())))

    def pair_anew(self, parallel: ParallelText) -> None:
        """Start again from other pairs of the same documents."""
        self.parallel = parallel
        vars(self).pop("lengths", None)
        self.pair_with(np.arange(len(self)))

    def leave_out(self, reason: str, pairs: Flags) -> None:
        self.left_out[reason] = self.left_out.get(reason, False) | (pairs & self.used)

    @property
    def used(self) -> Flags:
        used: Flags = ~np.any([np.zeros(len(self), np.bool_), *self.left_out.values()], axis=0)
        return used

    @cached_property
    def lengths(self) -> tuple[Floats, Floats]:
        """Of the source spans and of the target spans, each in its own order."""
        return (
            relative_lengths(self.source, self.parallel.source_spans),
            relative_lengths(self.target, self.parallel.target_spans),
        )

    def _words(self, pairs: Ints) -> list[tuple[Ints, Ints]]:
        """Where the words of some pairs start, and how many they are, on each side."""
        edges = (
            self.source.offsets[self.parallel.source_spans[pairs]].T,
            self.target.offsets[self.parallel.target_spans[self.partners[pairs]]].T,
        )
        return [(starts, ends - starts) for starts, ends in edges]

    def bitext(self, pairs: Ints | None = None) -> Bitext:
        """Some pairs; by default those in use."""
        ours, theirs = self._words(np.flatnonzero(self.used) if pairs is None else pairs)
        return Bitext(self.source.stretches(*ours), self.target.stretches(*theirs))

    def positions(self, pairs: Ints) -> list[Ints]:
        """Where the words of some pairs stand in `source` and in `target`."""
        return [ranges(*side) for side in self._words(pairs)]

    def source_sentences(self) -> list[str]:
        """Of the pairs in use, as they were written."""
        return _written(self.parallel.source, self.parallel.source_spans[self.used])

    def target_positions(self) -> Ints:
        """Of the pairs in use."""
        return self.positions(np.flatnonzero(self.used))[1]

    def findings(self) -> list[Finding]:
        found = [*self.parallel.findings, self._realigned()]
        for reason, flags in self.left_out.items():
            pairs = np.flatnonzero(flags & ~self._blank)
            if reason == OUT_OF_STEP:
                # Skipped pairs within a stretch do not cut it in two.
                runs = _runs(pairs, offsets_of(self.used)[pairs])
                places = [self._stretch("source", run) for run in runs]
                unit = self.parallel.source.unit
                found.append(Finding("source", reason, len(pairs), unit, places))
            else:
                lines = self.parallel.target_spans[self.partners[pairs], 0]
                found.append(Finding.at("target", self.parallel.target, reason, lines))
        return [finding for finding in found if finding.count]

    def _realigned(self) -> Finding:
        offsets = self.partners - np.arange(len(self))
        used = np.flatnonzero(self.used)
        runs = [run for run in _runs(used, offsets[used]) if offsets[run[0]]]
        places = [
            f"{self._stretch('target', self.partners[run])} "
            f"with the source's {self._stretch('source', run)}"
            for run in runs
        ]
        return Finding("target", REALIGNED, sum(map(len, runs)), self.parallel.target.unit, places)

    def _stretch(self, side: Side, pairs: Ints) -> str:
        document, spans = getattr(self.parallel, side), getattr(self.parallel, f"{side}_spans")
        ends = dict.fromkeys(map(document.place, spans[pairs[[0, -1]], 0].tolist()))
        return " to ".join(ends)

    def report(self) -> dict[str, Any]:
        """Warn of each finding, and give the corpus's account as plain data."""
        parallel, findings = self.parallel, self.findings()
        for finding in findings:
            finding.warn(parallel)
        return {
            "source": (parallel.undivided or parallel).source.record,
            "target": (parallel.undivided or parallel).target.record,
            "numberings": list(parallel.numberings),
            "pairs_read": int((~self._blank).sum()),
            "pairs_used": int(self.used.sum()),
            "findings": [finding.to_json() for finding in findings],
        }


def _written(document: Document, spans: Ints) -> list[str]:
    lines = document.lines
    written = list(map(str.strip, map(lines.__getitem__, spans[:, 0].tolist())))
    for pair in np.flatnonzero(np.diff(spans) != 1).tolist():
        written[pair] = " ".join(lines[slice(*spans[pair])]).strip()
    return written


def _runs(pairs: Ints, keys: Ints) -> list[Ints]:
    """Cut `pairs` wherever the key changes."""
    edges = [0, *(np.flatnonzero(np.diff(keys)) + 1).tolist(), len(pairs)]
    return [pairs[start:end] for start, end in pairwise(edges) if end > start]
