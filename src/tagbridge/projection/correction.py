"""Learn from a few tagged uses where a tagger errs, and correct its marginals.

A regression adds to the logarithms of the marginals. It has the CRF's features, and three more that
carry a correction to words which share none: the tags that the word was given, which is how a
convention is learned; its neighbours' tags; and its embedding.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tagbridge.projection.tagged_uses import TaggedUses
from tagbridge.runtime.arrays import Flags, Floats, normalized
from tagbridge.runtime.simd import padded
from tagbridge.settings.supervision import SupervisionSettings
from tagbridge.taggers import chain, logistic
from tagbridge.taggers.features import Features
from tagbridge.taggers.retraining import Featured

EPOCHS = 10


class Corrected(NamedTuple):
    """The `marginals` have had a `floor` added. The regression's `weights` have a padded row for
    each of the text's keys."""

    marginals: Floats
    floor: np.float32
    weights: Floats

    def without_floor(self) -> Floats:
        """A word that was not corrected has its old marginals again."""
        raised = self.marginals * (1 + self.marginals.shape[1] * self.floor)
        return normalized(np.maximum(raised - self.floor, 0))


@dataclass(frozen=True, eq=False)
class Correction:
    """Each word of `text` has the tagger's `marginals`, the tags that it is `allowed`, and its
    embedding among `vectors`."""

    text: Featured
    features: Features
    marginals: Floats
    allowed: Flags
    vectors: Floats
    settings: SupervisionSettings

    def learned(self, uses: TaggedUses, start: int, seed: int) -> Corrected:
        """The corpus of `uses` begins at the word `start` of the text."""
        positions, random = start + uses.positions, np.random.default_rng(seed)
        rows, tags = self.text.rows, self.marginals.shape[1]
        floor, values = np.float32(self.settings.floor / tags), self._dense_features()
        cases = logistic.Cases(
            np.log(self.marginals[positions] + floor),
            uses.allowed.astype(np.float32),
            uses.weights.astype(np.float32),
            rows[positions],
            (uses.trust * self._variances(uses.reach)).astype(np.float32),
            values[positions],
            (uses.trust * uses.reach).astype(np.float32),
        )
        sparse = np.zeros((len(self.text.keys), padded(tags)), np.float32)
        dense = np.zeros((values.shape[1], padded(tags)), np.float32)
        order = np.concatenate([random.permutation(len(positions)) for _ in range(EPOCHS)])
        logistic.fit(order, cases, sparse, dense)

        scores = values @ dense
        chain.add_rows(sparse, rows, scores)
        factors = np.exp(scores[:, :tags].clip(-40, 40)) * self.allowed
        return Corrected(normalized((self.marginals + floor) * factors), floor, sparse)

    def _dense_features(self) -> Floats:
        """Scaled so that their weights all have the variance one."""
        settings, (words, tags) = self.settings, self.marginals.shape
        values = np.zeros((words, 3 * tags + self.vectors.shape[1]), np.float32)
        own, before, after, vectors = np.split(values, [tags, 2 * tags, 3 * tags], axis=1)
        own[:] = self.marginals * settings.convention**0.5
        near = normalized((self.marginals + 1e-3) * self.allowed) * settings.neighbour_tags**0.5
        before[1:], after[:-1] = near[:-1], near[1:]
        before[self.text.offsets[:-1].clip(max=words - 1)] = after[self.text.offsets[1:] - 1] = 0
        vectors[:] = self.vectors * settings.embedding**0.5
        return values

    def _variances(self, reach: Floats) -> Floats:
        """For each use and template. A use of little reach teaches about its context alone."""
        settings, singles = self.settings, self.features.singles
        own = [
            0 if at else settings.spelling if column else settings.word for column, at in singles
        ]
        context = [settings.neighbour if at else 0 for _, at in singles]
        pairs = np.full(len(self.features.pairs), settings.pair)
        variances: Floats = np.outer(reach, np.append(own, 0 * pairs)) + np.append(context, pairs)
        return variances
