"""Accuracy of methods, and of direct projection across the same links, on some suites.

Each task is read and aligned once, and each source tagger trained once.
"""

import argparse
import warnings
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

import tagbridge
from benchmarks import data
from tagbridge.aligners.links import Links
from tagbridge.aligners.symmetrize import grow_diag_final_and
from tagbridge.evaluation.scores import score
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.methods import das_petrov, mishra
from tagbridge.methods.contract import METHODS, Induced, Task
from tagbridge.methods.yarowsky_ngai import Projection, robust_tagger
from tagbridge.model import Model, Seen
from tagbridge.pipeline.inputs import Inputs
from tagbridge.pipeline.preparation import prepare
from tagbridge.pipeline.prepared import Prepared
from tagbridge.projection.affix_tables import AffixTables
from tagbridge.projection.direct import copy_tags
from tagbridge.projection.graph import context_features
from tagbridge.runtime.threads import use_threads
from tagbridge.taggers.affix_features import AffixFeatures
from tagbridge.taggers.crf import CrfTagger
from tagbridge.taggers.hmm import HmmTagger
from tagbridge.text.affixes import AFFIXES, affix
from tagbridge.text.evidence import Evidence
from tagbridge.text.segmented import Treebank


def _copied(task: Task, links: Links) -> Evidence:
    labels = copy_tags(links, task.sources[0].labels(task.tags))
    return Evidence.from_labels(links.bitext.target, task.tags, labels)


_across_model_3 = lru_cache(maxsize=1)(Projection.of)


def yarowsky_ngai(task: Task) -> Induced:
    return robust_tagger(task, _across_model_3(task))


def direct_model_3(task: Task) -> Induced:
    projection = _across_model_3(task)
    evidence = Evidence.from_labels(projection.text, task.tags, projection.tags.labels)
    return Induced(HmmTagger.fit(evidence, task.seed))


def direct_confident(task: Task) -> Induced:
    evidence = _copied(task, das_petrov.confident(task.sources[0].links))
    return Induced(HmmTagger.fit(evidence, task.seed))


def no_graph(task: Task) -> Induced:
    vertex_of, _ = context_features(task.untagged.folded)
    seeds = das_petrov.from_source_vertices(task, vertex_of)
    return das_petrov.through_dictionary(task, vertex_of, seeds)


def direct_affixes(task: Task) -> Induced:
    evidence = _copied(task, task.sources[0].links)
    return Induced(CrfTagger.fit(evidence, task.seed, features=AffixFeatures()))


class _Dropping(AffixTables):
    def rewritten(self, word: str) -> list[str]:
        translation, *values, length = super().rewritten(word)
        known = (affix(word, size) in self.affixes[name] for name, size in AFFIXES.items())
        return [translation, *(v * k for v, k in zip(values, known, strict=True)), length]


class _Untranslated(AffixTables):
    def rewritten(self, word: str) -> list[str]:
        return [word, *super().rewritten(word)[1:]]


def mishra_counting(task: Task) -> Induced:
    links = task.sources[0].links
    links = links.keep(grow_diag_final_and(links))
    ones = np.ones_like(links.forward)
    return mishra.through_tables(task, [AffixTables.of(replace(links, forward=ones, reverse=ones))])


def mishra_dropping(task: Task) -> Induced:
    return mishra.through_tables(task, [_Dropping.of(task.sources[0].links)])


def mishra_untranslated(task: Task) -> Induced:
    return mishra.through_tables(task, [_Untranslated.of(task.sources[0].links)])


RECIPES = {name: METHODS[name] for name in METHODS} | {
    "yarowsky-ngai": yarowsky_ngai,
    "direct-ibm3": direct_model_3,
    "direct-confident": direct_confident,
    "no-graph": no_graph,
    "direct-affixes": direct_affixes,
    "mishra-counting": mishra_counting,
    "mishra-dropping": mishra_dropping,
    "mishra-untranslated": mishra_untranslated,
}
CLASSIC = (
    *("yarowsky-ngai", "direct-ibm3", "das-petrov", "no-graph", "direct-confident"),
    *("agic", "mishra", "direct-affixes"),
)


@cache
def source_language(treebank: Path) -> tuple[Model, Treebank]:
    return tagbridge.train(treebank), read_treebank(TextFile(treebank))


def prepared_task(task: data.Task, voters: list[str], relays: list[str]) -> Prepared:
    """A voter or relay is a language with a Bible; the target itself is never one."""
    voters, relays = ([code for code in each if code != task.target] for each in (voters, relays))
    files = task.inputs()
    treebanks = [
        task.treebank,
        *(data.DATA / f"treebanks/{code}.train.conllu.gz" for code in voters),
    ]
    models, sentences = zip(*map(source_language, treebanks), strict=True)
    files["source"] += map(_bible, voters)
    inputs = Inputs(**files | {"treebank": models}, relay=list(map(_bible, relays)), method="agic")
    prepared = prepare(inputs)
    for place, treebank in enumerate(sentences):
        prepared.sources[place] = replace(prepared.sources[place], treebank=treebank)
    return prepared


def _bible(code: str) -> Path:
    return data.DATA / f"bible/{code}.tsv.gz"


def run(name: str, prepared: Prepared, gold: Treebank, spec: data.Task) -> float:
    task = replace(prepared.task(), combiner=spec.combiner if name == "default" else None)
    tagger = RECIPES[name](task).tagger
    model = Model(tagger, prepared.tokenizer, prepared.column, Seen.of(prepared.target), {})
    return score(model, gold).accuracy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+")
    parser.add_argument("--methods", nargs="+", choices=RECIPES, default=CLASSIC)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--only", nargs="+", metavar="LANGUAGE", help="just these targets")
    parser.add_argument("--voters", nargs="+", default=[], help="for bible: more source languages")
    parser.add_argument("--relays", nargs="+", default=[], help="for bible: second-round languages")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    if (arguments.voters or arguments.relays) and arguments.suites != ["bible"]:
        parser.error("--voters and --relays go only with the suite bible")
    warnings.simplefilter("ignore", tagbridge.InputWarning)
    print(f"{'suite':10}{'task':9}", *(f"{name:>16}" for name in arguments.methods))
    with use_threads(arguments.threads):
        for name in arguments.suites:
            rows = []
            for task in data.suite(name):
                path = getattr(task, arguments.split)
                if path and task.target in (arguments.only or [task.target]):
                    prepared = prepared_task(task, arguments.voters, arguments.relays)
                    gold = read_treebank(TextFile(path))
                    rows.append([run(method, prepared, gold, task) for method in arguments.methods])
                    _print_row(name, f"{task.source}-{task.target}", rows[-1])
            if len(rows) > 1:
                _print_row(name, "mean", np.mean(rows, axis=0).tolist())


def _print_row(name: str, task: str, accuracies: list[float]) -> None:
    figures = (f"{accuracy:16.2f}" for accuracy in accuracies)
    print(f"{name:10}{task:9}", *figures, flush=True)


if __name__ == "__main__":
    main()
