"""The tasks that the combiner learns from: many sources, sizes and genres.

Every treebank and text named here has a licence that allows commercial use. They are credited in
`CREDITS.md`, beside the weights.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from benchmarks.data import DATA, fold_of
from tagbridge import Lines
from tagbridge.formats.textfile import TextFile

NEWS = """als amh arb bam ben bho ceb cmn dan deu fao fin fra gla gle guj hat heb hrv hye ind isl
jav kat kaz kir kmr kor lvs mal mar nld pan pbt pes por ron slv snd spa swe tha uig uzn vie wol
yor"""
BIBLES = "ben cmn dan deu fin fra guj mal mar nld pan pes por spa swe"
TESTAMENTS = "bre glv hat ind uig vie"
WHOLE_BIBLES = "dan fin fra"
OTHER_BIBLE_SOURCES = {
    "fra": "bre hat vie",
    "por": "spa",
    "spa": "por",
    "swe": "dan",
    "dan": "swe",
    "deu": "nld",
    "mar": "guj pan ben",
}
OTHER_SOURCES = {
    "fra": "bam wol hat spa ron yor kmr",
    "mar": "guj pan ben bho snd mal kir uzn pbt",
    "snd": "pan guj bho mar",
    "pan": "bho snd",
    "pes": "pbt kmr uig arb",
    "spa": "por fra ceb",
    "por": "spa gla",
    "slv": "hrv lvs",
    "hrv": "slv als",
    "swe": "dan fao isl",
    "deu": "nld fin",
    "uig": "kaz uzn kir kor",
    "ind": "jav vie",
    "gle": "gla",
}
# Treebanks whose comments hold a translation: the comment, and its language.
TRANSLATED = {
    "azz": ("text[spa]", "spa"),
    "nhi": ("text[spa]", "spa"),
    "apu": ("text_en", "eng"),
    "cop": ("text_en", "eng"),
    "hau": ("text_en", "eng"),
    "pcm": ("text_en", "eng"),
}
BIBLE_VOTERS = "por spa deu fra swe nld dan fin pes mar ind"
NEWS_VOTERS = f"{BIBLE_VOTERS} arb gla gle heb hrv hye isl jav kat kir lvs ron slv uig vie wol"


@dataclass(frozen=True)
class Lesson:
    """`corpus` is a key of `_CORPORA`. With `text`, the gold words are given as untagged text."""

    sources: tuple[str, ...]
    target: str
    corpus: str
    text: bool = False

    @property
    def name(self) -> str:
        return f"{'+'.join(self.sources)}-{self.target}-{self.corpus}" + "-text" * self.text

    def is_outside(self, fold: int) -> bool:
        """Whether none of its languages is in the fold. English is the target of no benchmark."""
        return all(fold_of(each) != fold for each in {self.target, *self.sources} - {"eng"})

    def corpora(self) -> Iterator[tuple[str, object, object]]:
        """Each source language, with its side and the target's."""
        targets = _CORPORA[self.corpus](self.target)
        for source in self.sources:
            if self.corpus == "own":
                yield source, *targets
                continue
            for name, target in targets.items():
                sides = _CORPORA["bible" if name == "bible" else self.corpus](source)
                if name in sides:
                    yield source, sides[name], target


def gold_files(language: str) -> list[Path]:
    return sorted((DATA / "treebanks").glob(f"{language}.*"))


def source_files(language: str) -> list[Path]:
    """A language's training file, or else its dev and test files."""
    return sorted(DATA.glob(f"treebanks/{language}.train.*")) or gold_files(language)


def bible(language: str) -> Path:
    whole = DATA / f"bible/{language}.tsv.gz"
    return whole if whole.exists() else DATA / f"bible/nt/{language}.tsv.gz"


def lessons() -> list[Lesson]:
    news, bibles = NEWS.split(), [*BIBLES.split(), *TESTAMENTS.split()]
    found = [Lesson(("eng",), language, "news") for language in news]
    found += [Lesson(("eng",), language, "few", k % 3 == 0) for k, language in enumerate(news[::2])]
    found += [Lesson(("eng",), language, "testament") for language in bibles]
    found += [Lesson(("eng",), language, "gospels", True) for language in bibles[::2]]
    found += [Lesson(("eng",), language, "gospels") for language in bibles[1::2]]
    found += [Lesson(("eng",), language, "bible") for language in WHOLE_BIBLES.split()]
    found += [Lesson((s,), t, "news") for s, ts in OTHER_SOURCES.items() for t in ts.split()]
    others = OTHER_BIBLE_SOURCES.items()
    found += [Lesson((s,), t, "gospels") for s, targets in others for t in targets.split()]
    found += [Lesson(("eng",), language, "both") for language in ("deu", "ind", "por")]
    found += [Lesson((source,), language, "own") for language, (_, source) in TRANSLATED.items()]
    for corpus, targets, voters in (
        ("flores", news[1::2], NEWS_VOTERS),
        ("gospels", bibles, BIBLE_VOTERS),
    ):
        for number, target in enumerate(targets):
            # Voters of the target's own fold come first, so that the other folds keep the lesson.
            lots = {
                (fold_of(v) != fold_of(target), _lot(v, target)): v
                for v in voters.split()
                if v != target
            }
            chosen = [lots[lot] for lot in sorted(lots)[: 2 + number % 4]]
            found.append(Lesson(("eng", *chosen), target, corpus))
    return found


def _lot(*names: str) -> int:
    return crc32(" ".join(names).encode())


def _news(language: str, names: tuple[str, ...] = ("ntrex", "flores200")) -> dict[str, Path]:
    paths = {name: DATA / f"parallel/{name}/{language}.txt.gz" for name in names}
    return {name: path for name, path in paths.items() if path.exists()}


def _few(language: str) -> dict[str, Lines]:
    (path,) = _news(language, ("flores200",)).values()
    return {"flores200": Lines(TextFile(path).lines[:600])}


def _books(language: str, first: str, end: str) -> dict[str, Lines]:
    lines = TextFile(bible(language)).lines
    books = [line[:3] for line in lines]
    stop = books.index(end) if end in books else len(books)
    return {"bible": Lines(lines[books.index(first) : stop])}


def _own(language: str) -> tuple[Lines, Lines]:
    """Two of every three sentences, so that some of the gold words are unknown."""
    text = "\n".join(line for path in gold_files(language) for line in TextFile(path).lines)
    comment = re.compile(rf"^# {re.escape(TRANSLATED[language][0])} = (.*)", re.MULTILINE)
    pairs = [
        (found[1], re.findall(r"^\d+\t([^\t]+)", block, re.MULTILINE))
        for number, block in enumerate(text.split("\n\n"))
        if number % 3 and (found := comment.search(block))
    ]
    return Lines(pair[0] for pair in pairs), Lines(pair[1] for pair in pairs)


_CORPORA = {
    "news": _news,
    "flores": lambda language: _news(language, ("flores200",)),
    "few": _few,
    "bible": lambda language: {"bible": bible(language)},
    "testament": lambda language: _books(language, "MAT", ""),
    "gospels": lambda language: _books(language, "MAT", "JHN"),
    "both": lambda language: _news(language) | _books(language, "MAT", "JHN"),
    "own": _own,
}
