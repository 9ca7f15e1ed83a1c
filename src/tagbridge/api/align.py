"""Align the words of parallel text."""

from typing import Any

import numpy as np

from tagbridge.aligners.contract import ALIGNERS, Aligner
from tagbridge.aligners.hmm import HmmAligner
from tagbridge.aligners.links import Links
from tagbridge.aligners.symmetrize import SYMMETRIZATIONS
from tagbridge.api.alignment import AlignerModel, Alignment
from tagbridge.api.arguments import check_choice
from tagbridge.api.checking import aligned, leave_out_mismatches, lengths_agree, of_pairs
from tagbridge.api.corpora import Pairing, split_words
from tagbridge.api.reading import read_corpora
from tagbridge.errors import UsageError
from tagbridge.formats.pretrained import read_encoder
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike
from tagbridge.runtime.arrays import Flags, Ints, offsets_of
from tagbridge.runtime.threads import use_threads
from tagbridge.text.corpus import Corpus
from tagbridge.text.habits import tokenizer_from_text


def align(
    source: PathLike | None = None,
    target: PathLike | None = None,
    *,
    parallel: PathLike | None = None,
    sides: str | None = None,
    unchecked: bool = False,
    aligner: str = "hmm",
    encoder: str | None = None,
    model: AlignerModel | PathLike | None = None,
    symmetrize: str | None = None,
    number_tokens: bool = False,
    pretokenized: bool = False,
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
) -> Alignment:
    """Train an aligner on the text, or use a trained `model`, and link the words.

    Links count the words between spaces, as the files show them, from zero. With `number_tokens`
    they count the tokens of `Alignment.words()`, in which punctuation stands apart. Pairs that are
    out of step are not learned from, and get no links. The aligners "encoder" and
    "encoder-alone" read the vectors of `encoder`, a Hugging Face name or a folder.
    """
    kind = ALIGNERS[aligner]
    if symmetrize is not None:
        check_choice("symmetrization", symmetrize, list(SYMMETRIZATIONS))
    if encoder and (model or not aligner.startswith("encoder")):
        raise UsageError("--encoder goes only with --aligner encoder or encoder-alone, not --model")
    if not isinstance(model, AlignerModel | None):
        model = AlignerModel.load(model)
    if parallel and (source or target):
        raise UsageError("give --source and --target, or --parallel, but not both")
    (text,) = read_corpora(source, target, parallel, sides, encoding)
    documents = text.source, text.target
    tokenizers = model.tokenizers if model else [tokenizer_from_text(d.lines) for d in documents]
    ours, theirs = (
        split_words(document.lines, tokenizer, pretokenized)
        for document, tokenizer in zip(documents, tokenizers, strict=True)
    )
    corpus = Pairing(text, ours.corpus, theirs.corpus, keep_copies=True)
    with use_threads(threads):
        options = {"encoder": read_encoder(encoder)} if encoder else {}
        saved = model.aligner if model else None
        trained, links = _linked(corpus, kind, options, saved, not unchecked)
    corpus.report()
    links = links.keep(corpus.used[links.bitext.source.sentence_of[links.source]])
    chosen = links.keep(SYMMETRIZATIONS[symmetrize or trained.symmetrization](links))
    source_words, target_words = corpus.positions(np.arange(len(corpus)))
    return Alignment(
        AlignerModel(trained, tokenizers),
        chosen,
        _numbers(links.bitext.source, ours.space_after[source_words] | number_tokens),
        _numbers(links.bitext.target, theirs.space_after[target_words] | number_tokens),
    )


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
        if not check or leave_out_mismatches(corpus, of_pairs(links, usable)).all():
            return trained, links
    elif check and not lengths_agree(corpus):
        leave_out_mismatches(corpus, aligned([corpus]))
    trained = kind.fit(everything if (corpus.used == usable).all() else corpus.bitext(), **options)
    return trained, trained.align(everything)


def _numbers(corpus: Corpus, ends_word: Flags) -> Ints:
    running = offsets_of(ends_word)
    return running[:-1] - running[corpus.offsets[corpus.sentence_of]]
