"""What a simulated speaker's help is worth. Each task is induced once, and then only refitted.

few    the change in accuracy from 1 to 20 tagged sentences, in five draws each
given  50 tagged sentences, 100 answered words, and a dictionary that also lists rare tags
hour   the workspace's questions: accuracy by the minute, and how often the measured interval holds
others the same time spent with one answer in ten wrong, on random sentences, or with no projection
refit  the CPU time of a refit after an hour's answers, beside that of `tagbridge induce`
"""

import argparse
import resource
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import mean

import numpy as np

import tagbridge
from benchmarks import data
from benchmarks.processes import TAGBRIDGE, measure
from benchmarks.speaker import SECONDS_IN_CONTEXT, Speaker
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.methods import default
from tagbridge.methods.contract import Induced
from tagbridge.pipeline.glossing import glossary_of
from tagbridge.pipeline.inputs import Fitting
from tagbridge.runtime.threads import use_threads
from tagbridge.taggers.adjusting import constrained
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.evidence import Evidence
from tagbridge.text.segmented import Treebank
from tagbridge.text.supervision import Supervision
from tagbridge.text.word_types import PUNCTUATION, kinds
from tagbridge.workspace.learning import Answer, Learner, supervision_of
from tagbridge.workspace.progress import measured
from tagbridge.workspace.questions import choose_questions

MINUTES = (5, 10, 15, 30, 60, 120)
DRAWS = 5
Figures = dict[str, float]


class Run:
    """One task. With `own_text`, the words of its `gold` file are given as `--text`."""

    def __init__(self, spec: data.Task, split: str, own_text: bool) -> None:
        self.spec, self.speaker = spec, Speaker(spec.gold)
        self.truth = read_treebank(TextFile(getattr(spec, split)))
        text = tagbridge.Lines(self.speaker.treebank.corpus.sentences())
        self.prepared = tagbridge.prepare(**spec.inputs() | ({"text": text} if own_text else {}))
        self.task = self.prepared.task(Fitting(combiner=spec.combiner))
        self.induced = default.induce(self.task)
        self.learner = Learner(self.task, self.induced.tagger)

    def accuracy(self, tagger: CrfTagger) -> float:
        return 100 * _right(tagger, self.truth).mean()

    def helped(self, **supervision: object) -> float:
        return self.accuracy(self.learner.refit(Supervision(**supervision)))

    def session(self, speaker: Speaker, minutes: tuple[int, ...]) -> Iterator[tuple]:
        """The answers and the tagger after so many minutes. Rounds grow from 25 questions."""
        answers, tagger, spent = [], self.learner.base, 0.0
        for minute in minutes:
            while spent < 60 * minute:
                count = max(25, len(answers) // 4)
                for question in choose_questions(self.learner, tagger, answers, count):
                    tags, seconds = speaker.reply(question)
                    if (spent := spent + seconds) > 60 * minute:
                        spent = 60 * minute
                        break
                    answers.append(question.answered(tags))
                tagger = self.learner.refit(supervision_of(answers))
            yield list(answers), tagger

    @cached_property
    def curve(self) -> dict[int, tuple[list[Answer], CrfTagger]]:
        return dict(zip(MINUTES, self.session(self.speaker, MINUTES), strict=True))


def few(run: Run) -> Figures:
    before, found = run.accuracy(run.learner.base), {}
    for count in (1, 3, 5, 10, 20):
        draws = (run.speaker.sentences(count, seed=100 * count + draw) for draw in range(DRAWS))
        gains = [run.helped(sentences=(each,)) - before for each in draws]
        found |= {f"{count}: mean": mean(gains), f"{count}: worst": min(gains)}
    return found


def given(run: Run) -> Figures:
    asked = [entry.word for entry in glossary_of(run.task, run.induced).to_review(100)]
    every_tag = {word: frozenset(uses) for word, uses in run.speaker.uses.items() if uses}
    listed = {word: every_tag[word] for word in asked if word in every_tag}
    return {
        "no help": run.accuracy(run.learner.base),
        "50 sentences": run.helped(sentences=(run.speaker.sentences(50),)),
        "100 words": run.helped(dictionary=run.speaker.answers(asked)),
        "100 words with rare tags": run.helped(dictionary=Dictionary(listed)),
        "all words with rare tags": run.helped(dictionary=Dictionary(every_tag)),
        "all sentences": run.helped(sentences=(run.speaker.treebank,)),
    }


def hour(run: Run) -> Figures:
    """The interval is about the words of the speaker's own text that were not asked about."""
    own = run.speaker.treebank
    is_word = (kinds(own.corpus.vocabulary) != PUNCTUATION)[own.corpus.ids]
    found, held = {"0 min": run.accuracy(run.learner.base)}, []
    for minute, (answers, tagger) in run.curve.items():
        found[f"{minute} min"] = run.accuracy(tagger)
        progress = measured(answers)
        asked = [
            run.speaker.starts[a.words] + a.index for a in answers if a.words in run.speaker.starts
        ]
        unasked = is_word & ~np.isin(np.arange(len(is_word)), asked)
        held.append(progress.low <= 100 * _right(tagger, own)[unasked].mean() <= progress.high)
    at_hour = measured(run.curve[60][0])
    return found | {
        "interval holds": 100 * mean(map(float, held)),
        "width at 60": at_hour.high - at_hour.low,
    }


def others(run: Run) -> Figures:
    ((_, tagger),) = run.session(Speaker(run.spec.gold, wrong=0.1), (60,))
    found = {"one in ten wrong: 60": run.accuracy(tagger)}
    ends = run.speaker.sentences(len(run.speaker.treebank.corpus)).corpus.offsets
    for minute in MINUTES:
        count = int(np.abs(ends * SECONDS_IN_CONTEXT - 60 * minute).argmin())
        found[f"sentences: {minute}"] = run.helped(sentences=(run.speaker.sentences(count),))
    for minute, (answers, _) in run.curve.items():
        found[f"no projection: {minute}"] = run.accuracy(_alone(run, supervision_of(answers)))
    return found


def refit(run: Run) -> Figures:
    """`model` adds the glossary, which a workspace makes only when it is asked for its model."""
    ((answers, _),) = run.session(run.speaker, (60,))
    start = time.process_time()
    supervision = supervision_of(answers)
    tagger = run.learner.refit(supervision)
    middle = time.process_time()
    task = replace(run.task, supervision=supervision)
    run.prepared.model(task, Induced(tagger), Fitting(), {})
    end, before = time.process_time(), _children_seconds()
    with tempfile.TemporaryDirectory() as folder:
        options = data.as_options(run.spec.inputs())
        measure(*TAGBRIDGE, "induce", *options, "--threads", "1", "-o", Path(folder) / "model")
    whole = _children_seconds() - before
    shares = {"refit %": 100 * (middle - start) / whole, "model %": 100 * (end - start) / whole}
    return {"induce s": whole, "refit s": middle - start} | shares


def _alone(run: Run, supervision: Supervision) -> CrfTagger:
    """A CRF that learns the tagged words, and every use of the answered ones, from nothing."""
    text, tags = run.task.text, supervision.tags
    allowed = supervision.dictionary.allowed(tags, text.folded.vocabulary)[text.folded.ids]
    is_known = allowed.any(axis=1)
    weights = (allowed | ~is_known[:, None]).astype(np.float32)
    parts = [Evidence(text, tags, weights, np.float32(0.1) * is_known), *[supervision.gold] * 5]
    evidence, features = Evidence.join(parts), run.learner.base.features
    tagger = CrfTagger.fit(evidence, 0, features, Training(epochs=3))
    return constrained(tagger, supervision.dictionary)


def _right(tagger: CrfTagger, truth: Treebank) -> np.ndarray:
    return np.array(tagger.tags)[tagger.predict(truth.corpus)] == np.array(truth.tags)[truth.labels]


def _children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


STUDIES = {study.__name__: study for study in (few, given, hour, others, refit)}


def main() -> None:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("suite")
    parser.add_argument("studies", nargs="+", choices=STUDIES)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--only", nargs="+", metavar="LANGUAGE", help="just these targets")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", tagbridge.InputWarning)
    columns = defaultdict(lambda: defaultdict(list))
    for spec in data.suite(arguments.suite):
        if not spec.gold or spec.target not in (arguments.only or [spec.target]):
            continue
        runs = {}
        for name in arguments.studies:
            own_text = name not in ("few", "given")
            with use_threads(1):
                if own_text not in runs:
                    runs[own_text] = Run(spec, arguments.split, own_text)
                found = STUDIES[name](runs[own_text])
            _show(f"{name} {spec.target}", found)
            for label, figure in found.items():
                columns[name][label].append(figure)
    for name, table in columns.items():
        summary = {k: (min if "worst" in k else mean)(figures) for k, figures in table.items()}
        _show(f"{name} all", summary)


def _show(label: str, figures: Figures) -> None:
    cells = (f"{name} {figure:.2f}" for name, figure in figures.items())
    print(label, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
