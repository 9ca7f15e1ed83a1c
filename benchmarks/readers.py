"""Each reader on a usual amount of text and on ten times that, in CPU seconds.

A JOB is a format. The files are written from the English and German Bibles.
"""

import csv
import gc
import json
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import openpyxl

from benchmarks.workloads import arguments, print_header, print_row, verse_pairs, written
from tagbridge.formats.documents import Document
from tagbridge.formats.pairfile import PairFile
from tagbridge.formats.textfile import TextFile
from tagbridge.pipeline.inputs import Fitting
from tagbridge.pipeline.supervision import SupervisionFiles

USUAL = 3000
VERSES_PER_CHAPTER, LINES_PER_STORY = 50, 20
BOOK = "PSA"


class Line(NamedTuple):
    number: int
    text: str
    translation: str

    @property
    def chapter(self) -> int:
        return 1 + self.number // VERSES_PER_CHAPTER

    @property
    def verse(self) -> int:
        return 1 + self.number % VERSES_PER_CHAPTER

    @property
    def headword(self) -> str:
        return "".join(chr(ord("a") + int(digit)) for digit in str(self.number))


Write = Callable[[Path, Sequence[Line]], object]


def _each(row: Callable[[Line], str], head: str = "", tail: str = "") -> Write:
    return lambda path, lines: written(path, [*filter(None, [head]), *map(row, lines), tail])


def _chapters(head: str, chapter: str, verse: str, tail: str) -> Write:
    """`chapter` has a place for its number and one for its verses."""

    def write(path: Path, lines: Sequence[Line]) -> None:
        chapters = (
            chapter.format(c, "\n".join(verse.format(c, v.verse, v.text) for v in verses))
            for c, verses in groupby(lines, lambda line: line.chapter)
        )
        written(path, [head, *chapters, tail])

    return write


def _sheet(rows: Callable[[Line], Iterable[Sequence[str]]], *header: str) -> Write:
    def write(path: Path, lines: Sequence[Line]) -> None:
        table = [header, *(row for line in lines for row in rows(line))]
        if path.suffix == ".csv":
            with path.open("w", encoding="utf-8", newline="") as stream:
                csv.writer(stream).writerows(table)
            return
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        book.save(path)

    return write


def _stories(path: Path, lines: Sequence[Line]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for story, own in groupby(lines, lambda line: line.number // LINES_PER_STORY):
            archive.writestr(f"{story}.txt", "\n".join(line.text for line in own))
    if path.suffix != ".zip":
        with zipfile.ZipFile(path.rename(path.with_suffix(".packed"))) as archive:
            archive.extractall(path)


def _conllu(line: Line) -> str:
    rows = (f"{k}\t{word}\t_\tX" + "\t_" * 6 for k, word in enumerate(line.text.split(), 1))
    return "\n".join([f"# text = {line.text}", f"# text_en = {line.translation}", *rows, ""])


def _flex(line: Line) -> str:
    word = '<word><item type="txt" lang="de">{}</item><item type="pos" lang="en">n</item></word>'
    words = "".join(map(word.format, line.text.split()))
    free = f'<item type="gls" lang="en">{line.translation}</item>'
    return (
        f"<paragraph><phrases><phrase><words>{words}</words>{free}</phrase></phrases></paragraph>"
    )


def _elan(path: Path, lines: Sequence[Line]) -> None:
    slot = '<TIME_SLOT TIME_SLOT_ID="t{0}" TIME_VALUE="{0}000"/>'
    value = "<ANNOTATION><{0} {1}><ANNOTATION_VALUE>{2}</ANNOTATION_VALUE></{0}></ANNOTATION>"
    timed = 'ANNOTATION_ID="a{0}" TIME_SLOT_REF1="t{0}" TIME_SLOT_REF2="t{1}"'
    referring = 'ANNOTATION_ID="b{0}" ANNOTATION_REF="a{0}"'
    parts = [
        "<ANNOTATION_DOCUMENT><HEADER/><TIME_ORDER>",
        *map(slot.format, range(len(lines) + 1)),
        '</TIME_ORDER><TIER TIER_ID="tx" LINGUISTIC_TYPE_REF="tx">',
        *(value.format("ALIGNABLE_ANNOTATION", timed.format(k, k + 1), t) for k, t, _ in lines),
        '</TIER><TIER TIER_ID="ft" LINGUISTIC_TYPE_REF="ft" PARENT_REF="tx">',
        *(value.format("REF_ANNOTATION", referring.format(k), t) for k, _, t in lines),
        '</TIER><LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="tx"/>',
        '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="ft" CONSTRAINTS="Symbolic_Association"/>',
        "</ANNOTATION_DOCUMENT>",
    ]
    written(path, parts)


def _lift(line: Line) -> str:
    form = f'<lexical-unit><form lang="de"><text>{line.headword}</text></form></lexical-unit>'
    return f'<entry>{form}<sense><grammatical-info value="Noun"/></sense></entry>'


_PAIRS = _sheet(lambda line: [(line.translation, line.text)], "en", "de")
_TEXTS = {
    "usfm": _chapters(f"\\id {BOOK}", "\\c {}\n\\p\n{}", "\\v {1} {2}", ""),
    "usx": _chapters(
        f'<usx version="2.0"><book code="{BOOK}" style="id"/>',
        '<chapter number="{}" style="c"/><para style="p">{}</para>',
        '<verse number="{1}" style="v"/>{2}',
        "</usx>",
    ),
    "usfx.xml": _chapters(
        f'<usfx><book id="{BOOK}">',
        '<c id="{}"/><p>{}</p>',
        '<v id="{1}"/>{2}<ve/>',
        "</book></usfx>",
    ),
    "osis.xml": _chapters(
        '<osis><osisText><div type="book" osisID="Ps">',
        '<chapter osisID="Ps.{}">{}</chapter>',
        '<verse osisID="Ps.{0}.{1}">{2}</verse>',
        "</div></osisText></osis>",
    ),
    "zefania.xml": _chapters(
        '<XMLBIBLE><BIBLEBOOK bnumber="19">',
        '<CHAPTER cnumber="{}">{}</CHAPTER>',
        '<VERS vnumber="{1}">{2}</VERS>',
        "</BIBLEBOOK></XMLBIBLE>",
    ),
    "ces.xml": _chapters(
        "<cesDoc><text><body>",
        '<div id="b.PSA.{}" type="chapter">{}</div>',
        '<seg id="b.PSA.{0}.{1}" type="verse">{2}</seg>',
        "</body></text></cesDoc>",
    ),
    "verses.csv": _sheet(
        lambda v: [(BOOK, v.chapter, v.verse, v.text)], "book", "chapter", "verse", "text"
    ),
    "md": _each(lambda line: f"*Note* {line.text}\n"),
    "folder": _stories,
    "zip": _stories,
}
_PARALLEL = {
    "csv": _PAIRS,
    "xlsx": _PAIRS,
    "jsonl": _each(lambda line: json.dumps({"en": line.translation, "de": line.text})),
    "conllu": _each(_conllu),
    "flextext": _each(
        _flex,
        "<document><interlinear-text><paragraphs>",
        "</paragraphs></interlinear-text></document>",
    ),
    "eaf": _elan,
    "toolbox.txt": _each(
        lambda line: f"\\ref {line.number}\n\\tx {line.text}\n\\ft {line.translation}\n",
        "\\_sh v3.0  400  Text",
    ),
}
_GOLD = {
    "tagged.csv": _sheet(lambda v: [*((w, "X") for w in v.text.split()), ("", "")], "word", "tag")
}
_LEXICONS = {
    "lift": _each(_lift, '<lift version="0.13">', "</lift>"),
    "mdf.txt": _each(lambda line: f"\\lx {line.headword}\n\\ps n\n\\ge thing\n"),
}


def _supervision(**files: Path) -> object:
    return SupervisionFiles.read(Fitting(**files), "utf-8", "upos").checked(("NOUN", "X"))


JOBS = {
    name: (write, read)
    for writers, read in (
        (_TEXTS, lambda path: Document.read(TextFile(path))),
        (_PARALLEL, lambda path: PairFile(TextFile(path)).parallel()),
        (_GOLD, lambda path: _supervision(gold=path)),
        (_LEXICONS, lambda path: _supervision(dictionary=path)),
    )
    for name, write in writers.items()
}


def main() -> None:
    given = arguments(__doc__, JOBS)
    gc.set_threshold(1_000_000)  # as the command line does
    english, german = ([escape(line, quote=False) for line in side] for side in verse_pairs("deu"))
    lines = list(map(Line, range(10 * USUAL), german, english))
    print_header("Readers", "Format", f"{USUAL:,} lines", f"{10 * USUAL:,} lines", "Growth")
    for name in given.jobs or JOBS:
        (write, read), seconds = JOBS[name], []
        for size in (100, USUAL, 10 * USUAL):  # the first loads the reader
            with tempfile.TemporaryDirectory() as folder:
                write(path := Path(folder, name if name == "folder" else f"a.{name}"), lines[:size])
                start = time.process_time()
                read(path)
                seconds.append(time.process_time() - start)
        growth = f"{seconds[2] / seconds[1]:.1f}×"
        print_row([name, f"{seconds[1]:.3f}", f"{seconds[2]:.2f}", growth])


if __name__ == "__main__":
    main()
