"""A workspace's questions on a sheet, and what it exports."""

import csv

import pytest
from openpyxl import load_workbook

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tests.workspaces import RIVER, started


@pytest.fixture
def work(tmp_path, monkeypatch):
    monkeypatch.setenv("TAGBRIDGE_CACHE", str(tmp_path / "cache"))
    return started(tmp_path)


def filled(path, cells):
    """Type into the tags column of a TSV sheet, from the top."""
    rows = list(csv.reader(path.read_text("utf-8").splitlines(), delimiter="\t"))
    for row, cell in zip(rows[1:], cells, strict=False):
        row[1] = cell
    with path.open("w", encoding="utf-8") as stream:
        csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(rows)
    return rows[1:]


def test_a_sheet_gives_the_same_model_as_the_questions_themselves(work, cli, tmp_path):
    questions, sheet = work.questions(30), tmp_path / "words.xlsx"
    assert {question.words is None for question in questions} == {True, False}
    assert cli("review", work.folder, "-o", sheet, "--words", 30).status == 0
    book = load_workbook(sheet)
    for question, row in zip(questions, book.active.iter_rows(min_row=2), strict=True):
        assert f"[[{question.word.lower()}]]" in row[5].value.lower()
        assert (not row[2].value) == (question.predicted is not None)
        row[1].value = "noun"
    book.save(sheet)
    outcome = cli("answer", work.folder, sheet, "--who", "Amina")
    assert "30 new answers" in outcome.err
    assert "Measured accuracy" in outcome.err
    assert {each.who for each in work.answers()} == {"Amina"}
    by_sheet = (work.folder / "model.tagger").read_bytes()
    assert "holds answers" in cli("review", work.folder, "-o", sheet).error
    work.undo()
    assert work.progress() is None
    for question in questions:
        work.answer(question, ["NOUN"])
    work.rebuild()
    assert (work.folder / "model.tagger").read_bytes() == by_sheet


def test_a_sheet_can_be_handed_in_again_as_it_fills_up(work, tmp_path):
    sheet = tmp_path / "words.tsv"
    tagbridge.review(work, words=8).save(sheet)
    work.rename("VERB", "kitenzi")
    filled(sheet, ["Kitenzi", "", "?"])
    assert tagbridge.answer(work, sheet) == 3
    assert [each.tags for each in work.answers()] == [("VERB",), (), ()]
    work.change(1, "ADV")
    assert tagbridge.answer(work, sheet) == 0
    filled(sheet, ["Kitenzi", "ADJ", "?", "NOUN"])
    assert tagbridge.answer(work, sheet) == 2
    assert [each.tags for each in work.log.standing()] == [(), ("ADV",), ("ADJ",), ("NOUN",)]


def test_a_sheet_with_a_slip_stores_nothing(work, cli, tmp_path):
    sheet = tmp_path / "words.tsv"
    tagbridge.review(work, words=8).save(sheet)
    rows = filled(sheet, ["NOUN", "NUON"])
    assert "line 3: 'NUON' is not a tag" in cli("answer", work.folder, sheet).error
    filled(sheet, ["NOUN", "NOUN"])
    text = sheet.read_text("utf-8")
    sheet.write_text(text.replace(f"\n{rows[0][0]}\t", "\nother\t", 1), "utf-8")
    assert "line 2: question" in cli("answer", work.folder, sheet).error
    assert work.answers() == []


def test_any_word_list_is_a_sheet(work, write):
    words = write("words.txt", "gato\tINTJ\npan\tNOUN\npan\tVERB\n")
    assert [tagbridge.answer(work, words) for _ in range(2)] == [2, 0]
    assert [each.tags for each in work.answers()] == [("INTJ",), ("NOUN", "VERB")]


@pytest.mark.filterwarnings("ignore:.*without a tag")
def test_export_marks_who_gave_each_tag_and_its_answers_serve_induce(work, cli, tmp_path):
    work.answer("leche", "X")
    work.answer("bebe", [])
    work.correct(RIVER, 1, "INTJ")
    corpus, words, gold = (tmp_path / name for name in ("c.conllu", "w.tsv", "g.conllu"))
    outcome = cli("export", work.folder, "-o", corpus, "--dictionary", words, "--gold", gold)
    assert outcome.status == 0
    text = corpus.read_text("utf-8")
    rows = [line.split("\t") for line in text.splitlines() if "\t" in line]
    assert [(row[1], row[3]) for row in rows if "TagBy=person" in row[9]] == [("gato", "INTJ")]
    assert {(row[1], row[3]) for row in rows if "TagBy=dictionary" in row[9]} == {("leche", "X")}
    assert f"# translation = {SOURCE.read_text('utf-8').splitlines()[0]}\n" in text
    assert cli("export", work.folder, "--own").out.count("# text = ") == 4
    assert words.read_text("utf-8") == "word\ttags\nleche\tX\n"
    assert "# text = El gato pequeño duerme cerca del río.\n" in gold.read_text("utf-8")
    stories = tmp_path / "stories"
    model = tagbridge.induce(TREEBANK, SOURCE, TARGET, stories, dictionary=words, gold=gold)
    assert model.tag(RIVER) == work.model().tag(RIVER)


@pytest.mark.parametrize("name", ["spanish/answers.sqlite", "stories/pan.txt"])
def test_export_replaces_no_input(work, cli, tmp_path, name):
    assert "also an input" in cli("export", work.folder, "-o", tmp_path / name).error
