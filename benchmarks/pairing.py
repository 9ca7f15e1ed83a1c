"""Sentence alignment: its F1 and time beside peers, its growth, and the taggers that it gives.

`beads` scores exact beads on damaged news: a tenth of the sentences are dropped from one side or
merged with the next. `growth` times ever longer parts of a Bible as running text. `taggers` induces
from the same news in several layouts. The peers install with `pip install galechurch nltk`.
"""

import argparse
import random
import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np

import tagbridge
from benchmarks.data import DATA, combiner_without
from tagbridge.aligners.sentences import Text, align_sentences
from tagbridge.formats.documents import Document
from tagbridge.formats.parallel import pair_documents
from tagbridge.formats.textfile import TextFile
from tagbridge.pipeline.splitting import learned_tokenizer
from tagbridge.runtime.threads import use_threads

DAMAGE = 0.1
# NTREX's articles have about this many sentences.
ARTICLE = 16

Bead = tuple[tuple[int, ...], tuple[int, ...]]
Pair = tuple[list[str], list[str]]


def news(language: str, split: str) -> list[str]:
    corpus = "ntrex" if split == "test" else "flores200"
    return TextFile(DATA / f"parallel/{corpus}/{language}.txt.gz").lines


def damaged(source: list[str], target: list[str], chance: random.Random) -> tuple[Pair, set[Bead]]:
    """Both sides after the damage, and their beads."""
    sides: Pair = [], []
    beads, line = set(), 0
    while line < len(source):
        kind = chance.choice(["drop", "merge"]) if chance.random() < DAMAGE else None
        end = line + 1 + (kind == "merge")
        parts, line = [source[line:end], target[line:end]], end
        if kind:
            side = chance.randrange(2)
            parts[side] = [" ".join(parts[side])] if kind == "merge" else []
        if all(parts):
            places = zip(map(len, sides), map(len, parts), strict=True)
            beads.add(tuple(tuple(range(start, start + size)) for start, size in places))
        for own, part in zip(sides, parts, strict=True):
            own += part
    return sides, beads


def ours(texts: list[Pair]) -> list[set[Bead]]:
    """From strings, so the time includes splitting words."""
    sides, spans = [], []
    for side in zip(*texts, strict=True):
        lines = [line for text in side for line in text]
        words = learned_tokenizer([Document("", lines)]).tokenize(lines).corpus
        sides.append(Text(words, np.ones(len(lines), np.bool_)))
        edges = np.cumsum([0, *map(len, side)])
        spans.append(np.column_stack([edges[:-1], edges[1:]]))
    beads = align_sentences(*sides, *spans)
    found: list[set[Bead]] = [set() for _ in texts]
    for bead in zip(beads.source, beads.target, strict=True):
        text = np.searchsorted(spans[0][:, 1], bead[0][0], "right")
        found[text].add(tuple(tuple(range(*bead[k] - spans[k][text, 0])) for k in (0, 1)))
    return found


def _ratio(texts: list[Pair]) -> float:
    """Target characters for each source character, which the peers are told."""
    source, target = (sum(len("".join(text)) for text in side) for side in zip(*texts, strict=True))
    return target / source


def galechurch(texts: list[Pair]) -> list[set[Bead]]:
    from ast import literal_eval

    from galechurch import align

    ratio, found = _ratio(texts), []
    for text in texts:
        lines = align(*text, mean_xy=ratio).to_pharaoh_lines()
        beads = (tuple(tuple(literal_eval(side)) for side in ln.split(":")[:2]) for ln in lines)
        found.append(set(filter(all, beads)))
    return found


def nltk(texts: list[Pair]) -> list[set[Bead]]:
    from nltk.translate.gale_church import LanguageIndependent, align_blocks

    settings = type("Settings", (LanguageIndependent,), {"AVERAGE_CHARACTERS": _ratio(texts)})
    found = []
    for text in texts:
        links = align_blocks(*([len(line) for line in side] for side in text), settings)
        targets = {i: tuple(sorted(b for a, b in links if a == i)) for i, _ in links}
        found.append(
            {(tuple(sorted({a for a, b in links if b in j})), j) for j in targets.values()}
        )
    return found


def show(name: str, cases: list[tuple[Pair, set[Bead]]], aligners: list[Callable]) -> None:
    texts, gold = map(list, zip(*cases, strict=True))
    cells = []
    for aligner in aligners:
        aligner([(texts[0][0][:ARTICLE], texts[0][1][:ARTICLE])])  # imports and compiles
        start = time.process_time()
        found = aligner(texts)
        seconds = time.process_time() - start
        right = sum(len(a & b) for a, b in zip(found, gold, strict=True))
        score = 200 * right / sum(map(len, found + gold))
        cells.append(f"{aligner.__name__} F1 {score:4.1f} in {seconds:5.2f} CPU s")
    print(f"{name:22}{'   '.join(cells)}", flush=True)


def beads(languages: list[str], split: str) -> None:
    for language in languages:
        source, target, chance = news("eng", split), news(language, split), random.Random(0)
        cuts = [slice(start, start + ARTICLE) for start in range(0, len(source), ARTICLE)]
        articles = [damaged(source[cut], target[cut], chance) for cut in cuts]
        show(f"{language}, {len(cuts)} documents", articles, [ours, galechurch, nltk])
        show(f"{language}, one document", [damaged(source, target, chance)], [ours, galechurch])


def growth(languages: list[str], split: str) -> None:
    for language in languages:
        bibles = (Document.read(TextFile(DATA / f"bible/{n}.tsv.gz")) for n in ("eng", language))
        paired = pair_documents(*bibles)
        source, target = (
            [" ".join(side.lines[start:end]) for start, end in spans.tolist()]
            for side, spans in (
                (paired.source, paired.source_spans),
                (paired.target, paired.target_spans),
            )
        )
        for size in (2000, 4000, 8000, 16000, len(source)):
            case = damaged(source[:size], target[:size], random.Random(0))
            # galechurch refuses the longer ones, whose tables it finds too large.
            show(f"{language}, {size:,} verses", [case], [ours, galechurch][: 1 + (size <= 4000)])


def taggers(languages: list[str], split: str) -> None:
    def joined(lines: list[str], count: int = 20) -> list[str]:
        return [" ".join(filter(None, lines[k : k + count])) for k in range(0, len(lines), count)]

    english = news("eng", "test")
    induce = partial(tagbridge.induce, tagbridge.train(DATA / "treebanks/eng.train.conllu.gz"))
    for language in languages:
        whole = news(language, "test")
        holed = [line * (number % 10 > 0) for number, line in enumerate(whole, 1)]
        layouts = {
            "line for line": (english, whole),
            "20 to a line": (joined(english), joined(whole)),
            "20 to a line, a tenth missing": (joined(english), joined(holed)),
            "unequal files, a tenth missing": (english, list(filter(None, holed))),
        }
        folder = "masakhapos" if any(DATA.glob(f"masakhapos/{language}.*")) else "treebanks"
        gold = next(DATA.glob(f"{folder}/{language}.{split}.*"))
        for name, sides in layouts.items():
            model = induce(*map(tagbridge.Lines, sides), combiner=combiner_without(language))
            accuracy = tagbridge.evaluate(model, gold).accuracy
            print(f"{language}, {name:34}{accuracy:.2f}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (beads, growth, taggers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("languages", nargs="*", default=["fra", "hau"])
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", tagbridge.InputWarning)
    with use_threads(arguments.threads):
        parts[arguments.part](arguments.languages, arguments.split)


if __name__ == "__main__":
    main()
