"""Alignment error rate on XL-WA. An aligner trains on the text of all its files, plus NTREX."""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

import tagbridge
from benchmarks.data import DATA
from tagbridge.formats.textfile import TextFile
from tagbridge.text.tokenize.tokenizer import Tokenizer

LANGUAGES = ("bul", "hun", "nld", "por", "rus", "spa")


def write_task(language: str, split: str, folder: Path) -> tuple[Path, Path, Path]:
    """Tokenised source and target text, starting with the pairs of the gold links."""
    parts = {
        name: [
            row.split("\t") for row in TextFile(DATA / f"xl-wa/eng-{language}.{name}.tsv.gz").lines
        ]
        for name in dict.fromkeys([split, "train", "dev", "test"])
    }
    columns = [[row[side] for rows in parts.values() for row in rows] for side in (0, 1)]
    for column, code in zip(columns, ("eng", language), strict=True):
        news = Tokenizer().tokenize(TextFile(DATA / f"parallel/ntrex/{code}.txt.gz").lines)
        column += map(" ".join, news.corpus.sentences())
    paths = folder / "source.txt", folder / "target.txt", folder / "gold.links"
    for path, lines in zip(paths, [*columns, [row[2] for row in parts[split]]], strict=True):
        path.write_text("\n".join([*lines, ""]), encoding="utf-8")
    return paths


def error_rate(language: str, split: str, **options: object) -> float:
    with tempfile.TemporaryDirectory() as folder:
        source, target, gold = write_task(language, split, Path(folder))
        return tagbridge.align(source, target, pretokenized=True, **options).score(gold).error_rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--aligner", default="hmm")
    parser.add_argument("--symmetrize")
    options = vars(parser.parse_args())
    rates = {language: error_rate(language, **options) for language in LANGUAGES}
    for name, rate in (rates | {"mean": mean(rates.values())}).items():
        print(f"{name:6}{rate:6.2f}")


if __name__ == "__main__":
    main()
