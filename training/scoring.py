"""Score a network on tasks that it has not seen, and learn the estimate from those scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch

from tagbridge.projection.combiner.network import Network
from tagbridge.projection.combiner.offsets import trust_in
from tagbridge.projection.measures import Measures
from tagbridge.runtime.simd import padded
from tagbridge.settings.projection import CombinerSettings
from tagbridge.taggers import chain
from training.fitting import TAGS, Examples, corrected

INVERSE_TEMPERATURES = np.geomspace(0.4, 1.6, 13, dtype=np.float32)
RIDGE = 0.03


class Outcome(NamedTuple):
    """`confidence` is on the translations, and `on_text` on the gold text."""

    measures: np.ndarray
    confidence: float
    on_text: float
    coverage: float
    accuracy: float
    log_inverse_temperature: float


def chain_of(network: Network, task: Mapping[str, np.ndarray], split: str, trust: float):
    """The scores, offsets and transitions of the corrected CRF on one split."""
    arrays = {
        name: torch.from_numpy(array)
        for name, array in network.arrays.items()
        if name != "vocabulary"
    }
    scaled = {
        name: trust * arrays[name] for name in arrays if "output" in name or name == "transitions"
    }
    tensors, data, words = (
        Network(arrays | scaled),
        Examples([task]),
        np.arange(*task[f"split.{split}"]),
    )
    language = tensors.standardized("language", torch.from_numpy(data.language))
    found = corrected(tensors, data, network.source_words(data.translations), words[None], language)
    scores, moves = (
        np.pad(each[0].numpy(), ((0, 0), (0, padded(TAGS) - TAGS))) for each in found[:2]
    )
    return scores, np.append(np.flatnonzero(data.starts[words]), len(words)), moves


def confidence_of(scores, offsets, moves, factor=1) -> float:
    return float(
        chain.marginals(scores * factor, offsets, moves * factor)[:, :TAGS].max(axis=1).mean()
    )


def outcome(network: Network, task: Mapping[str, np.ndarray], split: str = "gold") -> Outcome:
    trust = trust_in(network, task["language"], CombinerSettings())
    scores, offsets, moves = gold = chain_of(network, task, split, trust)
    words = slice(*task[f"split.{split}"])
    accuracy = (chain.viterbi(scores.copy(), offsets, moves) == task["labels"][words]).mean()
    confidences = [confidence_of(*gold, factor) for factor in INVERSE_TEMPERATURES]
    return Outcome(
        task["language"][: len(Measures._fields)],
        confidence_of(*chain_of(network, task, "corpus", trust)),
        confidence_of(*gold),
        float((task["type_of"][words] > 0).mean()),
        100 * accuracy,
        np.interp(accuracy, confidences, np.log(INVERSE_TEMPERATURES)),
    )


def regressions(outcomes: Sequence[Outcome], languages: Sequence[str]) -> dict[str, np.ndarray]:
    """The arrays of `Network.regression`."""
    measures, confidence, on_text, coverage, accuracy, temperature = map(
        np.array, zip(*outcomes, strict=True)
    )
    weights = np.array(list(map(Counter(languages).get, languages))) ** -0.5
    general, of_text = (
        np.column_stack([measures, confidence]),
        np.column_stack([measures, on_text, coverage]),
    )
    return {
        **_ridge("accuracy", general, accuracy, weights),
        **_ridge("accuracy_on_text", of_text, accuracy, weights),
        **_ridge("log_inverse_temperature", general, temperature, weights),
    }


def _ridge(name: str, inputs: np.ndarray, wanted: np.ndarray, weights: np.ndarray):
    """Reweighted towards least absolute error, since a few treebanks are outliers."""
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
    rows = np.column_stack([(inputs - mean) / spread, np.ones(len(inputs))])
    penalty, robust = RIDGE * np.diag([1.0] * len(mean) + [0]), weights
    for _ in range(10):
        shares = robust / robust.sum()
        slopes = np.linalg.solve(rows.T * shares @ rows + penalty, rows.T * shares @ wanted)
        misses = np.abs(rows @ slopes - wanted)
        robust = weights / np.maximum(misses, np.median(misses))
    table = np.stack([inputs.min(axis=0), inputs.max(axis=0), slopes[:-1] / spread])
    bias = slopes[-1:] - table[2] @ mean
    return {f"{name}.inputs": table.astype(np.float32), f"{name}.bias": bias.astype(np.float32)}
