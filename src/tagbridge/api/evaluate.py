"""Score a tagger against gold tags."""

from dataclasses import replace
from pathlib import Path

from tagbridge.api.arguments import ModelLike, as_model, located
from tagbridge.api.corpora import sentences_of, split_words
from tagbridge.errors import warn
from tagbridge.evaluation.raw_scores import raw_scores, unspaced
from tagbridge.evaluation.scores import Scores, score
from tagbridge.formats.conllu import sentence_texts
from tagbridge.formats.output import check_output
from tagbridge.formats.textfile import DEFAULT_ENCODING, PathLike, TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.model import Model
from tagbridge.runtime.threads import use_threads
from tagbridge.text.segmented import Treebank


def evaluate(
    model: ModelLike,
    gold: PathLike,
    *,
    raw: bool = False,
    text: PathLike | None = None,
    report: PathLike | None = None,
    pretokenized: bool = False,
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
    seed: int = 0,
) -> Scores:
    """Tag the words of a CoNLL-U or `word TAG` file, and compare with its own tags.

    With `raw`, the model also splits the gold sentences' text by itself, and `Scores.raw` says how
    that went. `text` is a file of that raw text, to use in its place. `report` is a page to write.
    """
    check_output(report, [model, gold, text])
    loaded, file = as_model(model), TextFile(located(gold), encoding)
    treebank = read_treebank(file, loaded.column)
    if not set(treebank.tags) & set(loaded.tags):
        theirs, ours = ", ".join(treebank.tags[:3]), ", ".join(loaded.tags[:3])
        raise file.error(f"its tags ({theirs}, ...) are not those of the model ({ours}, ...)")
    with use_threads(threads):
        scores = score(loaded, treebank, seed)
        if raw or text:
            lines = sentence_texts(treebank.text)
            lines = _same_text(TextFile(text, encoding), lines) if text else lines
            scores = replace(
                scores, raw=raw_scores(treebank, _analysed(loaded, lines, pretokenized))
            )
    if scores.overlapping_sentences:
        warn(
            f"{file.name}: {scores.overlapping_sentences:,} of its {len(treebank.corpus):,} "
            "sentences were in the training text, which flatters the accuracy"
        )
    if report:
        from tagbridge.report.scoring import write_evaluation

        write_evaluation(report, scores, Path(file.name).name)
    return scores


def _analysed(model: Model, lines: list[str], pretokenized: bool) -> Treebank:
    sentences = sentences_of(lines, model.tokenizer, pretokenized)
    text = split_words(sentences, model.tokenizer, pretokenized)
    return Treebank(text, model.tags, model.tagger.predict(text.corpus))


def _same_text(file: TextFile, gold_sentences: list[str]) -> list[str]:
    """The file's lines, which may differ from the gold text in their spaces alone."""
    wanted, done = unspaced("".join(gold_sentences)), 0
    for number, line in enumerate(map(unspaced, file.lines), 1):
        if not wanted.startswith(line, done):
            same = next(
                k for k, letter in enumerate(line) if not wanted.startswith(letter, done + k)
            )
            found, expected = line[same:][:20], wanted[done + same :][:20]
            raise file.error(f"has {found!r} where the gold file has {expected!r}", number)
        done += len(line)
    if done < len(wanted):
        raise file.error(f"ends where the gold file goes on with {wanted[done:][:20]!r}")
    return file.lines
