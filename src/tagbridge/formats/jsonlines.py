"""JSON Lines: a record for each sentence, with the place of each word in its text."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from tagbridge.formats.citations import Citations
from tagbridge.formats.documents import Document
from tagbridge.formats.textfile import printable
from tagbridge.runtime.arrays import Ints, offsets_of
from tagbridge.text.segmented import Segmented


def format_json_lines(
    text: Segmented,
    documents: Sequence[Document],
    values: Mapping[str, Sequence[object]],
    citations: Citations,
) -> str:
    """`documents` hold the lines that `text` was cut from. `values` has an entry for each word."""
    texts = [each for document in documents for each in document.texts().values()]
    lines = [line for each in texts for line in each.lines]
    places = [place for each in texts for place in _places(each)]
    whole, line_starts = "\n".join(lines), offsets_of([len(line) + 1 for line in lines])
    spans = np.repeat(_spans(text.tokens.words(), whole), np.diff(text.token_starts), axis=0)
    words, records = text.corpus.words(), []
    for sentence, (first, stop) in enumerate(pairwise(text.corpus.offsets.tolist())):
        if first == stop:
            continue
        start, end = int(spans[first, 0]), int(spans[stop - 1, 1])
        line = int(np.searchsorted(line_starts, start, "right")) - 1
        tagged: list[dict[str, Any]] = [
            {"word": words[word], "tag": None, "start": left, "end": right}
            for word, (left, right) in enumerate((spans[first:stop] - start).tolist(), first)
        ]
        for name, column in values.items():
            for entry, value in zip(tagged, column[first:stop], strict=True):
                entry[name] = value
        record = {"id": citations.ids[sentence]} | places[line]
        record |= {"offset": start - int(line_starts[line]), "text": whole[start:end]}
        if translation := citations.translations[sentence]:
            record["translation"] = translation
        records.append(_line(record | {"words": tagged}))
    return "".join(records)


def _places(text: Document) -> Iterator[dict[str, Any]]:
    name = printable(text.name)
    for place in [verse.reference for verse in text.verses] if text.verses else text.line_numbers:
        yield {"file": name, text.unit: place}


def _spans(tokens: Sequence[str], whole: str) -> Ints:
    """Where each token starts and ends. A line break or more space may stand inside one."""
    spans, end = [], 0
    for token in tokens:
        start = whole.find(token, end, end + len(token) + 1)
        if start >= 0:
            end = start + len(token)
        else:
            letters = "".join(token.split())
            start = end = whole.index(letters[0], end)
            for letter in letters[1:]:
                end = whole.index(letter, end + 1)
            end += 1
        spans.append((start, end))
    return np.array(spans, np.int64).reshape(-1, 2)


def _line(record: dict[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    for false_break in "\x85\u2028\u2029":  # some readers end a line at these
        line = line.replace(false_break, json.dumps(false_break)[1:-1])
    return line + "\n"
