from dataclasses import asdict

import tagbridge
from tagbridge.cli.messages import say
from tagbridge.cli.options import GENERAL, Column, Files, General, Output


def train(
    *treebanks: str,
    output: Output,
    tagger: str = "crf",
    text: Files = (),
    vectors: str | None = None,
    encoder: str | None = None,
    fine_tune: bool = False,
    stems: str | None = None,
    self_train: Files = (),
    related: Files = (),
    related_stems: str | None = None,
    mix: str = "oversample",
    column: Column = "upos",
    general: General = GENERAL,
) -> None:
    """Train a tagger on tagged text.

    Example: `tagbridge train gold.conllu -o ukr.tagger`

    Parameters
    ----------
    treebanks
        Files of CoNLL-U, or with a word and its tag on each line.
    output
        The model file to write.
    tagger
        The kind of tagger: crf, frequency, hmm, blstm, ensemble (a CRF and a BLSTM), or encoder.
    text
        Untagged text, on which a BLSTM's word vectors are trained and stems are learned.
    vectors
        Word vectors for a BLSTM, in fastText's or word2vec's text format.
    encoder
        With --tagger encoder, a Hugging Face name or a folder, in place of XLM-R.
    fine_tune
        With --tagger encoder, train the encoder's own layers too. Slow without a GPU.
    stems
        Tag stems in place of words. Name the language in English, or say `learned`.
    self_train
        Untagged text. A first tagger labels it, and a second learns from it too.
    related
        Tagged text in another language, to learn from as well, or alone.
    related_stems
        With --stems, the language of --related.
    mix
        How to balance the two languages: oversample, concatenate or undersample.
    """
    from tagbridge.formats.output import check_output

    check_output(output, [*treebanks, *text, vectors, *self_train, *related], kind="model")
    tagbridge.train(
        treebanks,
        tagger=tagger,
        text=text,
        vectors=vectors,
        encoder=encoder,
        fine_tune=fine_tune,
        stems=stems,
        self_train=self_train,
        related=related,
        related_stems=related_stems,
        mix=mix,
        column=column,
        **asdict(general),
    ).save(output)
    say(f"Saved {output}")
