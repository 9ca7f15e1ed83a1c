"""Texts that are paired only as wholes: folders, documents and long lines."""

import itertools
import random
import textwrap

import numpy as np
import pytest

import tagbridge
from tagbridge import Lines
from tagbridge.aligners.bead_kernels import (
    DEGREES_OF_FREEDOM,
    SHAPES,
    WIDEST,
    Band,
    Spans,
    Translations,
    best_beads,
    word_evidence,
)
from tagbridge.aligners.sentences import Text, align_sentences
from tagbridge.aligners.stem_lexicon import longest_rise
from tagbridge.api.demo import TREEBANK
from tagbridge.errors import InputError, InputWarning
from tagbridge.formats.parallel import NO_FILE
from tagbridge.pipeline.pairing import OUT_OF_STEP, REALIGNED
from tagbridge.pipeline.passages import NO_PARTNER
from tagbridge.text.corpus import Corpus
from tests.test_checking import invented

pytestmark = pytest.mark.filterwarnings("ignore::tagbridge.errors.InputWarning")

ENGLISH, FOREIGN = ([f"{line.capitalize()}!" for line in side] for side in invented(400))
RIGHT = set(zip(ENGLISH, FOREIGN, strict=True))


def joined(lines, count):
    return [" ".join(filter(None, lines[k : k + count])) for k in range(0, len(lines), count)]


def without(lines, dropped):
    return [line for k, line in enumerate(lines) if k not in dropped]


def pairs_of(source):
    sides = source.bitext.source, source.bitext.target
    written = ([" ".join(words).replace(" !", "!") for words in s.sentences()] for s in sides)
    return set(zip(*written, strict=True))


def learned(source, target, **options):
    """The pairs that a method is given, and the findings by side and kind."""
    given = (Lines(side) if isinstance(side, list) else side for side in (source, target))
    prepared = tagbridge.prepare(TREEBANK, *given, **options)
    findings = prepared.files["corpora"][0]["findings"]
    return pairs_of(prepared.sources[0]), {(f["side"], f["what"]): f for f in findings}


def test_files_of_unequal_length_are_aligned_with_a_warning():
    with pytest.warns(InputWarning, match="has 397 lines, but <Lines> has 400"):
        pairs, findings = learned(ENGLISH, without(FOREIGN, {0, 70, 399}))
    assert pairs == set(without(list(zip(ENGLISH, FOREIGN, strict=True)), {0, 70, 399}))
    assert findings["source", NO_PARTNER]["places"] == ["1", "71", "400"]


def test_they_stop_if_they_are_no_translations():
    shuffled = random.Random(0).sample(FOREIGN, 390)
    with pytest.raises(InputError, match=r"has 390 lines, but .* 400, .* do not correspond"):
        learned(ENGLISH, shuffled)


def test_align_and_own_links_go_by_the_users_lines(write):
    sides = Lines(ENGLISH), Lines(FOREIGN[1:])
    with pytest.raises(InputError, match="line of the same number"):
        tagbridge.align(*sides)
    links = write("links", "0-0\n" * 20)
    with pytest.raises(InputError, match="line of the same number"):
        tagbridge.prepare(TREEBANK, *sides, links=links)
    long = joined(ENGLISH, 20), joined(FOREIGN, 20)
    assert learned(*long, links=links)[0] == set(zip(*long, strict=True))


@pytest.mark.parametrize("count", [8, 20, 400])
def test_long_lines_are_split(count):
    holed = [line * (k % 10 != 3) for k, line in enumerate(FOREIGN)]
    pairs, findings = learned(joined(ENGLISH, count), joined(holed, count))
    assert pairs == RIGHT & set(zip(ENGLISH, holed, strict=True))
    assert findings["source", NO_PARTNER]["count"] == 40


def test_one_huge_line_among_short_ones_is_not_lost():
    source, target = ([*side[:300], " ".join(side[300:])] for side in (ENGLISH, FOREIGN))
    assert learned(source, target) == (RIGHT, {})


def test_equally_many_paragraphs_need_not_correspond():
    target = joined(FOREIGN[:160], 8) + joined(FOREIGN[160:], 12)
    assert len(target) == 40
    assert learned(joined(ENGLISH, 10), target) == (RIGHT, {})


def test_equally_many_lines_may_slip_all_along():
    ours, theirs = set(range(3, 400, 16)), set(range(11, 400, 16))
    pairs, _ = learned(without(ENGLISH, ours), without(FOREIGN, theirs))
    assert pairs == set(without(list(zip(ENGLISH, FOREIGN, strict=True)), ours | theirs))


def test_lines_whose_sentences_are_unmarked_stay_pairs():
    target = [line.replace("!", "").lower() for line in joined(FOREIGN, 8)]
    assert len(learned(joined(ENGLISH, 8), target)[0]) == 50


def test_folders_are_paired_by_name(tmp_path):
    for folder, lines, ending in (("eng", ENGLISH, "txt"), ("xyz", FOREIGN, "md")):
        (tmp_path / folder).mkdir()
        for k in range(8):
            name = f"only-{folder}" if k == 7 else f"story{k}"
            story = lines[350:] if (folder, k) == ("xyz", 2) else lines[50 * k : 50 * k + 50]
            text = "\n\n".join(joined(story, len(ending)))
            (tmp_path / folder / f"{name}.{ending}").write_text(text, "utf-8")
    pairs, findings = learned(tmp_path / "eng", tmp_path / "xyz")
    assert pairs == set(without(list(zip(ENGLISH[:350], FOREIGN, strict=False)), range(100, 150)))
    assert findings["source", NO_FILE]["places"] == ["only-eng.txt"]
    assert findings["target", NO_FILE]["places"] == ["only-xyz.md"]
    assert findings["target", NO_PARTNER]["places"][0] == "story2.md:1"


def test_folders_with_no_name_in_common_stop(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.txt").write_text("Words.")
    with pytest.raises(InputError, match=r"same name in both folders: it has b\.txt, .* a\.txt"):
        learned(tmp_path / "a", tmp_path / "b")


def test_sources_share_a_target_that_only_one_of_them_divides():
    target = Lines(joined(FOREIGN, 2))
    sources = [Lines(joined(ENGLISH, 2)), Lines(ENGLISH)]
    prepared = tagbridge.prepare([TREEBANK, tagbridge.train(TREEBANK)], sources, target)
    assert len(prepared.target.corpus) == 400
    by_line, by_sentence = map(pairs_of, prepared.sources)
    assert by_line == set(zip(joined(ENGLISH, 2), joined(FOREIGN, 2), strict=True))
    assert by_sentence == RIGHT


def test_a_files_own_words_and_sentences_are_kept():
    own = [line.split() for line in joined(FOREIGN, 2)]
    prepared = tagbridge.prepare(TREEBANK, Lines(ENGLISH), Lines(own))
    assert prepared.sources[0].bitext.target.sentences() == own
    assert len(prepared.sources[0].bitext) == 200


def test_glossary_rows_stay_with_their_glosses():
    chance = random.Random(0)
    glosses = [" ".join(line.split()[::-1]) for line in chance.sample(ENGLISH, 120)]
    headwords = ["".join(chance.choices("мнопр", k=chance.randint(4, 12))) for _ in glosses]
    headwords[::7] = [f"{word} ( 2 )" for word in headwords[::7]]
    source, target = ENGLISH[:200] + glosses + ENGLISH[200:], FOREIGN[:200] + headwords
    pairs, findings = learned(source, target + FOREIGN[200:])
    assert (len(pairs), findings) == (520, {})
    pairs, findings = learned(source, [*target, *FOREIGN[200:300], *FOREIGN[301:], "х"])
    assert findings["target", REALIGNED]["places"][0].startswith("421 to 519")
    assert findings["source", OUT_OF_STEP]["count"] == 1


def test_real_stories(data):
    stories = data / "field/stories"
    source = tagbridge.prepare(TREEBANK, stories / "eng", stories / "swh").sources[0]
    assert len(source.bitext) > 3300
    assert ("My name is Kobole .", "Jina langu ni Kobole .") in pairs_of(source)
    assert not any("License" in line or "Adun" in line for line in source.sentences)


@pytest.mark.parametrize("seed", range(20))
def test_beads_keep_their_order_and_their_passages(seed):
    chance = np.random.default_rng(seed)
    texts, spans = [], []
    for lines in (ENGLISH, FOREIGN):
        edges = np.cumsum([0, *chance.choice([0, 1, 2, 9, 60], 5)])
        corpus = Corpus.from_lines([line * (chance.random() > 0.1) for line in lines])
        texts.append(Text(corpus, chance.random(len(lines)) > 0.5))
        spans.append(np.column_stack([edges[:-1], edges[1:]]))
    beads = align_sentences(*texts, *spans)
    passages = []
    for found, own in zip(beads[:2], spans, strict=True):
        assert (np.diff(found.ravel()) >= 0).all()
        passages += list(np.searchsorted(own[:, 1], found - (0, 1), "right").T)
    assert all((each == passages[0]).all() for each in passages)


def full_band(rows, columns):
    return Band.of(np.zeros(rows + 1, np.int64), np.full(rows + 1, columns))


@pytest.mark.parametrize("seed", range(5))
def test_the_best_beads_equal_brute_force(seed):
    chance, band = np.random.default_rng(seed), full_band(4, 5)
    source, target = (
        Spans(
            *chance.normal(size=(2, len(each.first), WIDEST)),
            chance.integers(2, size=len(each.first)),
            each,
            chance.normal(size=(each.size, WIDEST)).astype(np.float32),
        )
        for each in (band, band.transposed())
    )
    priors, line_ends = chance.normal(size=len(SHAPES)), chance.normal(size=(2, 2))

    def paths(i, j):
        yield from [[(0, 0)]] * (i == j == 0)
        for a, b in SHAPES.tolist():
            if a <= i and b <= j:
                yield from ([*path, (i, j)] for path in paths(i - a, j - b))

    def score(start, end):
        (i, j), (a, b) = end, np.subtract(end, start).tolist()
        total = priors[SHAPES.tolist().index([a, b])]
        if a and b:
            total += source.words.reshape(5, 6, -1)[i, j - b + 1 : j + 1, a - 1].sum()
            total += target.words.reshape(6, 5, -1)[j, i - a + 1 : i + 1, b - 1].sum()
            total += source.scores[i, a - 1] + target.scores[j, b - 1]
            total += line_ends[source.ends_line[i], target.ends_line[j]]
            misfit = (source.sizes[i, a - 1] - target.sizes[j, b - 1]) / 2
            total -= (DEGREES_OF_FREEDOM + 1) / 2 * np.log1p(misfit**2 / DEGREES_OF_FREEDOM)
        return total

    def total(path):
        return sum(itertools.starmap(score, itertools.pairwise(path)))

    _, ends, _ = best_beads(source, target, priors, line_ends, 2.0)
    assert total([(0, 0), *ends.tolist()]) == pytest.approx(max(map(total, paths(4, 5))), abs=1e-4)


def test_word_evidence_equals_model_1():
    chance, band = np.random.default_rng(0), full_band(6, 3)
    given, other = (chance.integers(5, size=size, dtype=np.int32) for size in (18, 150))
    odds, unexplained = chance.random((5, 5)) * 9, chance.random(5)
    known = Translations(np.arange(0, 26, 5), np.tile(np.arange(5), 5), odds.ravel(), unexplained)
    found = np.zeros((band.size, WIDEST), np.float32)
    word_evidence(given, np.arange(0, 19, 3), other, np.arange(0, 151, 50), known, band, found)
    for i, j, n in itertools.product(range(1, 7), range(1, 4), range(WIDEST)):
        ratios = unexplained + odds[given[3 * max(i - n - 1, 0) : 3 * i]].mean(axis=0)
        expected = np.log(ratios[other[50 * j - 50 : 50 * j]]).sum()
        assert found[4 * i + j, n] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_the_longest_rise_equals_brute_force(seed):
    values = random.Random(seed).choices(range(6), k=9)
    found = [values[place] for place in longest_rise(values)]
    rises = (c for n in range(7) for c in itertools.combinations(values, n) if [*c] == sorted({*c}))
    assert found == sorted(set(found))
    assert len(found) == max(map(len, rises))


def test_wrapped_texts_are_read_as_paragraphs():
    source, target = (
        [line for text in joined(side, 5) for line in [*textwrap.wrap(text, width), ""]]
        for side, width in ((ENGLISH, 70), (FOREIGN, 60))
    )
    assert learned(source, target) == (RIGHT, {})


def test_paragraphs_without_stops_go_with_whole_paragraphs():
    target = [line.replace("!", "").lower() for line in joined(FOREIGN, 6)]
    pairs, findings = learned(joined(ENGLISH, 6), target[1:])
    assert pairs == set(zip(joined(ENGLISH, 6)[1:], target[1:], strict=True))
    assert findings["source", NO_PARTNER]["places"] == ["1"]
