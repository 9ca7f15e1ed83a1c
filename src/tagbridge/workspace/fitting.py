"""The two stages of a workspace's model: the slow one without answers, and the refit."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from tagbridge.errors import InputError, warn
from tagbridge.formats.output import make_folder
from tagbridge.methods.contract import METHODS, Induced
from tagbridge.methods.supervised import reviewed
from tagbridge.model import Model, Seen, load
from tagbridge.pipeline.inputs import Inputs
from tagbridge.pipeline.preparation import prepare
from tagbridge.pipeline.prepared import Prepared
from tagbridge.pipeline.splitting import taught_tokenizer
from tagbridge.pipeline.supervision import SupervisionFiles
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.supervision import Supervision
from tagbridge.text.tagset import UPOS, TagSet, is_mostly_upos
from tagbridge.text.tokenize.teaching import taught_splits
from tagbridge.text.tokenize.tokenizer import Tokenizer
from tagbridge.workspace.learning import Answer, Learner, supervision_of
from tagbridge.workspace.log import Entry
from tagbridge.workspace.placing import Placer
from tagbridge.workspace.progress import Measurement, measured
from tagbridge.workspace.questions import Question, choose_questions
from tagbridge.workspace.splits import Splits
from tagbridge.workspace.tagging import Tagging
from tagbridge.workspace.texts import Texts

CACHE = "cache"


class Base:
    """The prepared corpus, and the tagger that projection alone gives. `key` names their inputs."""

    def __init__(
        self,
        key: str,
        inputs: Inputs,
        splits: Splits,
        files: SupervisionFiles,
        prepared: Prepared,
        induced: Induced,
    ) -> None:
        self.key, self.inputs, self.prepared, self.induced = key, inputs, prepared, induced
        self.splits, self.files = splits, files
        self.given = files.checked(
            prepared.tags, [prepared.target, prepared.text], prepared.sources
        )
        self.task = prepared.task(inputs)
        self.texts = Texts(prepared)
        self.placer = Placer(self.texts)

    @classmethod
    def of(cls, folder: Path, key: str, inputs: Inputs, splits: Splits) -> Self:
        """From the cache, which is made anew if it is missing, stale or damaged."""
        files = SupervisionFiles.read(inputs, inputs.encoding, inputs.column)
        corpus, tagger = (folder / CACHE / f"{key[:16]}.{end}" for end in ("prepared", "base"))
        cached = None
        with suppress(InputError):
            saved = load(tagger)
            cached = Prepared.load(corpus), Induced(saved.tagger, None, saved.record)
        if cached:
            return cls(key, inputs, splits, files, *cached)
        prepared = prepare(inputs, splits=splits)
        method = METHODS.stored("encoder") if inputs.encoder else METHODS[inputs.method]
        induced = method(prepared.task(inputs))
        try:
            make_folder(corpus.parent)
            prepared.save(corpus)
            reading = prepared.tokenizer, prepared.column, Seen.of(prepared.target)
            Model(induced.tagger, *reading, induced.findings).save(tagger)
        except InputError as error:
            warn(f"{error}; it will be prepared again next time")
        else:
            clear_cache(folder, sparing=(corpus, tagger))
        return cls(
            key, inputs, splits, files, prepared, Induced(induced.tagger, None, induced.findings)
        )

    @cached_property
    def learner(self) -> Learner:
        assert isinstance(self.induced.tagger, CrfTagger)
        return Learner(self.task, self.induced.tagger)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """Answers about tags teach it nothing: their words are of its own making."""
        return taught_splits(taught_tokenizer(self.prepared.tokenizer, self.given), self.splits)

    @cached_property
    def tags(self) -> TagSet:
        """Those that an answer may give."""
        tags = tuple({*self.task.tags, *self.given.tags})
        return tuple(sorted({*tags, *UPOS} if is_mostly_upos(tags) else tags))

    def usable(self, entries: Sequence[Entry]) -> list[Entry]:
        """Those about tags, unless they were given in another tag set than today's."""
        known = {*self.tags}
        return [each for each in entries if not each.parts and known.issuperset(each.tags)]

    def answers(self, entries: Sequence[Entry]) -> list[Answer]:
        return list(map(self.placer.placed, self.usable(entries)))

    def supervision(self, answers: Sequence[Answer]) -> Supervision:
        told = supervision_of(answers, self.given)
        if not told.dictionary.entries:
            return told
        return replace(told, dictionary=told.dictionary.in_any_case(self.texts.corpus))


@dataclass(frozen=True, eq=False)
class Fit:
    """A tagger that has learned `entries`. `key` names them and the inputs."""

    key: str
    base: Base
    entries: list[Entry]
    supervision: Supervision
    tagger: CrfTagger

    @classmethod
    def of(cls, key: str, base: Base, entries: list[Entry]) -> Self:
        supervision = base.supervision(base.answers(entries))
        return cls(key, base, entries, supervision, base.learner.refit(supervision))

    @cached_property
    def predicted(self) -> Tagging:
        return Tagging.predicted(self.base.texts, self.base.tags, self.tagger)

    def questions(self, count: int, entries: Sequence[Entry]) -> list[Question]:
        """`entries` may hold answers that this tagger has not learned yet."""
        base = self.base
        return choose_questions(base.learner, self.tagger, base.answers(entries), count, base.given)

    def model(self) -> Model:
        base, progress = self.base, measured(self.base.answers(self.entries))
        findings = reviewed(base.induced.findings) if self.supervision else base.induced.findings
        summary = progress and _summary(progress)
        own = {"state": self.key, "answers": len(self.entries), "summary": summary}
        findings = findings | {"workspace": own | {"measured": progress and asdict(progress)}}
        # Here the next step is always to answer, and a measurement outdates the estimate.
        outdated = ("Next:", "Estimated accuracy") if summary else "Next:"
        messages = [each for each in findings.get("messages", ()) if not each.startswith(outdated)]
        findings["messages"] = [*messages, summary] if summary else messages
        task = replace(base.task, supervision=self.supervision)
        induced = Induced(self.tagger, None, findings)
        model = base.prepared.model(task, induced, base.inputs, base.files.record())
        return replace(model, tokenizer=base.tokenizer)


def _summary(progress: Measurement) -> str:
    return (
        f"Measured accuracy: {progress.accuracy:.0f}% (95% interval {progress.low:.0f} to "
        f"{progress.high:.0f}), on {progress.count:,} words that were drawn at random."
    )


def clear_cache(folder: Path, sparing: Sequence[Path] = ()) -> None:
    for ending in ("prepared", "base"):
        for stale in set(folder.glob(f"{CACHE}/[!.]*.{ending}")) - set(sparing):
            stale.unlink(missing_ok=True)
