"""A workspace on the toy sample: its folder, its answers and the model that they give."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import tagbridge
from tagbridge import InputError, InputWarning, Lines, Tagged, UsageError
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tests.workspaces import RIVER, started


@pytest.fixture
def work(tmp_path):
    return started(tmp_path)


def tags_at(work, query):
    return [(hit.tags[0], hit.givers[0]) for hit in work.search(query, own=True)]


def test_it_starts_with_the_tagger_that_induce_gives(work):
    model = tagbridge.induce(TREEBANK, SOURCE, TARGET, text=work.folder / "inputs/stories")
    assert work.model().probabilities(RIVER) == model.probabilities(RIVER)
    saved = tomllib.loads((work.folder / "workspace.toml").read_text("utf-8"))
    assert saved["inputs"]["text"] == ["inputs/stories"]
    assert work.folder.stat().st_mode & 0o077 == 0


def test_the_model_and_the_questions_follow_every_answer(work):
    asked = set()
    for _ in range(3):
        for question in work.questions(6):
            assert (question.word, question.words, question.index) not in asked
            asked.add((question.word, question.words, question.index))
            assert question.words is None or question.words[question.index] == question.word
            work.answer(question, [])
    assert len(asked) == 18
    work.answer("Gato", ["interjection"])
    assert work.model().tag(RIVER)[1] == ("gato", "INTJ")
    work.undo()
    assert work.model().tag(RIVER)[1] == ("gato", "NOUN")


def test_an_answer_has_its_time_and_giver_and_can_be_changed_or_undone(work):
    first = work.correct(RIVER, 4, "ADP", who="Amina")
    second = work.change(first, "ADV", who="Bello")
    assert tags_at(work, "cerca") == [("ADV", "person")]
    work.undo(second)
    assert tags_at(work, "cerca")[0][1] == "model"
    with closing(sqlite3.connect(work.folder / "answers.sqlite")) as database:
        rows = database.execute("SELECT who, tags, unixepoch(time) > 0 FROM answers").fetchall()
    assert rows == [("Amina", '["ADP"]', 1), ("Bello", '["ADV"]', 1)]
    assert [each.undone for each in work.answers()] == [True, True]
    with pytest.raises(UsageError, match="'NUON' is not a tag; the nearest is NOUN"):
        work.answer("gato", ["NUON"])


def test_a_rebuild_gives_the_same_bytes_wherever_the_folder_is(work, tmp_path):
    for question in work.questions(8):
        work.answer(question, ["NOUN"])
        work.model()
    saved = (work.folder / "model.tagger").read_bytes()
    archive = shutil.make_archive(tmp_path / "sent", "zip", work.folder)
    shutil.rmtree(work.folder)
    shutil.rmtree(tmp_path / "stories")
    shutil.unpack_archive(archive, tmp_path / "else where")
    moved = tagbridge.open_workspace(tmp_path / "else where")
    (moved.folder / "model.tagger").unlink()
    moved.rebuild()
    assert (moved.folder / "model.tagger").read_bytes() == saved


def test_damaged_caches_are_made_anew(work):
    work.answer("gato", "INTJ")
    saved = work.model().probabilities(RIVER)
    for path in [*work.folder.glob("cache/*"), work.folder / "model.tagger"]:
        path.write_bytes(path.read_bytes()[:300])
    assert tagbridge.load(work.folder).probabilities(RIVER) == saved


def test_it_stands_wherever_a_model_does(work, cli, write):
    work.answer("gato", "INTJ")
    story = write("story.txt", "El gato duerme.\n")
    assert "gato\tINTJ" in cli("tag", work.folder, story, "--format", "columns").out
    for command in (["evaluate", GOLD], ["explain", "gato"], ["info"]):
        assert cli(command[0], work.folder, *command[1:]).status == 0
    assert (
        tagbridge.evaluate(work, GOLD).accuracy == tagbridge.evaluate(work.model(), GOLD).accuracy
    )


@pytest.mark.filterwarnings("ignore:.*without a tag")
def test_data_in_memory_and_by_name_is_kept(tmp_path, mirror):
    work = tagbridge.start(
        tmp_path / "w",
        "ud:en_ewt",
        Lines(SOURCE.read_text("utf-8").splitlines()),
        Lines(TARGET.read_text("utf-8").splitlines()),
        text=Lines(["Un gato.", ["Nueva York", "es", "grande"]]),
        dictionary={"pan": {"X"}},
        gold=Tagged([[("Un", "NUM"), ("gato", None), (".", "PUNCT")]]),
        settings={"votes.certainty": 2},
        seed=3,
    )
    before = (work.folder / "model.tagger").read_bytes()
    mirror.stop()
    shutil.rmtree(tmp_path / "cache")
    again = tagbridge.open_workspace(work.folder)
    assert again.rebuild().record["tuned"]["votes.certainty"] == 2
    assert (work.folder / "model.tagger").read_bytes() == before
    assert tags_at(again, "un") == [("NUM", "person")]
    assert [hit.word for hit in again.search("nueva_york")] == ["Nueva York"]


@pytest.mark.filterwarnings("ignore::tagbridge.errors.InputWarning")
def test_the_sources_that_are_picked_for_a_lone_target_are_kept(tmp_path, mirror):
    work = tagbridge.start(tmp_path / "w", target="ebible:hausa")
    before = (work.folder / "model.tagger").read_bytes()
    mirror.stop()
    shutil.rmtree(tmp_path / "cache")
    tagbridge.open_workspace(work.folder).rebuild()
    assert (work.folder / "model.tagger").read_bytes() == before


def test_an_answer_follows_its_word_through_an_edit_of_the_original(work, tmp_path):
    work.correct(RIVER, 4, "INTJ")
    story = tmp_path / "stories/gato.txt"
    old = story.read_text("utf-8")
    story.write_text("Érase una vez.\n" + old.replace("El gato peq", "Y el gato peq"), "utf-8")
    with pytest.warns(InputWarning, match="stories has changed"):
        assert tags_at(work, "cerca") == [("INTJ", "person")]
    assert len(work.search("érase")) == 1
    assert [each.read_text("utf-8") for each in work.folder.glob("earlier/*/*/*")] == [old]


def test_an_answer_whose_sentence_is_gone_is_kept_and_marks_no_other(work):
    work.correct(RIVER, 4, "INTJ")
    (work.folder / "inputs/stories/gato.txt").write_text("La casa está cerca.\n", "utf-8")
    assert tags_at(work, "cerca")[0][1] == "model"
    assert work.model().tag(RIVER)[4] == ("cerca", "INTJ")
    tagbridge.export(work, gold=work.folder / "gold.conllu")
    assert "5\tcerca\t_\tINTJ" in (work.folder / "gold.conllu").read_text("utf-8")


def test_a_copy_that_was_edited_is_never_replaced(work, tmp_path):
    (work.folder / "inputs/stories/gato.txt").write_text("Una copia.\n", "utf-8")
    (tmp_path / "stories/gato.txt").write_text("Un original.\n", "utf-8")
    (tmp_path / "stories/pan.txt").unlink()
    with pytest.warns(InputWarning) as warned:
        assert [hit.word for hit in work.search("*", own=True)] == ["Una", "copia", "."]
    assert "both changed" in str(warned[0].message)


def test_texts_and_sources_can_be_added(work, cli, write):
    work.correct(RIVER, 4, "INTJ")
    more = write("more.txt", "La luna está cerca.\n")
    source = write("loud.txt", SOURCE.read_text("utf-8").replace(".", "!"))
    assert cli("add", work.folder, "--text", more, "--source", source).status == 0
    assert [giver for _, giver in tags_at(work, "cerca")] == ["person", "model"]
    assert len(work.model().record["files"]["corpora"]) == 2
    before = sorted(work.folder.rglob("*"))
    bad = write("bad.txt", b"caf\xe9\n")
    assert cli("add", work.folder, "--text", bad).error.startswith(f"error: {bad}, line 1")
    assert sorted(work.folder.rglob("*")) == before


def test_with_an_encoder_it_needs_no_parallel_text(tmp_path):
    pytest.importorskip("transformers")
    from tests.tiny_encoder import tiny_encoder

    work = tagbridge.start(tmp_path / "w", TREEBANK, text=TARGET, encoder=str(tiny_encoder()))
    work.answer("gato", "INTJ")
    assert len(work.questions(3)) == 3
    assert {(*hit.tags, hit.translation) for hit in work.search("gato")} == {("INTJ", "")}


def test_a_start_that_fails_leaves_nothing_and_replaces_nothing(work, cli, toy_inputs, tmp_path):
    assert "is there already" in cli("start", work.folder, *toy_inputs).error
    new = tmp_path / "new"
    assert "no such file" in cli("start", new, *toy_inputs, "--text", "none.txt").error
    assert "holds the workspace" in cli("start", new, *toy_inputs, "--text", tmp_path).error
    assert "--method default" in cli("start", new, *toy_inputs, "--method", "agic").error
    assert not new.exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "newer tagbridge"),
        ("text =", "txet =", "the nearest is text"),
        ("[inputs]", "[inputs]\nseed = 'a'", "seed cannot be 'a'"),
        ("[inputs]", "[inputs", "line 6"),
        ("inputs/stories", "inputs/tales", "no such file"),
    ],
)
def test_a_slip_in_the_file_of_inputs_is_named(work, cli, old, new, message):
    path = work.folder / "workspace.toml"
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    assert message in cli("info", work.folder).error


def test_two_writers_lose_nothing(work):
    def answer(who):
        own = tagbridge.open_workspace(work.folder, who=who)
        return [own.answer(f"{who}{number}", "X") for number in range(15)]

    with ThreadPoolExecutor(2) as pool:
        ids = [id for ids in pool.map(answer, "ab") for id in ids]
    assert sorted(ids) == [each.id for each in work.answers()] == list(range(1, 31))


WRITER = """
import resource, sys
from pathlib import Path
from tagbridge.workspace.log import AnswerLog, Entry
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
log = AnswerLog(Path(sys.argv[1]))
while True:
    print(log.add([Entry("a" * 500, ("X",))] * 10, "me")[-1], flush=True)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals and limits")
@pytest.mark.parametrize("fate", ["killed", "full disk"])
def test_what_was_stored_survives_and_no_batch_is_torn(work, fate):
    room = 100_000 if fate == "full disk" else 1 << 30
    command = [sys.executable, "-c", WRITER, work.log.path, str(room)]
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True) as writer:
        early = [writer.stdout.readline() for _ in range(3)]
        if fate == "killed":
            writer.send_signal(signal.SIGKILL)
        last = int([*early, *writer.stdout][-1])
        assert fate == "killed" or "so this was not saved" in writer.stderr.read()
    count = len(tagbridge.open_workspace(work.folder).answers())
    assert count in ((last, last + 10) if fate == "killed" else (last,))
    assert work.answer("gato", "X") == count + 1


def test_lost_answers_are_reported_and_not_replaced(work):
    (work.folder / "answers.sqlite").unlink()
    with pytest.raises(InputError, match=r"answers\.sqlite: cannot be read"):
        tagbridge.open_workspace(work.folder)


@pytest.mark.parametrize(
    ("query", "options", "found"),
    [
        ("GATO", {}, ["gato", "gato"]),
        ("peque-", {}, ["pequeño"]),
        ("-erme", {}, ["duerme"]),
        ("g*o/NOUN bebe|come", {}, ["gato bebe"]),
        ("/interjection * río", {}, ["cerca del río"]),
        ("INTJ", {}, ["cerca"]),
        ("rio", {}, []),
        ("rio", {"accents": False}, ["río"]),
        (". el", {}, []),
        ("?", {}, ["?"]),
        ("gato *", {"order": "after"}, ["gato pequeño", "gato bebe"]),
    ],
)
def test_search(work, query, options, found):
    work.answer("cerca", "INTJ")
    assert [hit.word for hit in work.search(query, own=True, **options)] == found


def test_splits_and_joins_hold_everywhere_and_answers_outlive_them(work):
    work.correct(RIVER, 4, "INTJ")
    work.correct(RIVER, 2, "X")
    work.split("pequeño", ["peque", "ño"])
    work.split("peque", ["pe", "que"])
    work.split("El gato", ["El gato"])
    words = ["El gato", "pe", "que", "ño", "duerme", "cerca", "del", "río", "."]
    (tagged,) = work.model().tag_text("El gato pequeño duerme cerca del río.")
    assert [word for word, _ in tagged] == words
    assert tags_at(work, "cerca") == [("INTJ", "person")]
    assert len(work.search("el_gato")) > len(work.search("el_gato", own=True)) == 2
    for entry in work.answers()[2:]:
        work.undo(entry.id)
    assert tags_at(work, "pequeño") == [("X", "person")]
    for written, parts in (("gato", ["ga", "tos"]), ("ga\u200d", ["ga", "\u200d"])):
        with pytest.raises(UsageError, match="together spell"):
            work.split(written, parts)
