"""Tag files, to one output or to one for each."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, get_args

from tagbridge.errors import InputError, UsageError, warn
from tagbridge.formats.detect import Format
from tagbridge.formats.documents import label_of, labels_of
from tagbridge.formats.endings import FORMAT_ENDINGS, OutputFormat, tagged_format
from tagbridge.formats.folders import opened_folder
from tagbridge.formats.output import check_output, make_folder, write_text
from tagbridge.formats.textfile import (
    DEFAULT_ENCODING,
    STANDARD_STREAM,
    PathLike,
    TextFile,
    bare_name,
    format_suffix,
)
from tagbridge.pipeline.arguments import ModelLike, as_model, check_choice, identity, listed
from tagbridge.pipeline.inputs import Files
from tagbridge.pipeline.tagging import Output, Tagging
from tagbridge.runtime.cluster import Outcome, open_workers
from tagbridge.runtime.threads import use_threads

_COPIES: dict[str, Format] = {".eaf": "eaf", ".flextext": "flextext"}


class _Place(NamedTuple):
    """An input, its output and its label, which hold in any process."""

    input: Path
    output: Path
    label: str


def tag(
    model: ModelLike,
    files: Files = STANDARD_STREAM,
    output: PathLike = STANDARD_STREAM,
    *,
    format: OutputFormat | None = None,
    probabilities: bool = False,
    keep_tags: bool = False,
    sides: str | None = None,
    folder: PathLike | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    pretokenized: bool = False,
    encoding: str = DEFAULT_ENCODING,
    threads: int | None = None,
) -> None:
    """Tag texts, folders of texts or a Bible's verses. Of CoNLL-U, only the tag column changes.

    `-` is standard input or output. For text in memory, use the methods of `Model`. With no
    `format`, the ending of `output` chooses it. `keep_tags` fills only the untagged words, and
    `sides` chooses the tier of an interlinear file.

    With a `folder`, each file gets an output of its own there, and one that fails stops no other.
    The files then may go to the Dask `scheduler` at an address, or to local `workers`.
    """
    check_choice("format", format or "conllu", get_args(OutputFormat))
    paths: list[PathLike] = listed(files)
    if folder is None and (scheduler or workers):
        raise UsageError("--scheduler and --workers go with --folder")
    if folder is not None and (output != STANDARD_STREAM or STANDARD_STREAM in paths):
        raise UsageError("--folder takes named files, and goes in place of --output")
    check_output(output, [model, *paths])
    copied = _COPIES.get(format_suffix(output))
    if copied and (format or probabilities or len(paths) != 1):
        raise UsageError(f"a .{copied} is a copy of one file, with no --format or --probabilities")
    format = "conllu" if copied else tagged_format(output, format)
    job = Tagging(as_model(model), format, probabilities, keep_tags, sides, pretokenized, encoding)
    if folder is None:
        with use_threads(threads):
            tagged = Output(job, output)
            write_text(output, [tagged.copy(paths[0], copied)] if copied else tagged.pieces(paths))
        return
    places = _places(paths, Path(folder), job, model)
    with open_workers(scheduler, workers, threads) as pool:
        outcomes = pool.run("Tagging files", _tag_one, places, pool.share(replace, job))
        failed = sorted(place.input.name for place, outcome in outcomes if _has_failed(outcome))
    if failed:
        raise InputError(f"{len(failed):,} of {len(places):,} files failed: {', '.join(failed)}")


def _places(paths: list[PathLike], folder: Path, job: Tagging, model: ModelLike) -> list[_Place]:
    make_folder(folder)
    texts = [text for path in paths for text in _texts(Path(path), job.encoding)]
    inputs = {identity(each): each for each in [*(path for path, _, _ in texts), model]}
    collections = [path for path in paths if Path(path).is_dir()]
    places: dict[str, _Place] = {}
    for path, name, label in texts:
        output = folder / f"{name}{FORMAT_ENDINGS[job.format][0]}"
        if earlier := places.get(output.name.casefold()):
            raise InputError(f"would be written to {output}, as {earlier.input} is", str(path))
        check_output(output, [inputs.get(identity(output)), *collections])
        places[output.name.casefold()] = _Place(path.absolute(), output.absolute(), label)
    return list(places.values())


def _texts(path: Path, encoding: str) -> list[tuple[Path, str, str]]:
    """The texts of a folder, or else the file or Bible itself, with its output's name and label."""
    if path.is_dir():
        with (
            suppress(InputError),  # it fails again in its turn, and stops no other
            opened_folder(TextFile(path, encoding)) as contents,
        ):
            names = [member.name for member in contents.texts]
            if names:
                labelled = zip(names, labels_of(names), strict=True)
                return [(path / name, label, label) for name, label in labelled]
    return [(path, bare_name(path.absolute()), label_of(str(path)))]


def _tag_one(place: _Place, job: Tagging) -> None:
    write_text(place.output, Output(job, place.output).pieces([place.input], place.label))


def _has_failed(outcome: Outcome[None]) -> bool:
    try:
        outcome.result()
    except InputError as error:
        warn(str(error))
    return outcome.error is not None
