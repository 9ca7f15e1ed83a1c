"""Ways to learn that suit every tagger: pretrained vectors, a second language and self-training."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tagbridge.errors import UsageError
from tagbridge.formats.textfile import PathLike, TextFile
from tagbridge.runtime.arrays import Ints, offsets_of
from tagbridge.taggers.contract import TAGGERS, Tagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.normalize import canonical

Learner = Callable[[Evidence], Tagger]

MIXES = ("oversample", "concatenate", "undersample")
READ_VECTORS = ("blstm", "ensemble")


def learner(
    tagger: str,
    seed: int,
    text: Corpus | None = None,
    vectors: PathLike | None = None,
    stem: Callable[[str], str] = str,
) -> Learner:
    """A BLSTM reads `vectors`, or else trains them on `text`; with neither, they start at random.

    `stem` is applied to the words of the file.
    """
    fit: Callable[..., Tagger] = TAGGERS[tagger].fit
    if tagger not in READ_VECTORS:
        if vectors:
            raise UsageError("--vectors goes only with --tagger blstm or ensemble")
        return partial(fit, seed=seed)
    from tagbridge.formats.vectors import read_vectors
    from tagbridge.taggers.blstm import require_torch
    from tagbridge.taggers.vector_training import train_vectors
    from tagbridge.taggers.vectors import Vectors

    require_torch()
    pretrained = None
    if vectors:
        # The format is UTF-8, whatever the other files are.
        words, rows = read_vectors(TextFile(vectors))
        pretrained = Vectors.from_words([stem(canonical(word)) for word in words], rows)
    elif text is not None:
        pretrained = train_vectors(text)
    return partial(fit, seed=seed, vectors=pretrained)


def mixed(one: Evidence, other: Evidence, mix: str, seed: int) -> Evidence:
    """Two languages as one text. Unless they are just concatenated, both get as many words."""
    small, large = sorted([one, other], key=lambda each: each.corpus.word_count)
    random = np.random.default_rng(seed)
    if mix == "oversample":
        small = small.select(_sample(small.corpus, large.corpus.word_count, random))
    elif mix == "undersample":
        large = large.select(_sample(large.corpus, small.corpus.word_count, random))
    return Evidence.join([small, large])


def _sample(corpus: Corpus, words: int, random: np.random.Generator) -> Ints:
    """Whole copies of the corpus, then random sentences, until they have that many words."""
    copies, rest = divmod(words, corpus.word_count)
    order = random.permutation(len(corpus))
    extra = order[offsets_of(corpus.lengths[order])[:-1] < rest]
    return np.concatenate([np.tile(np.arange(len(corpus)), copies), extra])


def self_trained(learn: Learner, evidence: Evidence, text: Corpus) -> Tagger:
    """Tag the text, add it to the evidence, and train anew."""
    teacher = learn(evidence)
    labelled = Evidence.from_labels(text, teacher.tags, teacher.predict(text))
    return learn(Evidence.join([evidence, labelled]))
