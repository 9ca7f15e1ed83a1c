"""Tagged text in a spreadsheet: a word and its tag on each row."""

import regex

from tagbridge.formats.columns import Columns
from tagbridge.formats.sheets import unshielded
from tagbridge.formats.tables import (
    delimited_rows,
    headed_separator,
    header_of,
    is_workbook,
    sheet_rows,
    word_and_tags,
)
from tagbridge.formats.textfile import TextFile
from tagbridge.text.corpus import Corpus
from tagbridge.text.segmented import Segmented
from tagbridge.text.tagset import Column

_SENTENCE_HEADS = regex.compile(r"sent(?:ence)?(?:[ _]?(?:id|no|number|#))?")
_STOP = regex.compile(r"\p{Sentence_Terminal}+")


def parse_tagged_sheet(file: TextFile, column: Column) -> Columns:
    """An empty row ends a sentence, or a new value under `sentence`; with neither, a full stop."""
    is_text = not is_workbook(file)
    separator = headed_separator(file) if is_text else None
    rows = delimited_rows(file, separator) if separator else sheet_rows(file)
    place, header = header_of(rows) or (-1, [])
    word, tag = word_and_tags(header) or (0, 1)
    tag = header.index(column) if column in header else tag
    number = next((k for k, head in enumerate(header) if _SENTENCE_HEADS.fullmatch(head)), None)
    sentences: list[list[str]] = [[]]
    lines, tags = [], []
    last, sentence = 0, ""
    for line, typed in rows[place + 1 :]:
        cells = [" ".join(cell.split()) for cell in typed] + [""] * max(len(header), 3)
        if separator != "\t" and is_text and not header and cells[:2] == ["", ""] and cells[2]:
            cells[:2] = [","]  # a comma that was typed without quotes
        if not cells[word] and (cells[tag] or (any(cells) and not header)):
            raise file.error("expected a word and its tag, each in its column", line)
        own = cells[number] if number is not None else ""
        is_gap = not cells[word] or (not is_text and line > last + 1)
        if sentences[-1] and (is_gap or own not in ("", sentence)):
            sentences.append([])
        last, sentence = line, own or sentence
        if cells[word] and not (header and typed == rows[place][1]):
            sentences[-1].append(unshielded(cells[word]) if is_text else cells[word])
            lines.append(line - 1)
            tags.append(cells[tag] or "_")
    sentences = [each for each in sentences if each]
    corpus = Corpus.from_sentences(_at_stops(sentences[0]) if len(sentences) == 1 else sentences)
    return Columns(lines, Segmented.spaced(corpus), tags)


def _at_stops(words: list[str]) -> list[list[str]]:
    ends = [place + 1 for place, word in enumerate(words[:-1]) if _STOP.fullmatch(word)]
    return [words[start:end] for start, end in zip([0, *ends], [*ends, len(words)], strict=True)]
