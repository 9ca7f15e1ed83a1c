"""The check of a corpus: what it realigns, leaves out and stops."""

import itertools
import json
import random

import numpy as np
import pytest

import tagbridge
from tagbridge.aligners.hmm import HmmAligner
from tagbridge.aligners.in_step import LOST, MOST_EVIDENCE, _best_path, length_evidence
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.errors import InputError
from tagbridge.formats.textfile import TextFile
from tagbridge.pipeline.inputs import Inputs
from tagbridge.pipeline.pairing import COPIED, OUT_OF_STEP, REALIGNED, REPEATED
from tagbridge.pipeline.preparation import prepare

pytestmark = pytest.mark.filterwarnings("ignore::tagbridge.errors.InputWarning")


def invented(size=600):
    """English words of the sample, and a word-for-word translation in invented words."""
    chance = random.Random(0)
    running = list(filter(str.isalpha, SOURCE.read_text("utf-8").lower().split()))
    running += ["".join(chance.choices("abcdefghik", k=6)) for _ in range(400)]
    foreign = {word: "".join(chance.choices("бвгдежзикл", k=len(word) + 1)) for word in running}
    lines = [chance.choices(running, k=chance.randint(5, 25)) for _ in range(size)]
    return [" ".join(line) for line in lines], [" ".join(map(foreign.get, line)) for line in lines]


ENGLISH, FOREIGN = invented()
RIGHT = set(zip(ENGLISH, FOREIGN, strict=True))


@pytest.fixture
def files(write):
    return lambda target, source=ENGLISH: (
        write("s.txt", "\n".join(source)),
        write("t.txt", "\n".join(target)),
    )


def learned(paths, **options):
    """The pairs that a method is given, and the findings by kind."""
    prepared = prepare(Inputs(TREEBANK, *paths, **options))
    (source,), (account,) = prepared.sources, json.loads(json.dumps(prepared.files))["corpora"]
    bitext, links = source.bitext, source.links
    assert (
        prepared.target.corpus.ids[source.target_positions].tolist() == bitext.target.ids.tolist()
    )
    assert (
        bitext.source.sentence_of[links.source] == bitext.target.sentence_of[links.target]
    ).all()
    assert account["pairs_used"] == len(bitext)
    sides = (map(" ".join, side.sentences()) for side in (bitext.source, bitext.target))
    return set(zip(*sides, strict=True)), {each["what"]: each for each in account["findings"]}


def test_a_clean_corpus_is_whole_and_aligned_once(files, monkeypatch):
    fits, fit = [], HmmAligner.fit
    monkeypatch.setattr(HmmAligner, "fit", lambda bitext: fits.append(1) or fit(bitext))
    assert learned(files(FOREIGN)) == (RIGHT, {})
    assert len(fits) == 1


@pytest.mark.parametrize(
    ("target", "place"),
    [
        ([*FOREIGN[:200], *FOREIGN[201:], "х"], "201 to 599 with the source's 202 to 600"),
        (["х", *FOREIGN[:-1]], "2 to 600 with the source's 1 to 599"),
        ([*FOREIGN[:99], *["х"] * 30, *FOREIGN[99:400], *FOREIGN[430:]], "130 to 430 with"),
    ],
    ids=["lost", "added first", "block"],
)
def test_a_slip_is_named_and_mended(files, target, place):
    pairs, findings = learned(files(target))
    assert pairs <= RIGHT
    assert len(pairs) >= len(set(target) - {"х"}) - 2
    assert findings[REALIGNED]["places"][0].startswith(place)


@pytest.mark.parametrize("end", [225, 400])
def test_a_scrambled_stretch_is_left_out(files, end):
    target = [*FOREIGN[:200], *reversed(FOREIGN[200:end]), *FOREIGN[end:]]
    pairs, findings = learned(files(target))
    assert pairs <= RIGHT
    assert findings[OUT_OF_STEP]["places"] == [f"201 to {end}"]


@pytest.mark.parametrize("aligner", ["hmm", "fast-align"])
def test_align_gives_no_links_to_pairs_out_of_step(cli, files, aligner):
    source, target = files([*FOREIGN[:200], *FOREIGN[201:], FOREIGN[0]])
    _, out, err = cli("align", "--source", source, "--target", target, "--aligner", aligner)
    assert [bool(line) for line in out.splitlines()] == [True] * 200 + [False] * 400
    assert "out of step: 400 (lines 201 to 600)" in err


def test_shuffled_text_stops_unless_unchecked(files):
    paths = files(random.Random(1).sample(FOREIGN, len(FOREIGN)))
    with pytest.raises(InputError, match="the lines do not correspond"):
        learned(paths)
    assert len(learned(paths, unchecked=True)[0]) == len(FOREIGN)


def test_copies_and_repeats_are_not_learned_from(files):
    extra = ENGLISH[:50] + ENGLISH[:1] * 99
    pairs, findings = learned(files(FOREIGN + ENGLISH[:50] + FOREIGN[:1] * 99, ENGLISH + extra))
    assert pairs == RIGHT
    assert (findings[COPIED]["count"], findings[REPEATED]["count"]) == (50, 99)


def test_a_word_list_is_not_judged_by_its_links(files):
    words = sorted({pair for a, b in RIGHT for pair in zip(a.split(), b.split(), strict=True)})
    source, target = zip(*words, strict=True)
    assert len(tagbridge.align(*files(target, source)).links()[-1]) == 1


def test_the_source_must_be_in_the_treebanks_language(files):
    for treebank in (TREEBANK, tagbridge.train(TREEBANK)):
        with pytest.raises(InputError, match="sides look swapped"):
            tagbridge.induce(treebank, TARGET, SOURCE)
        with pytest.raises(InputError, match=r"s\.txt: the source text is not in the language"):
            tagbridge.induce(treebank, *files(FOREIGN[::-1], FOREIGN))


def test_real_news_with_a_line_lost(data, files):
    english, hausa = (TextFile(data / f"parallel/ntrex/{n}.txt.gz").lines for n in ("eng", "hau"))
    _, findings = learned(files([*hausa[:200], *hausa[201:], "Karshe."], english))
    assert findings[REALIGNED]["count"] > 1780
    assert abs(int(findings[REALIGNED]["places"][0].split()[0]) - 201) <= 2


@pytest.mark.parametrize("seed", range(10))
def test_the_best_path_equals_brute_force(seed):
    source, target, evidence = np.random.default_rng(seed).normal(size=(3, 5))

    def score(path):
        total = -0.5 * sum(a != b for a, b in itertools.pairwise((0, *path)))
        for k, offset in enumerate(path):
            if offset != LOST:
                inside = 0 <= k + offset < 5
                total += (
                    length_evidence(source[k], target[k + offset]) if inside else -MOST_EVIDENCE
                )
                total += evidence[k] * (offset == 0)
        return total

    best = max(map(score, itertools.product([-1, 0, 1, LOST], repeat=5)))
    assert score(_best_path(source, target, evidence, 1, 1.0, 0.5)) == pytest.approx(best)
