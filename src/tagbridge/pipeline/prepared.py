"""A corpus that is read, tagged and aligned once, and from which many models can be fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from tagbridge.errors import UsageError
from tagbridge.formats.documents import Document
from tagbridge.formats.vectors import describe_bytes
from tagbridge.memory import PathLike
from tagbridge.methods.contract import METHODS, Induced
from tagbridge.model import Model, Seen
from tagbridge.pipeline.glossing import glossary_of
from tagbridge.pipeline.inputs import Corpora, Files, Fitting
from tagbridge.pipeline.splitting import taught_tokenizer
from tagbridge.pipeline.storing import load_fields, save_fields
from tagbridge.pipeline.supervision import SupervisionFiles
from tagbridge.projection.task import Source, Task
from tagbridge.runtime.threads import both, use_threads
from tagbridge.settings import Changes, Settings
from tagbridge.text.segmented import Segmented, Treebank
from tagbridge.text.supervision import NO_SUPERVISION, Supervision
from tagbridge.text.tagset import Column, TagSet
from tagbridge.text.tokenize.describing import spelling_messages
from tagbridge.text.tokenize.tokenizer import Tokenizer

Split = Sequence[tuple[Document, Segmented]]

_KIND = "prepared corpus"
_DEFAULTS = Fitting()


class Fitted(NamedTuple):
    task: Task
    induced: Induced
    model: Model


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    """`target` has a sentence for each line of `documents`, and `text` for each line of `texts`.

    `unpaired` are treebanks with no parallel text. `files` and `options` are plain data for a
    model's record.
    """

    documents: list[Document]
    target: Segmented
    texts: list[Document]
    text: Segmented | None
    tokenizer: Tokenizer
    sources: list[Source]
    unpaired: list[Treebank]
    files: dict[str, Any]
    options: dict[str, Any]
    column: Column
    encoding: str
    threads: int | None = None

    @classmethod
    def of(
        cls,
        targets: Split,
        texts: Split,
        tokenizer: Tokenizer,
        sources: list[Source],
        unpaired: Sequence[Treebank],
        files: dict[str, Any],
        options: Corpora,
    ) -> Self:
        recorded = {"seed": options.seed, "pretokenized": options.pretokenized}
        for name in ("unchecked", "aligner", "letters"):
            if getattr(options, name) != getattr(Corpora, name):
                recorded[name] = getattr(options, name)
        return cls(
            [document for document, _ in targets],
            Segmented.join([words for _, words in targets]),
            [document for document, _ in texts],
            Segmented.join([words for _, words in texts]) if texts else None,
            *(tokenizer, sources, [*unpaired], files, recorded),
            *(options.column, options.encoding, options.threads),
        )

    @property
    def tags(self) -> TagSet:
        """Those of the sources."""
        return tuple(sorted({tag for each in self.sources or self.unpaired for tag in each.tags}))

    def fit(
        self,
        dictionary: Files = (),
        gold: Files = (),
        settings: Changes = None,
        *,
        seed: int | None = None,
        threads: int | None = None,
        **options: Any,
    ) -> Model:
        """Project the tags and train a tagger. Other `options` are `induce`'s, such as `method`."""
        fitting = Fitting(dictionary=dictionary, gold=gold, settings=settings, **options)
        files = SupervisionFiles.read(fitting, self.encoding, self.column)
        return self.fitted(fitting, files, seed, threads).model

    def fitted(
        self,
        fitting: Fitting,
        files: SupervisionFiles,
        seed: int | None = None,
        threads: int | None = None,
    ) -> Fitted:
        method = METHODS.stored("encoder") if fitting.encoder else METHODS[fitting.method]
        with use_threads(threads or self.threads):
            supervision = files.checked(self.tags, [self.target, self.text], self.sources)
            task = self.task(fitting, supervision, seed)
            induced = method(task)
            return Fitted(task, induced, self.model(task, induced, fitting, files.record()))

    def task(
        self,
        fitting: Fitting = _DEFAULTS,
        supervision: Supervision = NO_SUPERVISION,
        seed: int | None = None,
    ) -> Task:
        if not self.sources and not fitting.encoder:
            raise UsageError("--source and --target must be given, or else --parallel")
        return Task(
            self.target.corpus,
            self.sources,
            self.text.corpus if self.text else None,
            (*self.unpaired, *(source.treebank for source in self.sources if source.treebank)),
            supervision,
            Settings.of(fitting.settings),
            self.options["seed"] if seed is None else seed,
            *(
                fitting.tagger,
                fitting.vectors,
                fitting.encoder,
                fitting.keep_encoder,
                fitting.combiner,
            ),
        )

    def model(self, task: Task, induced: Induced, fitting: Fitting, files: dict[str, Any]) -> Model:
        """`files` describes those that the supervision came from."""
        options = self.options | {"seed": task.seed}
        options |= {"tagger": fitting.tagger} if fitting.tagger else {}
        given = {"vectors": fitting.vectors, "combiner": fitting.combiner}
        files = files | {role: [describe_bytes(path)] for role, path in given.items() if path}
        record: dict[str, Any] = {"method": fitting.method, "settings": options}
        record |= {"tuned": task.settings.values()} if fitting.method == "default" else {}
        record |= {"files": self.files | files, **induced.findings}
        tokenizer = taught_tokenizer(self.tokenizer, task.supervision)
        if said := spelling_messages(tokenizer):
            record["messages"] = [*said, *record.get("messages", ())]
        texts = [self.target, *(each.text for each in task.supervision.sentences)]
        seen, glossary = both(
            lambda: Seen.of(Segmented.join(texts)), lambda: glossary_of(task, induced)
        )
        tagger = induced.kept or induced.tagger
        return Model(tagger, tokenizer, self.column, seen, record, glossary)

    def save(self, path: PathLike) -> None:
        """The file holds the whole text of both sides."""
        save_fields(path, _KIND, replace(self, threads=None))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls(**load_fields(path, _KIND))

    def __repr__(self) -> str:
        words, names = self.target.corpus.word_count, [source.name for source in self.sources]
        return f"<tagbridge.Prepared: {words:,} words, from {', '.join(names) or 'no source'}>"
