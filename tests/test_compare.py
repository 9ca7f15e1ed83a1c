"""Experiments: their file, their table, resuming, and the test of significance."""

import json
import shutil
from importlib import import_module
from itertools import product
from pathlib import Path
from statistics import mean, stdev

import numpy as np
import pytest

import tagbridge
from tagbridge.api.compare import VERBS, job_key, run_job
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.evaluation.significance import paired_p_value
from tagbridge.experiments.experiment import read_experiment
from tagbridge.formats.textfile import TextFile

EXPERIMENT = """\
test = "spanish.tagged"
baseline = "Zero-shot"

[train]
tagger = "frequency"

[[system]]
name = "Zero-shot"
train.related = "english.tagged"

[[system]]
name = "Projected"
published = 84
induce = { treebank = "english.tagged", source = "english.txt", target = ["spanish.txt"] }
"""


@pytest.fixture
def experiment(write, tmp_path):
    for file in (GOLD, SOURCE, TARGET, TREEBANK):
        shutil.copy(file, tmp_path)
    return write("toy.toml", EXPERIMENT)


@pytest.fixture
def ran(monkeypatch):
    """The verbs of the jobs that have been run, each after a trip through JSON."""
    verbs = []

    def recorded(job):
        verbs.append(job["verb"])
        return run_job(json.loads(json.dumps(job)))

    monkeypatch.setattr(import_module("tagbridge.api.compare"), "run_job", recorded)
    return verbs


def test_rows_score_as_the_verbs_do(cli, experiment, toy_model):
    baseline, row = json.loads(cli("compare", experiment, "--json").out)["rows"]
    scores = tagbridge.evaluate(toy_model, GOLD)
    assert row.items() >= scores.to_json().items()
    assert row["confusion_matrix"]["words"] == scores.confusion_matrix.tolist()
    assert row["gain"] == pytest.approx(scores.accuracy - baseline["accuracy"])
    assert row["p_value"] < 0.01
    assert baseline["p_value"] is None
    header, _, line = cli("compare", experiment).out.splitlines()
    assert header.split()[:3] == ["System", "Accuracy", "Published"]
    assert line.split()[:3] == ["Projected", f"{scores.accuracy:.2f}", "84.00"]


def test_only_rows_whose_inputs_changed_run_again(experiment, ran, write):
    first = tagbridge.compare(experiment).to_json()
    assert tagbridge.compare(experiment, threads=2).to_json() == first
    write("toy.toml", EXPERIMENT.replace("Projected", "Renamed"))
    tagbridge.compare(experiment)
    assert ran == ["train", "induce"]
    write("spanish.txt", TARGET.read_text("utf-8").replace("perro", "can"))
    tagbridge.compare(experiment)
    assert ran[2:] == ["induce"]
    write("toy.toml", EXPERIMENT.replace("frequency", "crf"))
    tagbridge.compare(experiment)
    assert ran[3:] == ["train"]
    tagbridge.compare(experiment, seed=1)
    assert ran[4:] == ["train", "induce"]


def test_a_failed_run_resumes_and_a_damaged_row_runs_again(experiment, ran, write, tmp_path):
    write("spanish.txt", "Una línea.\n")
    with pytest.raises(tagbridge.InputError, match=r"spanish\.txt"):
        tagbridge.compare(experiment)
    (kept,) = (tmp_path / "toy.rows").iterdir()
    shutil.copy(TARGET, tmp_path)
    tagbridge.compare(experiment)
    assert ran == ["train", "induce", "induce"]
    kept.write_text("{")
    tagbridge.compare(experiment)
    assert ran[3:] == ["train"]


def test_a_kept_row_still_warns_of_test_sentences_in_training(cli, experiment, write):
    write("toy.toml", EXPERIMENT.replace('related = "english', 'treebank = "spanish'))
    for _ in range(2):
        assert "were in the training text" in cli("compare", experiment).err


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('"Projected"', "Projected", "not valid TOML: Invalid value (at line 12"),
        ("target =", "targte =", "system 'Projected': there is no setting `targte`; did you mean"),
        ('["spanish.txt"]', "3", "`target` cannot be 3"),
        ('"spanish.txt"', '"absent.txt"', "absent.txt: cannot be read"),
        ('"frequency"', '"frequent"', "there is no tagger 'frequent'"),
        ('"Projected"', '"Zero-shot"', "an earlier system has this name"),
        ('baseline = "Zero-shot"', 'baseline = "CRF"', "the baseline 'CRF' is not"),
        ("published = 84", 'test = "english.tagged"', "has another test file"),
        ("published = 84", "train = {}", "needs either `train` or `induce`"),
        ('test = "spanish.tagged"', "", "needs a `name` and a `test` file"),
    ],
)
def test_faults_are_found_before_any_training(cli, experiment, ran, write, right, wrong, message):
    write("toy.toml", EXPERIMENT.replace(right, wrong))
    assert message in cli("compare", experiment).error
    assert not ran


def test_the_example_lists_every_row_of_the_paper(data):
    systems = read_experiment(
        TextFile(Path(__file__).parents[1] / "examples/huck.toml"), data, {}, VERBS
    )
    assert len({job_key(system.jobs[0]) for system in systems}) == len(systems)
    tests = [system.test for system in systems if system.published]
    assert tests.count("treebanks/ukr.test.conllu.gz") >= 10
    assert tests.count("treebanks/rus.test.conllu.gz") == 4


@pytest.mark.parametrize("seed", range(4))
def test_the_p_value_is_that_of_all_swaps(seed):
    one, other = np.random.default_rng(seed).integers(0, 6, (2, 11)) + np.array([[seed // 2], [0]])
    sums = np.array(list(product([1, -1], repeat=11))) @ (one - other)
    exact = np.mean(abs(sums) >= abs(sums[0]))
    assert paired_p_value(one, other) == pytest.approx(exact, abs=0.02)
    assert paired_p_value(one, one) == 1


def test_a_changed_setting_is_a_new_row(experiment, ran):
    tagbridge.compare(experiment)
    changed = ', set = ["training.words=1"] }'
    experiment.write_text(EXPERIMENT.replace('["spanish.txt"] }', f'["spanish.txt"]{changed}'))
    tagbridge.compare(experiment)
    assert ran == ["train", "induce", "induce"]


def test_saved_models_and_several_seeds(experiment, toy_model):
    crf = EXPERIMENT.replace("frequency", "crf")
    experiment.write_text(f"{crf}[[system]]\nname = 'Saved'\nmodel = '{toy_model}'\n")
    comparison = tagbridge.compare(experiment, seeds=3)
    assert comparison["Saved"].accuracy == tagbridge.evaluate(toy_model, GOLD).accuracy
    assert comparison["Saved"].spread is None
    each = [
        tagbridge.evaluate(tagbridge.train(related=TREEBANK, seed=k), GOLD).accuracy
        for k in range(3)
    ]
    assert comparison["Zero-shot"].accuracy == pytest.approx(mean(each))
    assert comparison["Zero-shot"].spread == pytest.approx(stdev(each))
