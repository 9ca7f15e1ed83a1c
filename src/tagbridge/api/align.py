"""Align the words of parallel text."""

import numpy as np

from tagbridge.aligners.contract import ALIGNERS
from tagbridge.aligners.symmetrize import SYMMETRIZATIONS
from tagbridge.api.alignment import AlignerModel, Alignment
from tagbridge.api.arguments import check_choice
from tagbridge.api.corpora import pair_up, split_words
from tagbridge.formats.parallel import Document, pair_by_line
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike, TextFile
from tagbridge.runtime.arrays import Ints, offsets_of
from tagbridge.runtime.threads import use_threads
from tagbridge.text.habits import tokenizer_from_text
from tagbridge.text.segmented import Segmented


def align(
    source: PathLike,
    target: PathLike,
    *,
    aligner: str = "hmm",
    model: AlignerModel | PathLike | None = None,
    symmetrize: str | None = None,
    number_tokens: bool = False,
    pretokenized: bool = False,
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
) -> Alignment:
    """Train an aligner on the text, or use a trained `model`, and link the words.

    Links count the words between spaces, as the files show them, from zero. With `number_tokens`
    they count the tokens of `Alignment.words()`, in which punctuation stands apart.
    """
    kind = ALIGNERS[aligner]
    if symmetrize is not None:
        check_choice("symmetrization", symmetrize, list(SYMMETRIZATIONS))
    if not isinstance(model, AlignerModel | None):
        model = AlignerModel.load(model)
    documents = [Document.read(TextFile(path, encoding)) for path in (source, target)]
    parallel = pair_by_line(*documents)
    tokenizers = model.tokenizers if model else [tokenizer_from_text(d.lines) for d in documents]
    texts = [
        split_words(document.lines, tokenizer, pretokenized)
        for document, tokenizer in zip(documents, tokenizers, strict=True)
    ]
    bitext, _ = pair_up(parallel, texts[0].corpus, texts[1].corpus)
    with use_threads(threads):
        model = model or AlignerModel(kind.fit(bitext), tokenizers)
        links = model.aligner.align(bitext)
    chosen = links.keep(SYMMETRIZATIONS[symmetrize or model.aligner.symmetrization](links))
    return Alignment(model, chosen, *(_numbers(text, number_tokens) for text in texts))


def _numbers(text: Segmented, number_tokens: bool) -> Ints:
    corpus = text.corpus
    running = np.arange(corpus.word_count + 1) if number_tokens else offsets_of(text.space_after)
    return running[:-1] - running[corpus.offsets[corpus.sentence_of]]
