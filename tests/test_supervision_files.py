import openpyxl
import pytest

import tagbridge
from tagbridge import Tagged
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.pipeline.inputs import Fitting
from tagbridge.pipeline.supervision import SupervisionFiles
from tagbridge.text.corpus import Corpus
from tagbridge.text.label_names import tags_named
from tagbridge.text.segmented import Segmented
from tagbridge.text.tagset import UPOS

LIFT = """<lift version="0.13">
<entry id="a"><lexical-unit><form lang="x"><text>bá</text></form></lexical-unit>
  <variant><form lang="x"><text>wá</text></form></variant>
  <sense><grammatical-info value="Noun"/>
    <example><form lang="x"><text>ko ko</text></form></example>
    <subsense><grammatical-info value="Transitive verb"/></subsense></sense></entry>
<entry><lexical-unit><form lang="x"><text>bà</text></form></lexical-unit>
  <sense><grammatical-info value="Postposition"/></sense></entry>
<entry><lexical-unit><form lang="x"><text>-ko</text></form></lexical-unit>
  <trait name="morph-type" value="suffix"/><sense><grammatical-info value="Verb"/></sense></entry>
<entry dateDeleted="2020-01-01"><lexical-unit><form lang="x"><text>ko</text></form></lexical-unit>
  <sense><grammatical-info value="Verb"/></sense></entry>
<entry><lexical-unit><form lang="x"><text>so</text></form></lexical-unit>
  <sense><gloss lang="en"><text>house</text></gloss>
    <gloss lang="ru"><text>дом</text></gloss></sense></entry>
</lift>"""
MDF = """\\_sh v3.0  400  MDF 4.0
\\lx bá
\\va wá
\\ps n
\\xv ko ko
\\sn 2
\\ps v.t.
\\se bà
\\ps postp
\\lx -ko
\\ps v
\\lx so
\\hm 1
\\ge house
\\gn дом
"""


@pytest.fixture(scope="module")
def prepared():
    return tagbridge.prepare(TREEBANK, SOURCE, TARGET)


def read(text="", tags=UPOS, sources=(), **options):
    texts = [Segmented.spaced(Corpus.from_sentences([text.split()]))] if text else []
    files = SupervisionFiles.read(Fitting(**options), "utf-8", "upos")
    return files.checked(tags, texts, sources)


def test_the_later_sheet_wins_unless_it_is_blank():
    sheets = [{"da": "ADP", "ya": "PRON"}, {"Da": "CCONJ", "ya": []}]
    with pytest.warns(tagbridge.InputWarning, match=r"1: da \(ADP in <dict>, now CCONJ\)"):
        assert read(dictionary=sheets).dictionary.entries == {"da": {"CCONJ"}, "ya": {"PRON"}}


def test_a_word_may_take_its_answer_or_its_tag_in_gold():
    with pytest.warns(tagbridge.InputWarning, match=r"wake \(NOUN here, DET in"):
        found = read(dictionary={"wake": "DET"}, gold=Tagged([[("Wake", "NOUN")]]))
    assert found.dictionary.entries == {"wake": {"DET", "NOUN"}}


def test_later_gold_corrects_the_same_sentence():
    gold = [Tagged([[("a", "DET"), ("b", tag)]]) for tag in ("NOUN", "VERB")]
    with pytest.warns(tagbridge.InputWarning, match=r"b \(NOUN in <Tagged>, now VERB\)"):
        first, second = read(gold=gold).sentences
    assert (first.labels.tolist(), second.labels.tolist()) == ([0, -1], [0, 1])


@pytest.mark.parametrize("listed", [("için", "ışık"), ("İçin", "Işık"), ("İÇİN", "IŞIK")])
def test_answers_hold_in_any_case(prepared, listed):
    model = prepared.fit(dictionary=dict.fromkeys([*listed, "straße"], "INTJ"))
    words = ["için", "İçin", "İÇİN", "ışık", "Işık", "IŞIK", "STRASSE"]
    assert {tag for _, tag in model.tag(words)} == {"INTJ"}


def test_a_dotless_answer_leaves_its_dotted_twin_alone():
    dictionary = read("kir kır İyi", dictionary={"kır": "NOUN", "iyi": "ADJ"}).dictionary
    assert not dictionary.tags_of("kir")
    assert "İyi".lower() in dictionary.entries  # so review does not ask about it


def test_a_list_in_another_spelling_says_so_and_hides_no_word():
    words = [f"{a}a{b}" for a in "bdfgk" for b in "lmnrst"]
    listed = {word.replace("a", "á"): "NOUN" for word in words} | {"ka": "VERB"}
    with pytest.warns(tagbridge.InputWarning, match="only 1 of its 31 words .* 31 if tone marks"):
        found = read(" ".join([*words, "ka"]), dictionary=listed)
    assert not {*words, "ka"} & set(found.dictionary.entries)
    assert found.lexicon.tags_of("bal") == {"NOUN"}


@pytest.mark.parametrize(
    ("label", "tags"),
    [
        *(("n", "NOUN"), ("V.", "VERB"), ("v.t.", "VERB"), ("adj", "ADJ"), ("n.f.", "NOUN")),
        *(("postposition", "ADP"), ("conjunction", "CCONJ SCONJ"), ("Préposition", "ADP")),
        *(("Proper noun", "PROPN"), ("Intransitive verb", "VERB"), ("auxiliary verb", "AUX")),
        *(("pp", ""), ("Pro-form", ""), ("a", ""), ("m", ""), ("noun class", "")),
    ],
)
def test_common_labels(label, tags):
    assert tags_named(label) == set(tags.split())


def test_one_message_lists_every_unknown_label_and_a_table_maps_them(write):
    files = {
        "dictionary": write("a.tsv", "a\tpm\nb\tpm, n\nc\tideo\n"),
        "gold": write("b.tsv", "d\tv\ne\tNUON\nf\tpm\n"),
    }
    message = r"b.tsv, line 2: 'NUON' .* nearest is NOUN.*: pm \(3\), NUON \(1\), ideo \(1\)"
    with pytest.raises(tagbridge.InputError, match=message):
        read(**files)
    table = write(
        "map.csv", "label,tag\nPM,aux,a verb marker\nideo,IDEO\nIDEO,IDEO\nNUON,\nv,ADJ\n"
    )
    found = read(**files, labels=table)
    assert found.dictionary.entries == {"a": {"AUX"}, "b": {"AUX", "NOUN"}, "c": {"IDEO"}}
    assert found.sentences[0].tags == ("ADJ", "AUX")
    with pytest.raises(tagbridge.InputError, match=r"map.tsv, line 1: 'AXU' is not a tag"):
        read(**files, labels=write("map.tsv", "pm\tAXU\n"))


def test_another_tag_set_keeps_its_own_labels():
    assert read(tags=("N", "V"), dictionary={"a": "n"}).tags == ("N",)


def test_a_label_for_two_tags_guides_its_word():
    found = read(gold=Tagged([[("da", "conj"), ("ya", "pro")]]))
    assert found.sentences[0].labels.tolist() == [-1, 0]
    assert found.lexicon.entries == {"da": {"CCONJ", "SCONJ"}}


@pytest.mark.parametrize(
    ("name", "content"), [("a.lift", LIFT), ("a.txt", MDF)], ids=["lift", "mdf"]
)
def test_a_lexicon_guides_across_tone_marks_and_by_its_glosses(write, prepared, name, content):
    options = {"dictionary": write(name, content), "sources": prepared.sources}
    found = read("ba wa ko so", **options)
    assert not found.dictionary.entries
    senses = {"NOUN", "VERB"}
    assert found.lexicon.entries == {"ba": senses | {"ADP"}, "wa": senses, "so": {"NOUN"}}
    assert read("bá bà wá", **options).lexicon.tags_of("bá") == senses


def test_glosses_in_another_language_do_not_vote(write, prepared):
    with pytest.warns(tagbridge.InputWarning, match="adds nothing"):
        assert not read(dictionary=write("a.db", "\\lx so\n\\gn дом\n"), sources=prepared.sources)


def test_a_lexicons_unknown_labels_are_passed_over(write):
    path = write("a.db", "\\lx a\n\\ps pm\n\\lx b\n\\ps n\n\\ps pm\n\\lx c\n\\ps n\n")
    with pytest.warns(tagbridge.InputWarning, match=r"unknown labels .*: pm \(2\); .*--labels"):
        assert read(dictionary=path).lexicon.words == ["c"]


@pytest.mark.parametrize("name", ["words.tsv", "words.xlsx"])
def test_review_replaces_only_a_sheet_that_no_one_touched(
    cli, toy_model, tmp_path, monkeypatch, name
):
    monkeypatch.setenv("TAGBRIDGE_CACHE", str(tmp_path))
    path = tmp_path / name
    for words in (5, 7):
        assert cli("review", toy_model, "--words", words, "-o", path).status == 0
    if name.endswith(".tsv"):
        path.write_text(path.read_text("utf-8").replace("\n", " (ask Ali)\n", 2), "utf-8")
    else:
        book = openpyxl.load_workbook(path)
        book["Key"]["E1"] = "ask Ali"
        book.save(path)
    edited = path.read_bytes()
    assert "or other edits" in cli("review", toy_model, "-o", path).error
    assert path.read_bytes() == edited
