"""Align the words of parallel text."""

from typing import Any, Literal

import numpy as np

from tagbridge.aligners.attach import Deciding
from tagbridge.aligners.contract import ALIGNERS, Aligner
from tagbridge.aligners.hmm import HmmAligner
from tagbridge.aligners.links import Links
from tagbridge.aligners.symmetrize import SYMMETRIZATIONS
from tagbridge.encoders.loading import read_encoder
from tagbridge.errors import UsageError
from tagbridge.formats.documents import Document
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike
from tagbridge.memory import Input
from tagbridge.pipeline.alignment import AlignerModel, Alignment, link_numbers, without_text
from tagbridge.pipeline.arguments import check_choice
from tagbridge.pipeline.checking import HARMLESS, aligned, leave_out_mismatches, lengths_agree
from tagbridge.pipeline.inputs import General
from tagbridge.pipeline.pairing import Pairing
from tagbridge.pipeline.reading import Reader, read_corpora
from tagbridge.pipeline.splitting import learned_tokenizer, link_ends, split_lines
from tagbridge.runtime.threads import both, use_threads
from tagbridge.text.segmented import Segmented
from tagbridge.text.tokenize.tokenizer import Tokenizer


def align(
    source: Input | None = None,
    target: Input | None = None,
    *,
    parallel: Input | None = None,
    sides: str | None = None,
    unchecked: bool = False,
    aligner: str = "hmm",
    encoder: str | None = None,
    model: AlignerModel | PathLike | None = None,
    symmetrize: str | None = None,
    number_tokens: bool = False,
    letters: str | None = None,
    pretokenized: bool | Literal["source", "target"] = False,
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
) -> Alignment:
    """Train an aligner on the text, or use a trained `model`, and link the words.

    Links count the words between spaces, as the files show them, from zero. With `number_tokens`
    they count the tokens of `Alignment.words()`, in which punctuation stands apart. Pairs that are
    out of step get no links, and are not learned from if they are enough to mislead. The aligners
    "encoder" and "encoder-alone" read the vectors of `encoder`, a Hugging Face name or a folder.
    `letters` are the marks that are letters in the target, in place of those that are learned.
    """
    kind = ALIGNERS[aligner]
    if symmetrize is not None:
        check_choice("symmetrization", symmetrize, list(SYMMETRIZATIONS))
    if encoder and (model or not aligner.startswith("encoder")):
        raise UsageError("--encoder goes only with --aligner encoder or encoder-alone, not --model")
    if model and letters is not None:
        raise UsageError("--letters does not go with --model, which splits words as it was trained")
    if not isinstance(model, AlignerModel | None):
        model = AlignerModel.load(model)
    if parallel and (source or target):
        raise UsageError("give --source and --target, or --parallel, but not both")
    (text,) = read_corpora(source, target, parallel, sides, Reader(encoding))
    as_is = General(pretokenized=pretokenized).is_pretokenized
    with use_threads(threads):
        known = model.tokenizers if model else [None, None]
        (first, ours), (second, theirs) = both(
            lambda: _split(text.source, known[0], as_is("source")),
            lambda: _split(text.target, known[1], as_is("target"), letters),
        )
        text = without_text(text)
        corpus = Pairing(text, ours.corpus, theirs.corpus, keep_copies=True)
        options = {"encoder": read_encoder(encoder)} if encoder else {}
        saved = model.aligner if model else None
        trained, links = _linked(corpus, kind, options, saved, not unchecked)
        corpus.report()
        links = _decided(trained, links, symmetrize)
        links = links.within(corpus.used)  # once the candidates are let go
    ends = (link_ends(text.source, ours), link_ends(text.target, theirs))
    numbers = link_numbers(corpus, links.bitext, (ends[0] | number_tokens, ends[1] | number_tokens))
    return Alignment(AlignerModel(trained, [first, second]), links, *numbers)


def _split(
    side: Document, saved: Tokenizer | None, as_is: bool, letters: str | None = None
) -> tuple[Tokenizer, Segmented]:
    tokenizer = saved or learned_tokenizer([side], letters=letters).within_spaces()
    return tokenizer, split_lines(side, tokenizer, as_is)


def _decided(aligner: Aligner, links: Links, symmetrize: str | None) -> Links:
    if isinstance(aligner, Deciding) and not symmetrize:
        return aligner.decided(links)
    return links.keep(SYMMETRIZATIONS[symmetrize or aligner.symmetrization](links))


def _linked(
    corpus: Pairing,
    kind: type[Aligner],
    options: dict[str, Any],
    saved: Aligner | None,
    check: bool,
) -> tuple[Aligner, Links]:
    """An aligner, and its links for every pair."""
    everything, usable = corpus.bitext(np.arange(len(corpus))), corpus.used
    if saved:
        return saved, saved.align(everything)
    # The check is tuned to the HMM's links, which another aligner pays for only in case of doubt.
    if kind is HmmAligner:
        trained: Aligner = kind.fit(everything)
        links = trained.align(everything)
        if not check or leave_out_mismatches(corpus, links).mean() >= 1 - HARMLESS:
            return trained, links
        del trained, links  # room for the second try
    elif check and not lengths_agree(corpus):
        leave_out_mismatches(corpus, aligned([corpus]))
    trained = kind.fit(everything if (corpus.used == usable).all() else corpus.bitext(), **options)
    return trained, trained.align(everything)
