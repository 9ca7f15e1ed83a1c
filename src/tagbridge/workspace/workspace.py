"""A folder that keeps a language's inputs, a speaker's answers and the model that they give."""

import getpass
import os
import shutil
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tagbridge.errors import InputError, UsageError, warn
from tagbridge.formats.endings import OutputKind
from tagbridge.formats.output import check_output, make_folder
from tagbridge.memory import PathLike
from tagbridge.model import Model, load
from tagbridge.pipeline.arguments import WORKSPACE_FILE, check_choice
from tagbridge.runtime.threads import use_threads
from tagbridge.version import __version__
from tagbridge.workspace.copies import Copies
from tagbridge.workspace.log import AnswerLog, Entry
from tagbridge.workspace.manifest import Manifest, digest_of
from tagbridge.workspace.originals import ORIGINALS
from tagbridge.workspace.splits import splits_of

# Tagging with a workspace's saved model needs none of these, and they are slow to import.
if TYPE_CHECKING:
    from tagbridge.workspace.fitting import Base, Fit
    from tagbridge.workspace.progress import Measurement
    from tagbridge.workspace.questions import Question
    from tagbridge.workspace.search import Concordance, Order
    from tagbridge.workspace.tagging import Tagging
    from tagbridge.workspace.tags import TagKey

ANSWERS, MODEL = "answers.sqlite", "model.tagger"

Tags = str | Iterable[str]


class Workspace:
    """Answers are stored under the name `who`. Storing one never waits for training."""

    def __init__(self, folder: PathLike, who: str | None = None, threads: int | None = None):
        self.folder, self.threads = Path(folder).absolute(), threads
        self.who = who or _user()
        self.log = AnswerLog(self.folder / ANSWERS)
        self._copies = Copies(self.folder)
        self._training = threading.RLock()
        self._base: Base | None = None
        self._fit: Fit | None = None
        self._model: Model | None = None

    @classmethod
    def open(cls, folder: PathLike, who: str | None = None, threads: int | None = None) -> Self:
        work = cls(folder, who, threads)
        work.manifest()
        work.log.revision()
        return work

    @classmethod
    def of(cls, given: PathLike) -> "Workspace":
        return given if isinstance(given, Workspace) else cls.open(given)

    @classmethod
    def start(cls, folder: PathLike, options: Mapping[str, Any], who: str | None = None) -> Self:
        work = cls(folder, who, options.get("threads"))
        is_new = not work.folder.exists()
        if not is_new and (work.folder.is_file() or any(work.folder.iterdir())):
            remedy = "choose another name, or extend a workspace with `tagbridge add`"
            raise InputError(f"is there already; {remedy}", os.fspath(folder))
        make_folder(work.folder)
        try:
            with suppress(OSError):  # a memory stick may know no permissions
                work.folder.chmod(0o700)
            with work._copies.on_trial():
                manifest = Manifest.of(work._copies, options)
                work.log.create()
                manifest.save()
                work.model()
        except BaseException:
            for path in [work.folder] if is_new else list(work.folder.iterdir()):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            raise
        return work

    def add(self, **files: Any) -> None:
        """Add `text`, a `source` with its `treebank`, a `target`, `dictionary`, `gold`, `labels`
        or `relay`. A new corpus takes what it leaves out from the first. Answers stay.
        """
        known = ("text", "treebank", "source", "target", "relay", "dictionary", "gold", "labels")
        if files.keys() - {*known} or not any(files.values()):
            raise UsageError(f"give one or more of these to add: {', '.join(known)}")
        with self._training:
            before = self.manifest()
            with self._copies.on_trial():
                manifest = before.extended(Manifest.of(self._copies, files))
                self._based(manifest, self.log.standing())
                manifest.save()
            self.model()

    def questions(self, count: int = 20) -> list["Question"]:
        """The next ones to ask, best first, given every answer so far."""
        if count < 1:
            raise UsageError(f"ask for at least 1 question, not {count}")
        fit = self.fit()
        with use_threads(self.threads):
            return fit.questions(count, fit.entries)

    def answer(self, question: "Question | str", tags: Tags, who: str | None = None) -> int:
        """Answer a question, or say what any word is in general. No tags means "not sure".

        The answer is on disk when its id comes back.
        """
        return self.log.add([self.entry(question, tags)], who or self.who)[0]

    def correct(self, words: Sequence[str], index: int, tag: str, who: str | None = None) -> int:
        """Give the tag of one word in a sentence."""
        if isinstance(words, str) or not 0 <= index < len(words):
            raise UsageError("correct takes a list of words, and a place in it from 0")
        entry = Entry(words[index], self.key().checked(tag), tuple(words), index)
        return self.log.add([self._with_text(entry)], who or self.who)[0]

    def split(self, written: str, words: Sequence[str], who: str | None = None) -> int:
        """Say which words something is, wherever it is written. Naming one word joins it."""
        return self.log.add([Entry.of_split(written, words)], who or self.who)[0]

    def answers(self) -> list[Entry]:
        """All that were ever given, oldest first, with `id`, `time`, `who` and `undone`."""
        return self.log.entries()

    def change(self, answer: int, tags: Tags, who: str | None = None) -> int:
        """Undo the answer with this id, and give another in its place."""
        old = self.log.get(answer)
        if old.kind == "split":
            raise UsageError("a splitting has no tags; undo it, or split the word again")
        new = replace(old, tags=self.key().checked(tags))
        return self.log.add([new], who or self.who, replacing=[answer])[0]

    def undo(self, answer: int | None = None, who: str | None = None) -> None:
        """Take back the answer with this id, or else the last ones that were given at once."""
        if answer is None:
            standing = self.log.standing()
            ids = [each.id for each in standing if each.batch == standing[-1].batch]
        else:
            ids = [self.log.get(answer).id]
        self.log.mark(ids, who or self.who, undone=True)

    def rename(self, tag: str, name: str) -> None:
        """Show a tag under a name of your own. An empty one brings back the usual name."""
        key, name = self.key(), " ".join(name.split())
        key.check_name(key.tag(tag), name)
        self.log.name_tag(key.tag(tag), name)

    def show_source(self, name: str) -> None:
        """Take translations and glosses from the source of this treebank, where it has them."""
        texts = self._last_base().texts
        check_choice("source", name, texts.source_names)
        self.log.prefer("source", name)
        texts.preferred = name

    def progress(self) -> "Measurement | None":
        """The accuracy on the words that were drawn at random, once one has been answered."""
        from tagbridge.workspace.progress import measured

        return measured(self._last_base().answers(self.log.standing()))

    def search(
        self, query: str, *, own: bool = False, accents: bool = True, order: "Order" = "text"
    ) -> "Concordance":
        """Find `na`, `ku-`, `-ni`, `NOUN`, `na/ADP` or a sequence of them; if `own`, in `text`."""
        from tagbridge.workspace.search import search

        return search(self.tagging(), self.key(), query, own, accents, order)

    def model(self) -> Model:
        """One that has learned every answer so far. It is also saved in the folder."""
        with self._training, use_threads(self.threads):
            manifest, entries = self.manifest(), self.log.standing()
            key = _fit_key(manifest, entries)
            if _state_of(self._model) != key:
                with suppress(InputError):
                    self._model = load(self.folder / MODEL)
            if not (self._model and self._model.glossary and _state_of(self._model) == key):
                self._model = self._saved(self._fitted(manifest, entries).model())
            return self._model

    def rebuild(self) -> Model:
        """Make everything anew from the inputs and the answers. The model comes out the same."""
        from tagbridge.workspace.fitting import clear_cache

        with self._training, use_threads(self.threads):
            clear_cache(self.folder)
            self._base = self._fit = None
            self._model = self._saved(self.fit().model())
            return self._model

    def manifest(self) -> Manifest:
        """The inputs as they are now."""
        with self._training:
            manifest = Manifest.read(self._copies)
            self._copies.originals.follow(manifest.files())
            return manifest

    def fit(self) -> "Fit":
        """The tagger for the inputs and the answers as they are now."""
        with self._training, use_threads(self.threads):
            return self._fitted(self.manifest(), self.log.standing())

    def tagging(self) -> "Tagging":
        fit = self.fit()
        with use_threads(self.threads):
            return fit.predicted.overruled(fit.supervision)

    def key(self) -> "TagKey":
        from tagbridge.workspace.tags import TagKey

        return TagKey(self._last_base().tags, self.log.tag_names())

    def entry(self, question: "Question | str", tags: Tags) -> Entry:
        """An answer as it would be stored."""
        checked = self.key().checked(tags)
        if not isinstance(question, str):
            place = question.words and tuple(question.words), question.index
            entry = Entry(question.word, checked, *place, predicted=question.predicted)
            return self._with_text(entry)
        if not question.strip():
            raise UsageError("the word is empty")
        return Entry(question.strip(), checked)

    def check_output(self, path: PathLike | None, kind: OutputKind | None = None) -> None:
        """Refuse an output that would replace a file of the workspace, or one of its inputs."""
        own = [self.folder / name for name in (ANSWERS, MODEL, WORKSPACE_FILE, ORIGINALS)]
        check_output(path, [*own, *self._copies.paths()], kind=kind)

    def _with_text(self, entry: Entry) -> Entry:
        texts = self._last_base().texts
        sentences = texts.sentences_of(entry.words) if entry.words else []
        return replace(entry, text=texts.part_of(sentences[-1]).name) if sentences else entry

    def _fitted(self, manifest: Manifest, entries: list[Entry]) -> "Fit":
        from tagbridge.workspace.fitting import Fit

        key = _fit_key(manifest, entries)
        if self._fit is None or self._fit.key != key:
            self._fit = Fit.of(key, self._based(manifest, entries), entries)
        return self._fit

    def _last_base(self) -> "Base":
        """Without waiting for a newer one that is being made."""
        return self._base or self._based(self.manifest(), self.log.standing())

    def _based(self, manifest: Manifest, entries: Sequence[Entry]) -> "Base":
        from tagbridge.workspace.fitting import Base

        splits = splits_of(entries)
        with self._training, use_threads(self.threads):
            key = digest_of([__version__, manifest.digest, splits])
            if self._base is None or self._base.key != key:
                self._base = Base.of(self.folder, key, manifest.inputs(self.threads), splits)
                self._base.texts.preferred = self.log.preferences().get("source", "")
            return self._base

    def _saved(self, model: Model) -> Model:
        try:
            model.save(self.folder / MODEL)
        except InputError as error:
            warn(f"{error}; the answers are safe, and it will be fitted again next time")
        return model

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"<tagbridge.Workspace: {self.folder.name}, {len(self.log.standing()):,} answers>"


def _fit_key(manifest: Manifest, entries: Sequence[Entry]) -> str:
    """Who answered, when and by which route changes nothing in the model."""
    said = [(e.word, e.tags, e.words, e.index, e.text, e.predicted, e.parts) for e in entries]
    return digest_of([manifest.digest, said])


def _state_of(model: Model | None) -> str | None:
    return model.record.get("workspace", {}).get("state") if model else None


def _user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return "unknown"
