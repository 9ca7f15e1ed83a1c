"""F1 of tokens, words and sentences from raw text. With `--release`, its figure comes first.

Only the tokeniser is learned. Sentences are scored on paragraphs of five, among those that end in
punctuation. `--stray` counts the tokens that are a letter cut off its word.
"""

import argparse
import json
import os
import subprocess
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import regex

from benchmarks.data import DATA, suite
from tagbridge.evaluation.raw_scores import raw_scores
from tagbridge.formats.conllu import sentence_texts
from tagbridge.formats.documents import Document
from tagbridge.formats.parallel import ParallelText
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.pipeline.inputs import Corpora
from tagbridge.pipeline.reading import Reader, read_corpora
from tagbridge.pipeline.splitting import target_tokenizer
from tagbridge.text.normalize import fold, has_letter
from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.tokenize.sentences import split_sentences
from tagbridge.text.tokenize.tokenizer import Tokenizer

PARAGRAPH = 5
UNITS = "tokens", "words", "sentences"
LEARN_IN_RELEASE = """
import json, sys
from tagbridge.text.habits import tokenizer_from_text
print(json.dumps(tokenizer_from_text(json.load(sys.stdin)).to_json()))
"""
# A source, a target, and the marks that are letters in it.
ODD_SPELLINGS = {
    "Wixarika": ("field/wixarika.spa.txt.gz", "field/wixarika.hch.txt.gz", "+'"),
    "Uma": ("bible/eng.tsv.gz", "field/uma.ces.xml.gz", "'"),
    "Ghomala": ("parallel/mafand/fra-bbj.fra.gz", "parallel/mafand/fra-bbj.bbj.gz", "'"),
}


def scores(tokenizer: Tokenizer, gold: Segmented) -> list[float]:
    lines = sentence_texts(gold)
    found = _matches(gold, tokenizer.tokenize(split_sentences(lines, tokenizer)))
    closed = [k for k, line in enumerate(lines) if regex.search(r"\p{P}$", line)]
    paragraphs = [
        " ".join(lines[k] for k in closed[start : start + PARAGRAPH])
        for start in range(0, len(closed), PARAGRAPH)
    ]
    if len(closed) < PARAGRAPH:
        return [found["tokens"], found["words"], np.nan]
    split = tokenizer.tokenize(split_sentences(paragraphs, tokenizer))
    sentences = _matches(gold.select(np.array(closed)), split)["sentences"]
    return [found["tokens"], found["words"], sentences]


def _matches(gold: Segmented, system: Segmented) -> dict[str, float]:
    both = (Treebank(t, ("X",), np.zeros(t.corpus.word_count, np.int64)) for t in (gold, system))
    return {unit: match.f1 for unit, match in raw_scores(*both).items()}


def tokenizers(corpora: list[ParallelText], release: Path | None) -> list[Tokenizer]:
    """The one that a release learns, if its source folder is given, and the present one."""
    present = target_tokenizer(corpora, [], Corpora())
    if release is None:
        return [present]
    lines = json.dumps([line for corpus in corpora for line in corpus.target.lines])
    saved = subprocess.run(
        [sys.executable, "-c", LEARN_IN_RELEASE],
        input=lines,
        env=os.environ | {"PYTHONPATH": str(release)},
        capture_output=True,
        text=True,
        check=True,
    )
    return [Tokenizer.from_json(json.loads(saved.stdout)), present]


def suite_rows(
    name: str, split: str, only: list[str] | None, release: Path | None
) -> Iterator[tuple[str, list[float]]]:
    reader = Reader("utf-8")
    for task in suite(name):
        gold = task.test if split == "test" else task.dev or task.gold
        if gold and task.target in (only or [task.target]):
            inputs = task.inputs()
            corpora = read_corpora(inputs["source"], inputs["target"], None, None, reader.copy())
            text = read_treebank(TextFile(gold), "upos").text
            found = [scores(each, text) for each in tokenizers(corpora, release)]
            yield task.target, np.transpose(found).ravel().tolist()


def stray_share(tokenizer: Tokenizer, document: Document, letters: str) -> float:
    """The percentage of tokens that are such a mark and touch a word, as some quotes do."""
    text = tokenizer.tokenize(document.lines)
    words, ids = text.corpus.vocabulary, text.corpus.ids
    is_mark = np.array([set(fold(word)) <= set(letters) for word in words])[ids]
    is_word, touches_next = np.array(list(map(has_letter, words)))[ids], ~text.space_after
    touches_word = np.roll(is_word & touches_next, 1) | (touches_next & np.roll(is_word, -1))
    return float(100 * (is_mark & touches_word).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--only", nargs="+", metavar="LANGUAGE", help="just these targets")
    parser.add_argument("--stray", action="store_true")
    parser.add_argument("--release", type=Path, metavar="SRC", help="the src folder of 248e7f3")
    arguments = parser.parse_args()
    release = arguments.release
    warnings.simplefilter("ignore")
    for name in arguments.suites:
        print(f"{name:10}" + "".join(f"{unit:>{20 if release else 10}}" for unit in UNITS))
        rows = []
        for language, row in suite_rows(name, arguments.split, arguments.only, release):
            rows.append(row)
            _print_row(language, row)
        _print_row("mean", np.nanmean(rows, axis=0).tolist())
    for language, (*files, letters) in ODD_SPELLINGS.items() if arguments.stray else ():
        corpora = read_corpora(*(DATA / file for file in files), None, None, Reader("utf-8"))
        shares = [
            stray_share(each, corpora[0].target, letters) for each in tokenizers(corpora, release)
        ]
        _print_row(language, shares)


def _print_row(name: str, row: list[float]) -> None:
    print(f"{name:10}" + "".join(f"{figure:10.2f}" for figure in row), flush=True)


if __name__ == "__main__":
    main()
