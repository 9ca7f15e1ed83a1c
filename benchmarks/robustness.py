"""What damaged or unusual corpora cost, and what the corpus check does to clean ones.

`damage` induces taggers from damaged copies of the public data. `psalms` pairs two numberings.
`clean` runs the check alone on every corpus of some suites.
"""

import argparse
import random
import re
import tempfile
import warnings
from functools import cache
from pathlib import Path

import tagbridge
from benchmarks.data import DATA, combiner_without, suite
from tagbridge.formats.documents import Document
from tagbridge.formats.parallel import pair_documents
from tagbridge.formats.textfile import TextFile
from tagbridge.pipeline.inputs import Inputs
from tagbridge.pipeline.pairing import REPEATED
from tagbridge.pipeline.preparation import prepare
from tagbridge.runtime.threads import use_threads

ENGLISH = DATA / "treebanks/eng.train.conllu.gz"
BIBLES, NEWS = DATA / "bible", DATA / "parallel/ntrex"


Text = Path | list[str]


def french_cases() -> dict[str, tuple[Text, Text]]:
    """The English and the French text of each case."""
    verses, news = TextFile(BIBLES / "fra.tsv.gz").lines, TextFile(NEWS / "fra.txt.gz").lines
    english, third = TextFile(NEWS / "eng.txt.gz").lines, len(news) // 3
    shuffled = random.Random(0).sample(news, len(news))
    return {
        "Bible, every seventh verse deleted": (
            BIBLES / "eng.tsv.gz",
            [verse for number, verse in enumerate(verses, 1) if number % 7],
        ),
        "Mark in USFM": (BIBLES / "raw/eng-MRK.usfm", BIBLES / "raw/fra-MRK.usfm"),
        "NTREX": (english, news),
        "NTREX, a line lost": (english, [*news[:third], *news[third + 1 :], "Une ligne de plus."]),
        "NTREX, with copies and repeats": (
            english + english[:1000] + english[:1] * 1000,
            news + english[:1000] + news[:1] * 1000,
        ),
        "NTREX, shuffled": (english, shuffled),
    }


def _file(text: Text, path: Path) -> Path:
    if isinstance(text, Path):
        return text
    path.write_text("\n".join(text), encoding="utf-8")
    return path


def damage(split: str) -> None:
    gold = DATA / f"treebanks/fra.{split}.conllu.gz"
    with tempfile.TemporaryDirectory() as folder:
        for name, (english, french) in french_cases().items():
            source, target = _file(english, Path(folder, "eng")), _file(french, Path(folder, "fra"))
            for unchecked in (False, True)[: 1 + ("lost" in name)]:
                label = name + " (unchecked)" * unchecked
                try:
                    model = tagbridge.induce(
                        ENGLISH,
                        source,
                        target,
                        unchecked=unchecked,
                        combiner=combiner_without("fra"),
                    )
                except tagbridge.InputError as error:
                    print(f"{label:40}stopped: {error.cause}")
                    continue
                print(f"{label:40}{tagbridge.evaluate(model, gold).accuracy:.2f}", flush=True)
                for finding in model.record["files"]["corpora"][0]["findings"]:
                    print(f"    {finding['what']}: {finding['count']} {finding['places'][:2]}")


def psalms() -> tuple[int, int]:
    """How many verses of the renumbered Russian Psalms get their English partner, and of how many.

    A pair is right if its Russian text is, or ends with, the text that has the English verse's
    number in the renumbered Bible; a psalm's first verse may carry its title. Only one of the two
    editions has the words in square brackets.
    """
    names = ("eng.tsv.gz", "raw/rus-psalms-native.tsv", "rus.tsv.gz")
    english, native, renumbered = (Document.read(TextFile(BIBLES / name)) for name in names)
    wanted = {v.reference: _letters(v.text) for v in renumbered.verses if v.book == "PSA"}
    paired = pair_documents(english, native)
    right = 0
    for ours, theirs in zip(paired.source_spans, paired.target_spans, strict=True):
        texts = [wanted.get(verse.reference) for verse in english.verses[slice(*ours)]]
        found, expected = (
            _letters("".join(native.lines[slice(*theirs)])),
            "".join(filter(None, texts)),
        )
        if expected and (found.endswith(expected) or expected.endswith(found)):
            right += len(list(filter(None, texts)))
    return right, len(wanted)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, re.sub(r"\[.*?\]", "", text.lower())))


def clean(names: list[str], only: list[str] | None) -> None:
    print(f"{'corpus':34}{'read':>7}{'repeats':>8}{'lost %':>7}  findings")
    tagger = cache(tagbridge.train)
    for task in (task for name in names for task in suite(name)):
        if task.target not in (only or [task.target]):
            continue
        inputs = task.inputs() | {"treebank": tagger(task.treebank), "text": []}
        accounts = prepare(Inputs(**inputs)).files["corpora"]
        for (_, target), account in zip(task.corpora, accounts, strict=True):
            counts = {finding["what"]: finding["count"] for finding in account["findings"]}
            read, repeats = account["pairs_read"], counts.pop(REPEATED, 0)
            lost = 100 * (read - repeats - account["pairs_used"]) / read
            name = f"{target.parent.name}/{target.name}"
            print(f"{name:34}{read:7}{repeats:8}{lost:7.2f}  {counts}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["damage", "psalms", "clean"])
    parser.add_argument("suites", nargs="*")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--only", nargs="+", metavar="LANGUAGE", help="just these targets")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", tagbridge.InputWarning)
    with use_threads(arguments.threads):
        if arguments.part == "damage":
            damage(arguments.split)
        elif arguments.part == "psalms":
            right, total = psalms()
            print(f"{right:,} of {total:,} verses paired rightly: {100 * right / total:.2f}%")
        else:
            clean(arguments.suites, arguments.only)


if __name__ == "__main__":
    main()
