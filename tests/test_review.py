import csv

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.formats.sheets import Sheet
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.wordlist import WordList
from tagbridge.pipeline.supervision import SupervisionFiles
from tagbridge.text.normalize import fold
from tagbridge.text.tagset import UPOS

CLEAN = {"da": {"NOUN", "VERB"}, "ya": {"PRON"}}


def entries(path, tags=UPOS):
    return SupervisionFiles([WordList.read(TextFile(path))], {}).checked(tags).dictionary.entries


def induce(**options):
    return tagbridge.induce(TREEBANK, SOURCE, TARGET, **options)


@pytest.mark.parametrize(
    "content",
    [
        "word\ttags\tcount\nda\tNOUN, VERB\t3\nya\tPRON\t2\n",
        'word,tags,count\r\nda,"NOUN, VERB",3\r\n,,\r\nya,PRON,2',
        "word,tags\nda,NOUN,VERB\nya,PRON\n",
        '\ufeffMy sheet;;\n\n"Word";"Tags";"note"\n"da";"NOUN/VERB";"a\nb"\n"ya";" pron ";""\n',
        "count\ttags\tword\n3\tnoun verb\tDa\n2\tpronoun\tya \n",
        "da NOUN, VERB\nya\tPRON\n\n",
        "da\tNOUN\t7\nda\tVERB\t2\nya,PRON\n",
        "  da   NOUN VERB\nya; PRON\n",
        "word tags\nda NOUN or VERB\nya PRON\n",
        "word\ttags\nda\tNOUN|VERB\nya\tPRON\n".encode("utf-16"),
    ],
)
def test_a_list_is_read_as_people_save_it(write, content):
    assert entries(write("words.txt", content)) == CLEAN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word\ttags\nda\tNOUN\nya\tNUON\n", "line 3: 'NUON' is not a tag; the nearest is NOUN"),
        ("ya PRON\ndaPART\n", "line 2: expected a word and its tags"),
        ("word\ttags\ndaPART\n", "line 2: expected a word and its tags"),
        ("word\ttags\n\tNOUN\n", "line 2: expected a word and its tags"),
        ('word,tags\n"da,NOUN\nya,PRON\n', "line 2: cannot be read as a table"),
    ],
)
def test_a_slip_is_named(write, content, message):
    with pytest.raises(tagbridge.InputError, match=message):
        entries(write("words.tsv", content))


def test_signs_and_other_tag_sets(write):
    path = write("words.txt", 'word\ttags\n"\t``\n,\t,\nhis\tprp$\n')
    assert entries(path, (",", "``", "PRP$")) == {'"': {"``"}, ",": {","}, "his": {"PRP$"}}


def test_a_damaged_workbook_is_refused(write):
    with pytest.raises(tagbridge.InputError, match="cut short or damaged"):
        entries(write("words.xlsx", b"PK\x03\x04 cut"))


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx"])
@given(st.lists(st.text("ab1=-+@',;\"é", min_size=1, max_size=4), min_size=1, max_size=4))
def test_words_stay_text_and_come_back_unchanged(tmp_path_factory, suffix, words):
    path = tmp_path_factory.getbasetemp() / f"round{suffix}"
    Sheet(["word", "tags"], [9, 9], [[w, "X"] for w in words], [("X", "", "")], "").save(path)
    assert entries(path) == {fold(word): {"X"} for word in words}
    if suffix == ".xlsx":
        assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}
    else:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        rows = csv.reader(lines, delimiter="," if suffix == ".csv" else "\t")
        assert not any(row[0].startswith(tuple("=+-@1")) for row in rows)


def test_the_sheet_helps_a_speaker(cli, toy_model):
    out = cli("review", toy_model, "--words", 20).out
    rows = {row["word"]: row for row in csv.DictReader(out.splitlines(), delimiter="\t")}
    assert len(rows) == 20
    assert not any(row["tags"] for row in rows.values())
    assert (rows["y"]["proposed"], rows["y"]["count"], rows["y"]["means"]) == ("CCONJ", "6", "and")
    assert " y " in rows["y"]["example"]
    assert " and " in rows["y"]["translation"]


def test_a_round_of_review(cli, toy_model, tmp_path):
    path = tmp_path / "words.xlsx"
    assert cli("review", toy_model, "--words", 5, "-o", path).status == 0
    book = openpyxl.load_workbook(path)
    (choices,) = book["Words"].data_validations.dataValidation
    assert choices.formula1.startswith("Key!")
    assert "NOUN" in [cell.value for cell in book["Key"]["A"]]
    asked = [cell.value for cell in book["Words"]["A"][1:]]
    with pytest.warns(tagbridge.InputWarning, match="no word has a tag"):
        unconfirmed = induce(dictionary=path)
    assert not any(unconfirmed.glossary.answers.values())

    book["Words"]["B2"] = "intj"
    book.save(path)
    induce(dictionary=path).save(tmp_path / "second")
    model = tagbridge.load(tmp_path / "second")
    assert model.tag([asked[0].title(), "casa"])[0][1] == "INTJ"
    assert model.glossary.get(asked[0]).answer == ["INTJ"]
    assert not {entry.word for entry in tagbridge.review(model).entries} & set(asked)
    assert "holds answers" in cli("review", toy_model, "-o", path).error


def test_answers_bind_words_that_training_never_saw(write):
    model = induce(dictionary=write("words.txt", "zorp ADP, SCONJ\n"))
    (chances,) = model.probabilities(["la", "Zorp", "come"])[1:2]
    assert chances["ADP"] + chances["SCONJ"] == pytest.approx(1, abs=1e-4)


def test_tagged_sentences_settle_a_convention(write):
    gold = "la PRON\nmujer NOUN\ncome VERB\n. PUNCT\n\nla PRON\ncasa NOUN\n. PUNCT\n\n"
    sentence = ["la", "mesa", "es", "blanca", "."]
    assert induce().tag(sentence)[0] == ("la", "DET")
    assert induce(gold=write("gold.txt", gold)).tag(sentence)[:2] == [
        ("la", "PRON"),
        ("mesa", "NOUN"),
    ]


def test_gold_in_another_tag_set_is_refused(write):
    with pytest.raises(tagbridge.InputError, match="are not those of the source"):
        induce(gold=write("gold.txt", "la DT\ncasa NN\n"))


def test_a_supervised_tagger_has_nothing_to_review():
    with pytest.raises(tagbridge.InputError, match="only a tagger made by induce"):
        tagbridge.review(tagbridge.train(TREEBANK))
