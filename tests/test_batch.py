"""A folder of translations in, a folder of taggers out."""

import json
import shutil

import pytest

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.taggers.crf import CrfTagger


@pytest.fixture
def targets(tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    shutil.copy(TARGET, folder / "spa.txt")
    (folder / "upper.txt").write_text(TARGET.read_text("utf-8").upper(), "utf-8")
    (folder / "short.txt").write_text("Una línea.\n", "utf-8")
    (folder / ".DS_Store").write_bytes(b"\0")
    return folder


def statuses(targets, output, **options):
    found = tagbridge.batch(TREEBANK, SOURCE, targets, output, **options)
    return {language.name: language.status for language in found}


def test_a_bad_language_is_listed_and_stops_no_other(cli, targets, tmp_path):
    inputs = ["--treebank", TREEBANK, "--source", SOURCE, "--targets", targets]
    outcome = cli("batch", *inputs, "-o", tmp_path / "out", "--json")
    assert outcome.error == "error: 1 of 3 failed: short"
    summary = {row["name"]: row for row in json.loads(outcome.out)}
    assert "has 1 lines" in summary["short"]["error"]
    assert summary["upper"]["status"] == "built"
    tagbridge.induce(TREEBANK, SOURCE, targets / "spa.txt").save(tmp_path / "alone")
    assert (tmp_path / "out/spa.tagger").read_bytes() == (tmp_path / "alone").read_bytes()


def test_a_rerun_builds_only_what_has_changed(targets, tmp_path):
    output = tmp_path / "out"
    statuses(targets, output)
    assert statuses(targets, output) == {"short": "failed", "spa": "kept", "upper": "kept"}
    shutil.copy(TARGET, targets / "short.txt")
    shutil.copy(TARGET, targets / "upper.txt")
    assert statuses(targets, output) == {"short": "built", "spa": "kept", "upper": "built"}
    (output / "spa.tagger").write_bytes(b"cut short")
    assert statuses(targets, output) == {"short": "kept", "spa": "built", "upper": "kept"}
    assert set(statuses(targets, output, seed=1).values()) == {"built"}


def test_the_source_is_tagged_once(targets, tmp_path, monkeypatch):
    tagged = []
    probabilities = CrfTagger.probabilities

    def counted(tagger, corpus):
        tagged.append("the" in corpus.vocabulary)
        return probabilities(tagger, corpus)

    monkeypatch.setattr(CrfTagger, "probabilities", counted)
    statuses(targets, tmp_path / "out")
    assert sum(tagged) == 1


@pytest.mark.filterwarnings("ignore::tagbridge.errors.InputWarning")
def test_joined_verses_are_tagged_as_induce_tags_them(write, tmp_path):
    ours, theirs = (path.read_text("utf-8").splitlines() for path in (SOURCE, TARGET))
    source = write("eng.tsv", "".join(f"MRK 1:{k}\t{v[:-1]}\n" for k, v in enumerate(ours, 1)))
    (tmp_path / "in").mkdir()
    bridged = (f"MRK 1:{k + 1}-{k + 2}\t{theirs[k]} {theirs[k + 1]}\n" for k in range(0, 64, 2))
    target = write("in/spa.tsv", "".join(bridged))
    (built,) = tagbridge.batch(TREEBANK, source, tmp_path / "in", tmp_path / "out")
    tagbridge.induce(TREEBANK, source, target).save(tmp_path / "alone")
    assert built.model.read_bytes() == (tmp_path / "alone").read_bytes()


def test_a_changed_setting_builds_again(targets, tmp_path):
    statuses(targets, tmp_path / "out")
    assert statuses(targets, tmp_path / "out", settings={"votes.certainty": 2.5})["spa"] == "kept"
    assert statuses(targets, tmp_path / "out", settings={"votes.certainty": 2})["spa"] == "built"


@pytest.mark.parametrize("ledger", ["kept", "deleted"])
def test_a_model_that_was_rebuilt_with_answers_is_never_replaced(targets, tmp_path, ledger):
    output = tmp_path / "out"
    statuses(targets, output)
    tagbridge.induce(TREEBANK, SOURCE, TARGET, dictionary={"perro": ["ADJ"]}).save(
        output / "spa.tagger"
    )
    if ledger == "deleted":
        (output / "batch.json").unlink()
    for seed in (0, 1):
        assert statuses(targets, output, seed=seed)["spa"] == "spared"
        assert tagbridge.explain(output / "spa.tagger", "perro").entry.answer == ["ADJ"]
    (output / "spa.tagger").unlink()
    assert statuses(targets, output)["spa"] == "built"


def test_models_among_the_targets_are_no_targets(targets):
    first = statuses(targets, targets)
    assert statuses(targets, targets).keys() == first.keys()
