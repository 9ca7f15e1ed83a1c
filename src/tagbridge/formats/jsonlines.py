"""JSON Lines: a record for each sentence, with the place of each word in its text."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from tagbridge.formats.documents import Document
from tagbridge.runtime.arrays import Floats, offsets_of
from tagbridge.text.segmented import Segmented


def format_json_lines(
    text: Segmented, documents: Sequence[Document], tags: Sequence[str], confidences: Floats | None
) -> str:
    """`documents` hold the lines that `text` was cut from, in order."""
    lines = [line for document in documents for line in document.lines]
    places = [_place(each, line) for each in documents for line in range(len(each.lines))]
    whole, line_starts = "\n".join(lines), offsets_of([len(line) + 1 for line in lines])
    spans = np.array(list(_find(text.tokens.words(), whole)), np.int64).reshape(-1, 2)
    spans = np.repeat(spans, np.diff(text.token_starts), axis=0)
    words, records = text.corpus.words(), []
    for first, stop in pairwise(np.unique(text.corpus.offsets).tolist()):
        start, end = int(spans[first, 0]), int(spans[stop - 1, 1])
        line = int(np.searchsorted(line_starts, start, "right")) - 1
        tagged: list[dict[str, Any]] = [
            {"word": words[word], "tag": tags[word], "start": left, "end": right}
            for word, (left, right) in enumerate((spans[first:stop] - start).tolist(), first)
        ]
        if confidences is not None:
            for entry, confidence in zip(tagged, confidences[first:stop].tolist(), strict=True):
                entry["confidence"] = round(confidence, 2)
        place = places[line] | {"offset": start - int(line_starts[line])}
        records.append(place | {"text": whole[start:end], "words": tagged})
    return "".join([_line(record) for record in records])


def _place(document: Document, line: int) -> dict[str, Any]:
    place = document.place(line)
    return {"file": document.name, document.unit: place if document.verses else int(place)}


def _find(tokens: Sequence[str], whole: str) -> Iterator[tuple[int, int]]:
    end = 0
    for token in tokens:
        start = whole.index(token, end)
        end = start + len(token)
        yield start, end


def _line(record: dict[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    for false_break in "\x85\u2028\u2029":  # some readers end a line at these
        line = line.replace(false_break, json.dumps(false_break)[1:-1])
    return line + "\n"
