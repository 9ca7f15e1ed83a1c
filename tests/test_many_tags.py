"""Large tag sets: the pruned kernels against the exact ones, and projection through classes."""

import numpy as np
import pytest

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET
from tagbridge.projection import tag_classes
from tagbridge.runtime.simd import padded
from tagbridge.taggers import chain
from tagbridge.taggers.crf import CrfTagger, Training
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence

TAGS = 101
OFFSETS = np.array([0, 0, 1, 40, 200])


def random_chain():
    random = np.random.default_rng(0)
    scores, transitions = (np.zeros((n, padded(TAGS)), np.float32) for n in (OFFSETS[-1], TAGS))
    scores[:, :TAGS] = 4 * random.normal(size=(OFFSETS[-1], TAGS))
    transitions[:, :TAGS] = random.normal(size=(TAGS, TAGS))
    return scores, transitions


def test_viterbi_is_exact():
    scores, transitions = random_chain()
    path = chain.viterbi(scores.copy(), OFFSETS, transitions)[40:]
    scores, moves = scores[40:, :TAGS].astype(float), transitions[:, :TAGS]
    best = scores[0]
    for row in scores[1:]:
        best = (best[:, None] + moves).max(axis=0) + row
    found = scores[range(len(path)), path].sum() + moves[path[:-1], path[1:]].sum()
    assert found == pytest.approx(best.max(), abs=1e-3)


def test_pruned_marginals_are_close(monkeypatch):
    scores, transitions = random_chain()
    pruned = chain.marginals(scores, OFFSETS, transitions)
    monkeypatch.setattr(chain, "MOST_DENSE_TAGS", TAGS)
    np.testing.assert_allclose(pruned, chain.marginals(scores, OFFSETS, transitions), atol=0.01)
    assert (pruned == 0).mean() > 0.5


@pytest.mark.parametrize("are_marginals", [False, True])
def test_a_pruned_step_is_the_exact_one_where_few_tags_are_likely(monkeypatch, are_marginals):
    def stepped():
        random = np.random.default_rng(1)
        weights = np.zeros((9, padded(TAGS)), np.float32)
        weights[1:, 5:TAGS:19] = 15 + random.normal(size=(8, 6))
        evidence = np.zeros((8, TAGS), np.float32)
        evidence[:, [5, 100]] = 0.5
        rows, unused = np.arange(1, 9, dtype=np.int32)[:, None], np.zeros((8, 1), np.int32)
        examples = chain.Examples(
            *(np.array([0, 8]), unused, np.zeros(0, np.int64), np.zeros((1, 0), np.int32), rows),
            *(np.zeros(1, np.bool_), np.zeros(8, np.float32), evidence, np.ones(8, np.float32)),
            are_marginals,
        )
        squares = np.ones(9, np.float32), np.ones(TAGS, np.float32)
        model = chain.Parameters(weights, random_chain()[1] / 4, *squares)
        chain.train_epoch(np.arange(1), examples, model, 1.0, 0, np.uint64(1))
        return np.vstack(model[:2])

    pruned = stepped()
    monkeypatch.setattr(chain, "MOST_DENSE_TAGS", TAGS)
    np.testing.assert_allclose(pruned, stepped(), atol=0.01)


def test_a_crf_learns_many_tags_that_only_the_tag_before_tells():
    tags = tuple(f"T{k:03}" for k in range(TAGS))
    corpus = Corpus.from_sentences([[f"w{k}", *"xxxx"] for k in range(TAGS)] * 5)
    labels = np.tile((np.arange(TAGS)[:, None] + np.arange(5)).ravel() % TAGS, 5)
    tagger = CrfTagger.fit(Evidence.from_labels(corpus, tags, labels), 0, training=Training(12))
    assert (tagger.predict(corpus) == labels).mean() > 0.95


def test_projection_through_classes_finds_the_same_tags(monkeypatch, tmp_path):
    rows = map(str.split, SOURCE.with_name("english.tagged").read_text().splitlines())
    lines = [f"{row[0]}\t{row[1]}-{row[0][0].lower()}" if row else "" for row in rows]
    (tmp_path / "many.tagged").write_text("\n".join(lines))
    prepared = tagbridge.prepare(tmp_path / "many.tagged", SOURCE, TARGET)
    assert len(prepared.tags) > chain.MOST_DENSE_TAGS

    def tagged():
        return prepared.fit().tagger.predict(prepared.target.corpus)

    by_classes = tagged()
    monkeypatch.setattr(tag_classes, "MOST_DENSE_TAGS", 500)
    assert (by_classes == tagged()).mean() > 0.8
