"""Train a tagger on tagged text."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from tagbridge.encoders import XLM_R
from tagbridge.encoders.loading import read_encoder
from tagbridge.errors import UsageError
from tagbridge.formats.parallel import Document
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike, TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.formats.vectors import describe_bytes
from tagbridge.model import Model, Seen
from tagbridge.pipeline.arguments import check_choice, listed
from tagbridge.pipeline.inputs import Files, General
from tagbridge.pipeline.splitting import running_text
from tagbridge.runtime.threads import use_threads
from tagbridge.taggers.contract import TAGGERS
from tagbridge.taggers.learning import MIXES, READ_VECTORS, learner, mixed, self_trained
from tagbridge.taggers.stemmed import StemmedTagger, on_stems
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.stems import Stemmer, has_snowball
from tagbridge.text.tagset import Column, check_tags
from tagbridge.text.tokenize.learning import tokenizer_from_treebank


def train(
    treebank: Files = (),
    *,
    tagger: str = "crf",
    text: Files = (),
    vectors: PathLike | None = None,
    encoder: str | None = None,
    fine_tune: bool = False,
    stems: str | None = None,
    self_train: Files = (),
    related: Files = (),
    related_stems: str | None = None,
    mix: str = "oversample",
    column: Column = "upos",
    pretokenized: bool | Literal["source", "target"] = False,
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
    seed: int = 0,
) -> Model:
    """Train on CoNLL-U or `word TAG` files.

    `related` holds tagged text of another language, which is mixed in or, with no `treebank`, is
    all there is to learn from. `stems` and `related_stems` name the two languages, to tag stems in
    place of words. Untagged `text` trains a BLSTM's vectors unless `vectors` are given, and
    `self_train` is untagged text that a first tagger labels for a second.
    The tagger "encoder" reads `encoder`, a Hugging Face name or folder; `fine_tune` trains it too.
    """
    check_choice("tagger", tagger, list(TAGGERS))
    check_choice("mix", mix, MIXES)
    if not treebank and not related:
        raise UsageError("give at least one file of tagged text")
    if (encoder or fine_tune) and tagger != "encoder":
        raise UsageError("--encoder and --fine-tune go only with --tagger encoder")
    if bool(related_stems) != bool(stems and related):
        raise UsageError("with --related, give both --stems and --related-stems, or neither")
    if text and (tagger not in READ_VECTORS or vectors) and (not stems or has_snowball(stems)):
        raise UsageError(
            "--text serves only to train a BLSTM's vectors or to learn stems; "
            "to learn from a tagger's own tags for it, use --self-train"
        )
    given = {"treebanks": treebank, "related": related, "text": text, "self_train": self_train}
    files = {role: [TextFile(p, encoding) for p in listed(paths)] for role, paths in given.items()}
    own, other = ([read_treebank(f, column) for f in files[k]] for k in ("treebanks", "related"))
    for file, each in zip(files["related"], other if own else [], strict=False):
        check_tags(each.tags, file.name, own[0].tags, files["treebanks"][0].name)
    tokenizer = tokenizer_from_treebank(Segmented.join([each.text for each in own or other]))
    as_is = General(pretokenized=pretokenized).is_pretokenized("target")
    untagged, to_label = (
        [running_text(Document.read(file), tokenizer, as_is)[1] for file in files[role]]
        for role in ("text", "self_train")
    )
    stemmer = _stemmer(stems, [*own, *untagged, *to_label] or other)
    languages = [
        on_stems(Evidence.join([each.evidence() for each in treebanks]), its_stemmer)
        for treebanks, its_stemmer in ((own, stemmer), (other, _stemmer(related_stems, other)))
        if treebanks
    ]
    evidence = mixed(languages[0], languages[1], mix, seed) if own and other else languages[0]
    with use_threads(threads):
        words = [_words(untagged, stemmer), *(each.corpus for each in languages)] if text else []
        vector_text = Corpus.join(words) if words else None
        learn = learner(tagger, seed, vector_text, vectors, stemmer.stem if stemmer else str)
        if tagger == "encoder":
            learn = partial(learn, encoder=read_encoder(encoder or XLM_R), fine_tune=fine_tune)  # type: ignore[call-arg]
        trained = (
            self_trained(learn, evidence, _words(to_label, stemmer))
            if to_label
            else learn(evidence)
        )
    described = {
        role: [file.describe() for file in group] for role, group in files.items() if group
    }
    if vectors:
        described["vectors"] = [describe_bytes(vectors)]
    settings: dict[str, object] = {"seed": seed, "pretokenized": pretokenized}
    settings |= {"mix": mix} if own and other else {}
    settings |= {"stems": stems, "related_stems": related_stems} if stems else {}
    settings |= (
        {"encoder": Path(encoder or XLM_R).name, "fine_tune": fine_tune}
        if tagger == "encoder"
        else {}
    )
    record = {"method": "supervised", "settings": settings, "files": described}
    seen = Seen.of(Segmented.join([*(each.text for each in (*own, *other)), *to_label]))
    trained = StemmedTagger(stemmer, trained) if stemmer else trained
    return Model(trained, tokenizer, column, seen, record)


def _words(texts: Sequence[Segmented | Treebank], stemmer: Stemmer | None = None) -> Corpus:
    corpus = Corpus.join([each.corpus for each in texts])
    return stemmer.stemmed(corpus) if stemmer else corpus


def _stemmer(language: str | None, texts: Sequence[Segmented | Treebank]) -> Stemmer | None:
    return Stemmer.of(language, _words(texts)) if language else None
