"""Settle which source languages vote: find those on offer, and screen them on a sample."""

import logging
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tagbridge.aligners.bitext import Bitext
from tagbridge.aligners.hmm import HmmAligner
from tagbridge.errors import InputError, UsageError, warn
from tagbridge.formats.documents import Document
from tagbridge.formats.modelfile import is_model_file
from tagbridge.formats.parallel import pair_documents
from tagbridge.formats.textfile import TextFile
from tagbridge.memory import Lines, PathLike
from tagbridge.pipeline.arguments import identity, is_workspace, listed, located
from tagbridge.pipeline.inputs import Corpora
from tagbridge.pipeline.reading import Reader
from tagbridge.projection.combiner.network import Network
from tagbridge.runtime.threads import ordered_map
from tagbridge.text.tokenize.tokenizer import Tokenizer

Options = TypeVar("Options", bound=Corpora)

MOST_SOURCES = 6
PAIRS_SAMPLED = 500
# A treebank of this many lines counts half.
SMALL_TREEBANK = 3000

_NOTES = logging.getLogger(__name__)


class Offer(NamedTuple):
    """A source language. One that the user `named` may stop the run; any other is passed over."""

    treebank: Any
    source: Any
    named: bool


class Fit(NamedTuple):
    """Shares: of the target that is paired, of its words that link surely, and of the source's
    words that the combiner knows."""

    paired: float
    linked: float
    familiarity: float


def with_sources(options: Options, reader: Reader | None = None) -> Options:
    """The same options, with a `treebank` and a `source` for each language that is to vote."""
    reader = reader or Reader(options.encoding)
    treebanks, sources, targets = map(listed, (options.treebank, options.source, options.target))
    picks = options.more_sources or bool(targets and not (treebanks or sources or options.parallel))
    has_folder = any(map(_is_folder_of_treebanks, treebanks))
    is_plain = len(set(map(identity, targets))) == 1 and len(treebanks) == len(sources)
    if options.parallel or options.links or not is_plain:
        if picks or has_folder:
            raise UsageError(
                "sources are picked only for one --target, with a --source for each --treebank"
            )
        return options
    most = options.most_sources
    most = most or (MOST_SOURCES if getattr(options, "method", "default") == "default" else None)
    if not (picks or has_folder) and len(set(map(identity, treebanks))) <= (most or len(treebanks)):
        return options
    target = reader.document(targets[0])
    offers = [offer for pair in zip(treebanks, sources, strict=True) for offer in _offers(*pair)]
    offers += _named_offers(target) if picks else []
    offers = [offer for offer in offers if identity(offer.source) != identity(targets[0])]
    kept = _screened(offers, target, reader, most)
    treebanks, sources = (
        [_joined(each.treebank, options) for each in kept],
        [o.source for o in kept],
    )
    return replace(
        options, treebank=treebanks, source=sources, target=targets[0], more_sources=False
    )


def _is_folder_of_treebanks(given: object) -> bool:
    return isinstance(given, str | os.PathLike) and Path(given).is_dir() and not is_workspace(given)


def _offers(treebank: Any, source: Any) -> Iterator[Offer]:
    """Two folders pair their files by name, up to the first dot."""
    if not _is_folder_of_treebanks(treebank):
        yield Offer(treebank, source, named=True)
        return
    if not isinstance(source, str | os.PathLike) or not Path(source).is_dir():
        raise UsageError("--treebank is a folder, so its --source must be a folder of translations")
    tagged, texts = _by_name(Path(treebank)), _by_name(Path(source))
    if not tagged.keys() & texts.keys():
        raise InputError(f"shares no name, such as eng, with {treebank}", os.fspath(source))
    for name in sorted(tagged.keys() & texts.keys()):
        files = [each for each in tagged[name] if ".private" not in each.suffixes]
        taggers = [each for each in files if each.suffix == ".tagger"][:1]
        files = taggers or [each for each in files if "train" in each.name] or files
        yield Offer(tuple(files) if files[1:] else files[0], texts[name][0], named=False)


def _by_name(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        found.setdefault(path.name.partition(".")[0].casefold(), []).append(path)
    return {name: paths for name, paths in found.items() if name}


def _joined(treebank: Any, options: Corpora) -> Any:
    """A treebank in several files, as one. A name stays a name."""
    if not isinstance(treebank, tuple):
        return treebank
    lines = (line for path in treebank for line in [*TextFile(path, options.encoding).lines, ""])
    return Lines(lines, name="+".join(path.name for path in treebank))


def _named_offers(target: Document) -> list[Offer]:
    from tagbridge.datasets.sources import SOURCES

    if not target.verses:
        raise InputError("is no Bible, so it needs a --treebank and a --source", target.name)
    if new := [each for each in SOURCES if not each.is_cached()]:
        names, size = ", ".join(each.language for each in new), sum(each.megabytes for each in new)
        _NOTES.info(f"Downloading a Bible and a treebank in {names}: about {size} MB, once.")
    offers, failures = [], []
    for each in SOURCES:
        try:
            located(each.bible), located(each.treebank)
            offers.append(Offer(each.treebank, each.bible, named=False))
        except InputError as error:
            failures.append((each.language, error))
    if not offers:
        raise failures[0][1]
    if failures:
        names = ", ".join(name for name, _ in failures)
        warn(f"sources that could not be had: {names} ({failures[0][1]})")
    return offers


def _screened(
    offers: list[Offer], target: Document, reader: Reader, most: int | None
) -> list[Offer]:
    """The one that the combiner knows best, then those that link best and have enough to teach."""

    def judged(offer: Offer) -> Fit | InputError:
        try:
            return _fit(reader.document(located(offer.source)), target)
        except InputError as error:
            if offer.named:
                raise
            return error

    fits: list[tuple[Fit, Offer]] = []
    for offer, fit in zip(offers, ordered_map(judged, offers), strict=True):
        if isinstance(fit, InputError):
            warn(f"a source is passed over: {fit}")
        else:
            fits.append((fit, offer))
    if not fits:
        raise InputError("no source on offer can be paired with it", target.name)
    most = most or len(fits)
    lead = max(fits, key=lambda each: each[0].familiarity * each[0].paired)
    likely = sorted(fits, key=lambda each: -each[0].linked * each[0].paired)[: 2 * most]
    likely.sort(key=lambda each: -each[0].linked * each[0].paired * _adequacy(each[1].treebank))
    ranked = [lead, *likely] if most > 1 else likely
    best = list(dict.fromkeys(identity(offer.treebank) for _, offer in ranked))[:most]
    _NOTES.info(f"Of {len(offers)} sources on offer, the {len(best)} that fit best will vote.")
    return [offer for key in best for _, offer in fits if identity(offer.treebank) == key]


def _fit(source: Document, target: Document) -> Fit:
    """Every source is judged on much the same sentences, spread over the whole text."""
    parallel = pair_documents(source, target, loosely=True)
    spans = parallel.source_spans, parallel.target_spans
    starts = np.linspace(0, len(target.lines), 10, endpoint=False).astype(int)
    pairs = np.searchsorted(spans[1][:, 0], starts)[:, None] + np.arange(PAIRS_SAMPLED // 10)
    pairs = np.unique(pairs[pairs < len(spans[1])])
    ours, theirs = (
        [" ".join(document.lines[start:end]) for start, end in side[pairs].tolist()]
        for document, side in zip((parallel.source, parallel.target), spans, strict=True)
    )
    if ours == theirs:
        raise InputError("is the target text itself", source.name)
    bitext = Bitext(*(Tokenizer().tokenize(lines).corpus for lines in (ours, theirs)))
    links = HmmAligner.fit(bitext).align(bitext)
    linked = float((links.agreement**2).sum()) / max(bitext.target.word_count, 1)
    paired = min(float(np.diff(spans[1]).sum()) / len(target.lines), 1)
    return Fit(paired, linked, Network.load().familiarity(bitext.source))


def _adequacy(treebank: Any) -> float:
    """From 0 to 1, by its size. A finished tagger is taken on trust."""
    files = treebank if isinstance(treebank, tuple) else [located(treebank)]
    if isinstance(treebank, Lines):
        lines = len(treebank.lines)
    elif all(isinstance(each, str | os.PathLike) and _is_tagged_text(each) for each in files):
        lines = sum(block.count(b"\n") for each in files for block in TextFile(each).blocks())
    else:
        return 1
    return lines / (lines + SMALL_TREEBANK)


def _is_tagged_text(path: PathLike) -> bool:
    return Path(path).is_file() and not is_model_file(path)
