"""Train a tagger on tagged text."""

import hashlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tagbridge.api.arguments import Paths, check_choice, listed
from tagbridge.api.corpora import sentences_of, split_words
from tagbridge.errors import InputError, UsageError
from tagbridge.formats.parallel import Document
from tagbridge.formats.pretrained import XLM_R, read_encoder
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike, TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.methods.learning import MIXES, READ_VECTORS, learner, mixed, self_trained
from tagbridge.model import Model, Seen
from tagbridge.runtime.threads import use_threads
from tagbridge.taggers.contract import TAGGERS
from tagbridge.taggers.stemmed import StemmedTagger, on_stems
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.habits import tokenizer_from_treebank
from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.stems import Stemmer, has_snowball
from tagbridge.text.tagset import Column
from tagbridge.text.tokenizer import Tokenizer


def train(
    treebank: Paths = (),
    *,
    tagger: str = "crf",
    text: Paths = (),
    vectors: PathLike | None = None,
    encoder: str | None = None,
    fine_tune: bool = False,
    stems: str | None = None,
    self_train: Paths = (),
    related: Paths = (),
    related_stems: str | None = None,
    mix: str = "oversample",
    column: Column = "upos",
    pretokenized: bool = False,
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
    if own and other and not _tags(own) & _tags(other):
        raise files["related"][0].error(f"shares no tag with {files['treebanks'][0].name}")
    tokenizer = tokenizer_from_treebank(Segmented.join([each.text for each in own or other]))
    untagged, to_label = (
        [_running_text(file, tokenizer, pretokenized) for file in files[role]]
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
        described["vectors"] = [describe_vectors(vectors)]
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


def _running_text(file: TextFile, tokenizer: Tokenizer, pretokenized: bool) -> Segmented:
    lines = Document.read(file).lines
    sentences = sentences_of(lines, tokenizer, pretokenized)
    text = split_words(sentences, tokenizer, pretokenized)
    if not text.corpus.word_count:
        raise InputError("has no words", file.name)
    return text


def _tags(treebanks: Sequence[Treebank]) -> set[str]:
    return {tag for each in treebanks for tag in each.tags}


def _words(texts: Sequence[Segmented | Treebank], stemmer: Stemmer | None = None) -> Corpus:
    corpus = Corpus.join([each.corpus for each in texts])
    return stemmer.stemmed(corpus) if stemmer else corpus


def _stemmer(language: str | None, texts: Sequence[Segmented | Treebank]) -> Stemmer | None:
    return Stemmer.of(language, _words(texts)) if language else None


def describe_vectors(given: PathLike) -> dict[str, str]:
    """The hash is of the bytes, since such a file can be too large to hold as lines."""
    path = Path(given)
    if not path.is_file():
        return {"name": path.name}
    with path.open("rb") as stream:
        return {"name": path.name, "sha256": hashlib.file_digest(stream, "sha256").hexdigest()}
