"""Score a tagger against gold tags."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from tagbridge.errors import warn
from tagbridge.evaluation.raw_scores import aligned_words, raw_scores, unspaced
from tagbridge.evaluation.scores import Scores, score, score_labels
from tagbridge.formats.conllu import sentence_texts
from tagbridge.formats.modelfile import is_model_file
from tagbridge.formats.output import check_output
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike, TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.memory import Input
from tagbridge.model import Model
from tagbridge.pipeline.arguments import as_model, located
from tagbridge.pipeline.inputs import General
from tagbridge.pipeline.splitting import sentences_of, split_words
from tagbridge.runtime.threads import use_threads
from tagbridge.text.segmented import Treebank
from tagbridge.text.tagset import UNTAGGED, Column, check_tags
from tagbridge.text.tokenize.wrapping import unwrapped


def evaluate(
    model: Model | Input,
    gold: Input,
    *,
    raw: bool = False,
    text: Input | None = None,
    report: PathLike | None = None,
    column: Column = "upos",
    pretokenized: bool | Literal["source", "target"] = False,
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
    seed: int = 0,
) -> Scores:
    """Tag the words of a CoNLL-U or `word TAG` file, and compare with its own tags.

    In place of a `model`, such a file can hold another tool's predictions for the same text.
    With `raw`, the model also splits the gold sentences' text by itself, and `Scores.raw` says how
    that went. `text` is a file of that raw text, to use in its place. `report` is a page to write.
    """
    check_output(report, [model, gold, text], kind="report")
    file = TextFile(located(gold), encoding)
    if isinstance(model, Model) or not _holds_predictions(model):
        loaded = as_model(model)  # type: ignore[arg-type]
        treebank = read_treebank(file, loaded.column)
        check_tags(treebank.tags, file.name, loaded.tags, "the model")
        with use_threads(threads):
            scores = score(loaded, treebank, seed)
            if raw or text:
                lines = sentence_texts(treebank.text)
                lines = _same_text(TextFile(text, encoding), lines) if text else lines
                as_is = General(pretokenized=pretokenized).is_pretokenized("target")
                lines = unwrapped(lines, loaded.tokenizer) if text and not as_is else lines
                analysed = _analysed(loaded, lines, as_is)
                scores = replace(scores, raw=raw_scores(treebank, analysed))
    else:
        treebank = read_treebank(file, column)
        scores = _scored_file(TextFile(model, encoding), treebank, column, raw, seed)
    if scores.overlapping_sentences:
        warn(
            f"{file.name}: {scores.overlapping_sentences:,} of its {len(treebank.corpus):,} "
            "sentences were in the training text, which flatters the accuracy"
        )
    if report:
        from tagbridge.report.scoring import write_evaluation

        write_evaluation(report, scores, Path(file.name).name)
    return scores


def _holds_predictions(given: Input) -> bool:
    if not isinstance(given, str | os.PathLike):
        return True
    is_named_as_model = Path(given).suffix == ".tagger" or Path(given).is_dir()
    return not (is_named_as_model or is_model_file(given))


def _scored_file(file: TextFile, gold: Treebank, column: Column, raw: bool, seed: int) -> Scores:
    """If its words are not the gold words, the two are aligned by their characters."""
    system = read_treebank(file, column)
    check_tags(system.tags, file.name, gold.tags, "the gold file")
    if not raw and system.corpus.words() == gold.corpus.words():
        return score_labels(system.tags, system.labels, gold, seed)
    _check_text(file, sentence_texts(system.text), sentence_texts(gold.text), "sentence")
    labels = np.full(gold.corpus.word_count, UNTAGGED)
    ours, theirs = np.array(aligned_words(gold, system), np.int64).reshape(-1, 2).T
    labels[ours] = system.labels[theirs]
    return replace(score_labels(system.tags, labels, gold, seed), raw=raw_scores(gold, system))


def _analysed(model: Model, lines: list[str], pretokenized: bool) -> Treebank:
    sentences = sentences_of(lines, model.tokenizer, pretokenized)
    text = split_words(sentences, model.tokenizer, pretokenized)
    return Treebank(text, model.tags, model.tagger.predict(text.corpus))


def _same_text(file: TextFile, gold_sentences: list[str]) -> list[str]:
    _check_text(file, file.lines, gold_sentences, "line")
    return file.lines


def _check_text(file: TextFile, lines: list[str], gold_sentences: list[str], unit: str) -> None:
    """The lines may differ from the gold text in their spaces alone."""
    wanted, done = unspaced("".join(gold_sentences)), 0
    for number, line in enumerate(map(unspaced, lines), 1):
        if not wanted.startswith(line, done):
            same = next(
                k for k, letter in enumerate(line) if not wanted.startswith(letter, done + k)
            )
            found, expected = line[same:][:20], wanted[done + same :][:20]
            cause = f"has {found!r} where the gold file has {expected!r}"
            raise (
                file.error(cause, number)
                if unit == "line"
                else file.error(f"{unit} {number} {cause}")
            )
        done += len(line)
    if done < len(wanted):
        raise file.error(f"ends where the gold file goes on with {wanted[done:][:20]!r}")
