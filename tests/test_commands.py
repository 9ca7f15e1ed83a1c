"""The command line, as a user meets it."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest

import tagbridge
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.encoders import XLM_R

CONLLU = (
    "# note = kept\n"
    "1-2\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tde\tde\t{}\tsp\t_\t3\tcase\t_\t_\n"
    "2\tel\tel\t{}\tda\tA=B\t3\tdet\t_\t_\n"
    "2.1\tes\t_\tAUX\t_\t_\t_\t_\t3:cop\t_\n"
    "3\tperro\tperro\t{}\tnc\t_\t0\troot\t_\tSpaceAfter=No\n"
    "\n"
)


def test_demo_prints_a_command_that_works(cli, tmp_path, monkeypatch):
    status, out, _ = cli("demo")
    assert status == 0
    assert "maestra  NOUN" in out
    assert "model-labelled toy" in out
    monkeypatch.chdir(tmp_path)
    assert (
        cli(*shlex.split(out[out.index("tagbridge induce") :].replace("\\\n", ""))[1:]).status == 0
    )
    scores = json.loads(cli("evaluate", "spanish.tagger", GOLD, "--json").out)
    assert f"Accuracy: {scores['accuracy']:.1f}%" in out
    assert scores["accuracy"] > 85


def test_running_text_is_split_into_sentences(cli, toy_model, write):
    out = cli("tag", toy_model, write("a.txt", "El perro come. La niña  lee.\n\n")).out
    assert out.startswith(
        "# newdoc id = a\n# sent_id = a:1\n# text = El perro come.\n"
        "1\tEl\t_\tDET\t_\t_\t_\t_\t_\t_\n"
        "2\tperro\t_\tNOUN\t_\t_\t_\t_\t_\t_\n"
        "3\tcome\t_\tVERB\t_\t_\t_\t_\t_\tSpaceAfter=No\n"
        "4\t.\t_\tPUNCT\t_\t_\t_\t_\t_\t_\n\n"
        "# sent_id = a:1:2\n# text = La niña lee.\n"
    )


def test_pretokenized_words_stay_as_they_are(cli, toy_model, write):
    out = cli("tag", toy_model, write("a", "a. B c,d"), "--pretokenized", "--format", "columns").out
    assert [line.split("\t")[0] for line in out.splitlines()] == ["a.", "B", "c,d", ""]


def test_tagging_conllu_changes_only_the_tag_column(cli, toy_model, write):
    out = cli("tag", toy_model, write("a", CONLLU.format("_", "X", "_"))).out
    assert out == CONLLU.format("ADP", "DET", "NOUN")


def test_another_column_is_read_and_written(cli, write, tmp_path):
    gold = write("a.conllu", CONLLU.format("_", "_", "_") * 20)
    assert cli("train", gold, "--column", "xpos", "-o", tmp_path / "m").status == 0
    blank = write("b.conllu", CONLLU.format("_", "_", "_").replace("nc", "_"))
    assert cli("tag", tmp_path / "m", blank).out == CONLLU.format("_", "_", "_")


def test_probabilities_go_into_misc(cli, toy_model, write):
    out = cli("tag", toy_model, write("a", CONLLU.format(*"___")), "--probabilities").out
    confidence, rest = out.splitlines()[5].split("\t")[9].split("|")
    assert 0.5 < float(confidence.removeprefix("Confidence=")) <= 1
    assert rest == "SpaceAfter=No"


def test_projected_text_can_be_trained_on(cli, toy_inputs, tmp_path):
    path = tmp_path / "projected.conllu.gz"
    assert cli("project", *toy_inputs, "-o", path).status == 0
    assert tagbridge.evaluate(tagbridge.train(path), GOLD).accuracy > 85


def test_a_saved_tagger_serves_as_the_treebank(cli, tmp_path):
    cli("train", TREEBANK, "-o", tmp_path / "eng")
    assert (
        tagbridge.evaluate(tagbridge.induce(tmp_path / "eng", SOURCE, TARGET), GOLD).accuracy > 85
    )


def test_two_corpora_equal_their_concatenation(write, toy_model):
    sources, targets = (
        [
            write(f"{k}{path.name}", "\n".join(part))
            for k, part in enumerate([lines[:30], lines[30:]])
        ]
        for path in (SOURCE, TARGET)
        for lines in [path.read_text("utf-8").splitlines()]
    )
    words = ["Carlos", "prepara", "una", "cena"]
    model = tagbridge.induce([TREEBANK, TREEBANK], sources, targets)
    assert model.probabilities(words) == tagbridge.load(toy_model).probabilities(words)


def test_a_target_named_twice_is_one_text_with_several_votes(write):
    other = write("other.tagged", TREEBANK.read_text("utf-8").replace("PROPN", "X"))
    tagged = tagbridge.project([TREEBANK, other], SOURCE, [TARGET, TARGET])
    assert len(tagged.sentences()) == len(TARGET.read_text("utf-8").splitlines())
    assert {"PROPN", "X"} <= set(tagged.tags)


def test_links_count_the_words_that_the_user_can_see(cli, tmp_path):
    files = ("--source", SOURCE, "--target", TARGET)
    assert cli("align", *files).out.splitlines()[1] == "0-0 1-1 2-2 3-3 4-4"
    out = cli("align", *files, "--tokens", tmp_path / "tokens").out
    assert out.splitlines()[1] == "0-0 1-1 2-2 3-3 4-4 5-5"
    tokens = (tmp_path / "tokens").read_text("utf-8").splitlines()[1]
    assert tokens == "The boy eats an apple .\tEl niño come una manzana ."


def test_error_rate_against_gold_links(cli, write):
    files = ("--source", SOURCE, "--target", TARGET)
    gold = write("gold", cli("align", *files).out)
    assert json.loads(cli("align", *files, "--gold", gold, "--json").out)["error_rate"] == 0
    assert (
        "gold, line 2: the link 5-5" in cli("align", *files, "--gold", write("gold", "\n5-5")).error
    )


def test_a_skipped_pair_keeps_its_line(cli, write):
    source, target = write("s", "a b\n\na c\n"), write("t", "a b\nx\na c\n")
    _, out, err = cli("align", "--source", source, "--target", target)
    assert out == "0-0 1-1\n\n0-0 1-1\n"
    assert "empty side: 1 (line 2)" in err


@pytest.mark.parametrize(
    ("option", "content", "expected"),
    [
        ("--treebank", "1\ta\ta\tDET\n", "bad, line 1: found 4 tab-separated columns, expected 10"),
        ("--treebank", "a DET\nbNOUN\n", "bad, line 2: expected a word and its tag"),
        ("--treebank", "", "bad: has no words"),
        ("--source", b"ok\ncaf\xe9\n", "bad, line 2: not UTF-8"),
        ("--target", "one line\n", "bad: has 1 lines, but"),
        ("--target", "\n" * 64, "bad: no pair is usable"),
    ],
)
def test_bad_input_gets_one_line_and_no_output(cli, toy_inputs, write, option, content, expected):
    arguments = list(toy_inputs)
    bad = arguments[arguments.index(option) + 1] = write("bad", content)
    outcome = cli("induce", *arguments, "-o", bad.with_name("model"))
    assert outcome.status == 1
    assert expected in outcome.error
    assert list(bad.parent.iterdir()) == [bad]


def test_bad_usage_exits_with_two(cli, toy_inputs, tmp_path):
    model = ("-o", tmp_path / "m")
    for arguments in (
        ("induce", *toy_inputs),
        ("induce", *toy_inputs, *model, "--method", "magic"),
        ("induce", *toy_inputs, *model, "--threads", "0"),
        ("induce", *toy_inputs, *model, *["--source", SOURCE] * 2, "--target", TARGET),
        ("train", TREEBANK, *model, "--encoding", "runes"),
        ("frobnicate",),
    ):
        outcome = cli(*arguments)
        assert (outcome.status, outcome.error[:6]) == (2, "error:")


def test_a_string_is_not_taken_for_a_list_of_letters(toy_model):
    with pytest.raises(TypeError, match="tag_text"):
        tagbridge.load(toy_model).tag("El perro")


def test_explain_gives_counts_source_words_and_answers(cli, toy_inputs, write, tmp_path):
    model = tmp_path / "m"
    cli("induce", *toy_inputs, "--dictionary", write("answers", "perro\tNOUN\n"), "-o", model)
    entry = json.loads(cli("explain", model, "Perro", "--json").out)["entry"]
    assert entry["tags"] == {"NOUN": len(re.findall(r"\bperro\b", TARGET.read_text("utf-8")))}
    assert (entry["translations"][0]["word"], entry["answer"]) == ("dog", ["NOUN"])
    assert "the answer was NOUN" in cli("explain", model, "perro").out
    assert "-ka is not in the training text" in cli("explain", model, "--", "-ka").out


def test_info_and_explain_take_any_tagger(cli, tmp_path):
    english, spanish = tmp_path / "eng", tmp_path / "spa"
    cli("train", TREEBANK, "-o", english)
    assert "dog is in the training text" in cli("explain", english, "dog").out
    assert "supervised" in cli("info", english).out
    cli("induce", "--treebank", english, "--source", SOURCE, "--target", TARGET, "-o", spanish)
    out = cli("info", spanish).out
    assert "trained on english.tagged" in out
    assert "english.txt with spanish.txt: 64 of 64 pairs used" in out


def test_quiet_leaves_warnings_only(cli, write, tmp_path):
    train = ("train", write("a", "a DET\nb _\n"), "-o", tmp_path / "m")
    assert "Saved" in cli(*train).err
    assert [line[:8] for line in cli(*train, "--quiet").err.splitlines()] == ["warning:"]


@pytest.mark.parametrize(
    ("given", "meant"),
    [([], XLM_R), (["--unchecked"], XLM_R), (["my/own"], "my/own")],
)
def test_a_bare_encoder_is_the_default_one(cli, toy_inputs, monkeypatch, given, meant):
    def refuse(**options):
        raise tagbridge.InputError(options["encoder"])

    monkeypatch.setattr("tagbridge.api.project.project", refuse)
    assert cli("project", *toy_inputs, "--encoder", *given).error == f"error: {meant}"


def test_bash_completes_commands_and_options(cli, write):
    script = write("script", cli("completion", "bash").out)
    for words, expected in (("indu", "induce"), ("induce --treeb", "--treebank")):
        ask = f"COMP_WORDS=(tagbridge {words}); COMP_CWORD={len(words.split())}; _tagbridge"
        command = ["bash", "-c", f'source "$0"; {ask}; echo $COMPREPLY', script]
        assert subprocess.check_output(command, text=True) == f"{expected}\n"


@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color(no_color):
    environment = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": no_color}
    out = subprocess.check_output([sys.executable, "-m", "tagbridge", "--help"], env=environment)
    assert bool(re.search(rb"\x1b\[(\d;)?3\dm", out)) == (not no_color)
