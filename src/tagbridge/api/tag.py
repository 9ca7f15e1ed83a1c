"""Tag files, a batch of lines at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import get_args

import numpy as np

from tagbridge.errors import InputError, UsageError, warn
from tagbridge.formats.conllu import (
    confidence_notes,
    parse_conllu,
    sentence_texts,
    whole_sentences,
)
from tagbridge.formats.detect import format_of
from tagbridge.formats.documents import Document
from tagbridge.formats.output import check_output, make_folder, write_text
from tagbridge.formats.tagged import OutputFormat, TaggedText
from tagbridge.formats.textfile import (
    DEFAULT_ENCODING,
    STANDARD_STREAM,
    PathLike,
    TextFile,
    bare_name,
)
from tagbridge.model import Model
from tagbridge.pipeline.arguments import ModelLike, as_model, check_choice, identity, listed
from tagbridge.pipeline.inputs import Files
from tagbridge.pipeline.splitting import sentences_of, split_words
from tagbridge.runtime.cluster import Outcome, open_workers
from tagbridge.runtime.threads import use_threads
from tagbridge.text.segmented import Segmented

VERSES_AT_ONCE = 10_000
_SUFFIXES = {"conllu": ".conllu", "columns": ".tsv", "jsonl": ".jsonl"}


def tag(
    model: ModelLike,
    files: Files = STANDARD_STREAM,
    output: PathLike = STANDARD_STREAM,
    *,
    format: OutputFormat = "conllu",
    probabilities: bool = False,
    folder: PathLike | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    pretokenized: bool = False,
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
) -> None:
    """Tag running text, a Bible's verses, or CoNLL-U, of which only the tag column changes.

    `-` is standard input or output. For text in memory, use the methods of `Model`.

    With a `folder`, each file gets an output of its own there, and one that fails stops no other.
    The files then may go to the Dask `scheduler` at an address, or to local `workers`.
    """
    check_choice("format", format, get_args(OutputFormat))
    paths: list[PathLike] = listed(files)
    if folder is None and (scheduler or workers):
        raise UsageError("--scheduler and --workers go with --folder")
    if folder is not None and (output != STANDARD_STREAM or STANDARD_STREAM in paths):
        raise UsageError("--folder takes named files, and goes in place of --output")
    check_output(output, [model, *paths])
    job = _Tagging(as_model(model), format, probabilities, pretokenized, encoding)
    if folder is None:
        with use_threads(threads):
            job.write(paths, output)
        return
    places = _places(paths, Path(folder), _SUFFIXES[format], model)
    with open_workers(scheduler, workers, threads) as pool:
        outcomes = pool.run("Tagging files", _tag_one, places, pool.share(replace, job))
        failed = sorted(path.name for (path, _), outcome in outcomes if _has_failed(outcome))
    if failed:
        raise InputError(f"{len(failed):,} of {len(paths):,} files failed: {', '.join(failed)}")


def _places(
    paths: list[PathLike], folder: Path, suffix: str, model: ModelLike
) -> list[tuple[Path, Path]]:
    """Each input with its output, by names that hold in any process."""
    make_folder(folder)
    inputs = {identity(each): each for each in [*paths, model]}
    collections = [path for path in paths if Path(path).is_dir()]
    places: dict[str, tuple[Path, Path]] = {}
    for path in map(Path, paths):
        output = folder / f"{bare_name(path.absolute())}{suffix}"
        if earlier := places.get(output.name.casefold()):
            raise InputError(f"would be written to {output}, as {earlier[0]} is", str(path))
        check_output(output, [inputs.get(identity(output)), *collections])
        places[output.name.casefold()] = path.absolute(), output.absolute()
    return list(places.values())


def _tag_one(place: tuple[Path, Path], job: "_Tagging") -> None:
    replace(job).write([place[0]], place[1])


def _has_failed(outcome: Outcome[None]) -> bool:
    try:
        outcome.result()
    except InputError as error:
        warn(str(error))
    return outcome.error is not None


@dataclass
class _Tagging:
    model: Model
    format: OutputFormat
    probabilities: bool
    pretokenized: bool
    encoding: str
    sentences_done: int = 0

    def write(self, paths: Iterable[PathLike], output: PathLike) -> None:
        tagged = (self.file(TextFile(path, self.encoding)) for path in paths)
        write_text(output, chain.from_iterable(tagged))

    def file(self, file: TextFile) -> Iterator[str]:
        format = format_of(file, streaming=True, tags=self.model.tagger.tags)
        if format == "conllu":
            return self._conllu(file, file.batches())
        if format == "text":
            return self._plain(file, file.batches())
        return self._whole(Document.read(file, format))

    def _plain(self, file: TextFile, batches: Iterable[list[str]]) -> Iterator[str]:
        first = 1
        for lines in batches:
            yield self._text(Document(file.name, lines, range(first, first + len(lines))))
            first += len(lines)

    def _whole(self, document: Document) -> Iterator[str]:
        for text in document.texts().values():
            for start in range(0, len(text.lines), VERSES_AT_ONCE):
                stop = min(start + VERSES_AT_ONCE, len(text.lines))
                yield self._text(text.select(np.arange(start, stop)))

    def _conllu(self, file: TextFile, batches: Iterable[list[str]]) -> Iterator[str]:
        for skipped, lines in whole_sentences(batches):
            parsed = parse_conllu(file, lines, self.model.column, skipped)
            documents = []
            if self.format == "jsonl":
                firsts = [
                    skipped + parsed.rows[word] + 1 for word in parsed.text.corpus.offsets[:-1]
                ]
                documents = [Document(file.name, sentence_texts(parsed.text), firsts)]
            tagged = self._tagged(parsed.text, documents)
            if self.format != "conllu":
                yield tagged.formatted(self.format)
            else:
                sure = tagged.confidences
                notes = None if sure is None else confidence_notes(sure)
                yield parsed.with_tags(tagged.word_tags(), notes)

    def _text(self, document: Document) -> str:
        tokenizer, lines = self.model.tokenizer, document.lines
        sentences = sentences_of(lines, tokenizer, self.pretokenized)
        text = split_words(filter(str.strip, sentences), tokenizer, self.pretokenized)
        return self._tagged(text, [document]).formatted(self.format)

    def _tagged(self, text: Segmented, documents: list[Document]) -> TaggedText:
        tagger = self.model.tagger
        labels, confidences = tagger.predict(text.corpus), None
        if self.probabilities:
            confidences = tagger.probabilities(text.corpus)[range(len(labels)), labels]
        first = self.sentences_done + 1
        self.sentences_done += len(text.corpus)
        column = self.model.column
        return TaggedText(text, documents, tagger.tags, labels, column, confidences, first)
