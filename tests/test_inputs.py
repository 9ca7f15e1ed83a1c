"""Files as users really have them: the clean file's result, or a message with the place."""

import gzip
import lzma
import re
import sys
import unicodedata

import pytest

import tagbridge
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.errors import InputError, InputWarning
from tagbridge.formats.documents import Document
from tagbridge.formats.pairfile import PairFile
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.text.tokenize.learning import tokenizer_from_text

SAVED_AS = {
    "BOMs": lambda text: ("\ufeff" + text.replace("\n", "\n\ufeff", 3)).encode(),
    "CRLF": lambda text: text.rstrip("\n").replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}
PAIRS = list(zip(*(path.read_text("utf-8").splitlines() for path in (SOURCE, TARGET)), strict=True))


def row(number, form, tag="NOUN"):
    return f"{number}\t{form}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n"


def pairs_of(path, sides=None):
    parallel = PairFile(TextFile(path)).parallel(sides)
    return list(zip(parallel.source.lines, parallel.target.lines, strict=True))


def words_of(line):
    return tokenizer_from_text([line]).tokenize([line]).corpus.words()


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_every_command_reads_a_file_however_it_was_saved(cli, toy_model, write, saved):
    for *command, path in (
        ("tag", toy_model, TARGET),
        ("evaluate", "--json", toy_model, GOLD),
        ("align", "--source", SOURCE, "--target", TARGET),
    ):
        clean = cli(*command, path)
        assert clean.status == 0
        assert cli(*command, write(path.name, saved(path.read_text("utf-8")))).out == clean.out


def test_only_a_line_feed_ends_a_line(write):
    assert TextFile(write("a", "a\u2028b\x85c\rd\n")).lines == ["a\u2028b\x85c\rd"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"a\rb\r", "line 1: its line endings"),
        (b"ok\ncaf\xe9", "line 2: not UTF-8 text; name its encoding with --encoding"),
        (gzip.compress(b"a b c\n" * 99)[:-9], "cut short"),
        ("a b\n".encode("utf-16-le"), "zero byte"),
    ],
)
def test_unreadable_text_is_refused(cli, toy_model, write, content, expected):
    assert expected in cli("tag", toy_model, write("a", content)).error


def test_a_named_encoding_is_used(write):
    assert TextFile(write("a", b"caf\xe9"), "latin-1").lines == ["café"]


def test_variant_spellings_get_the_same_tags_and_are_kept(toy_model):
    model, text = tagbridge.load(toy_model), "La niña d'or está aquí."
    (clean,) = model.tag_text(text)
    for variant in (
        unicodedata.normalize("NFD", text),
        text.replace("'", "\u2019"),
        text.replace("'", "\u02bc"),
    ):
        (tagged,) = model.tag_text(variant)
        assert [tag for _, tag in tagged] == [tag for _, tag in clean]
        assert "".join(word for word, _ in tagged) == variant.replace(" ", "")


@pytest.mark.parametrize(
    "word",
    ["п'ять", "п\u02bcять", "می\u200cروم", "क्\u200dषत्रिय", "தமிழ்", "ọ̀rọ̀", "צה״ל", "كَتَبَ", "ʻōlelo"],
)
def test_marks_and_joiners_stay_inside_words(word):
    assert words_of(f"({word}, a)") == ["(", word, ",", "a", ")"]


def test_an_invisible_token_is_no_word():
    assert words_of("a \u200b b") == ["a", "b"]


@pytest.mark.parametrize("text", ["我们住在北京。", "ฉันชอบกินข้าว", "ខ្ញុំស្រលាញ់អ្នក"])
def test_unspaced_text_is_segmented_or_names_the_extra(text, monkeypatch):
    pytest.importorskip("icu4py")
    assert len(words_of(text)) > 2
    assert "".join(words_of(text)) == text
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    with pytest.raises(InputError, match=r"tagbridge\[segment\]"):
        words_of(text)


def tmx(*units, head=""):
    body = "\n".join(
        "<tu>" + "".join(f"<tuv {lang}><seg>{text}</seg></tuv>" for lang, text in unit) + "</tu>"
        for unit in units
    )
    return f'{head}<tmx version="1.4"><header srclang="en"/><body>{body}</body></tmx>'


EN, ES = 'xml:lang="EN-us"', 'lang="es"'


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.tsv", "".join(f"{a}\t{b}\n" for a, b in PAIRS), []),
        ("a.txt", "".join(f"{a} ||| {b}\n" for a, b in PAIRS), []),
        ("a.txt", "".join(f"{a}|||{b}\n" for a, b in PAIRS), []),
        ("a.tsv", "My list\n\nEnglish\tSpanish\n" + "".join(f"{a}\t{b}\n" for a, b in PAIRS), []),
        ("a.tsv", "".join(f"7\t{b}\t{a}\n" for a, b in PAIRS), ["--sides", "3,2"]),
        ("a.tsv", "id\tES\ten\n" + "".join(f"7\t{b}\t{a}\n" for a, b in PAIRS), ["--sides=en,es"]),
        ("a.tmx", tmx(*([(ES, b), (EN, a)] for a, b in PAIRS)), []),
    ],
    ids=["tabs", "bars", "unspaced bars", "header", "numbers", "names", "tmx"],
)
def test_one_file_equals_two(cli, toy_inputs, write, name, content, options):
    joint = ("--parallel", write(name, content), *options)
    one, two = cli("project", "--treebank", TREEBANK, *joint), cli("project", *toy_inputs)
    assert re.sub(r"id = .*", "", one.out) == re.sub(r"id = .*", "", two.out) != ""
    assert cli("align", *joint).out == cli("align", *toy_inputs[2:]).out != ""


def test_a_spreadsheets_quotes_are_undone(write):
    assert pairs_of(write("a.tsv", '"a."\t"x ""y""."\n"b."\t"z."\n')) == [
        ("a.", 'x "y".'),
        ("b.", "z."),
    ]
    assert pairs_of(write("a.tsv", '"a."\t"x ""y""."\nb.\tz.\n')) == [
        ('"a."', 'x "y".'),
        ("b.", "z."),
    ]
    assert read_treebank(TextFile(write("b", '"a"\t"DET"\n'))).tags == ("DET",)
    assert Document.read(TextFile(write("c", '"MAT 1:1"\t"a"\n'))).lines == ["a"]


def test_swapped_word_and_tag_columns_are_refused(write):
    with pytest.raises(InputError, match="the word comes first"):
        read_treebank(TextFile(write("a", "DET a\nNOUN b\n")))


def test_a_first_pair_is_not_taken_for_a_title(write):
    assert pairs_of(write("a", "a\t\nb.\ty.\n")) == [("a", ""), ("b.", "y.")]
    assert pairs_of(write("b", "a ||| x\n||| y.\nc. ||| z.\n"))[:2] == [("a", "x"), ("", "y.")]


def test_a_quote_is_an_ordinary_character(write):
    assert pairs_of(write("a.tsv", '"a\tx\nb"\ty\n')) == [('"a', "x"), ('b"', "y")]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a.\tx.\nb.\ty.\tz.\n", "line 2: found 3 columns, expected 2; choose two with --sides"),
        ("a.\tx.\nb y.\nc.\tz.\n", "line 2: found 1 column, expected 2"),
        ("a,x\nb,y\n", "line 1: expected a sentence, a tab or"),
        ("\n\n", "no pair is usable"),
    ],
)
def test_a_bad_table_is_refused(cli, write, content, expected):
    assert expected in cli("align", "--parallel", write("a.tsv", content)).error


def test_skipped_pairs_are_named_by_their_lines(cli, write):
    rows = ["English\tSpanish", *map("\t".join, PAIRS), "\tx", "a " * 5000 + "\tx"]
    status, out, err = cli(
        "project", "--treebank", TREEBANK, "--parallel", write("a", "\n".join(rows))
    )
    assert status == 0
    assert out.count("# sent_id") == 66
    assert "header: 1 (line 1)" in err
    assert "empty side: 1 (line 66)" in err
    assert "over 1,000 words: 1 (line 67)" in err


def test_a_huge_sentence_is_tagged(toy_model):
    assert len(tagbridge.load(toy_model).tag_text("a " * 5000)[0]) == 5000


def test_tmx_gives_only_the_text(write):
    coded = 'a <ph>&lt;br/&gt;</ph><bpt i="1">x</bpt>b<ept i="1">y</ept><it>z</it>'
    head = '<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">'
    content = tmx([(EN, coded), (ES, "<hi>c</hi>\nd")], head=head).encode("utf-16")
    assert pairs_of(write("a.tmx", content)) == [("a b", "c d")]


def test_tmx_languages_are_chosen_by_code(cli, write):
    british = 'xml:lang="en-GB"'
    path = write("a.tmx", tmx([(EN, "a"), (ES, "b"), (british, "c")], [(EN, "d")]))
    assert pairs_of(path, "en_gb,ES") == [("c", "b"), ("", "")]
    assert "empty side: 1 (line 2)" in cli("align", "--parallel", path, "--sides", "en-US,es").err
    for sides, expected in ((None, "name two"), ("en,es", "ambiguous"), ("de,es", "not one of")):
        with pytest.raises(InputError, match=expected):
            pairs_of(path, sides)


@pytest.mark.parametrize("text", ["&#x1;", "</tu>", "&nbsp;"])
def test_broken_xml_is_refused(write, text):
    with pytest.raises(InputError, match="line 2: broken XML"):
        pairs_of(write("a.tmx", tmx([(EN, "a"), (ES, "b")], [(EN, text)])))


def test_untidy_treebanks_read_the_same(write):
    tidy = read_treebank(TextFile(write("a", row(1, "10 000") + "\n" + row(1, "#") + row(2, "_"))))
    assert tidy.corpus.sentences() == [["10 000"], ["#", "_"]]
    for content in (
        "\n" + row(1, "10 000", "noun") + "\n\t\n\n" + row(1, "#") + row("1.10", "x") + row(2, "_"),
        "10 000\tNOUN\n\n# NOUN\n_\tNOUN",
    ):
        read = read_treebank(TextFile(write("b", content)))
        assert (read.corpus.sentences(), read.tags) == (tidy.corpus.sentences(), ("NOUN",))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (row(1, "_") + row(2, "_"), "has no words"),
        ("1 a a DET\n", "line 1: found 1 tab-separated columns, expected 10"),
        (row(1, "a") + row("3-2", "b"), "line 2: found the ID '3-2', expected 2"),
    ],
)
def test_bad_conllu_is_refused(write, content, expected):
    with pytest.raises(InputError, match=expected):
        read_treebank(TextFile(write("a.conllu", content)))


@pytest.mark.parametrize(("tag", "expected"), [("_", "without a tag"), ("NST", r"not UPOS \(NST")])
def test_odd_tags_are_named(write, tag, expected):
    content = "".join(row(n, "a") for n in range(1, 9)) + row(9, "b", tag)
    with pytest.warns(InputWarning, match=f"{expected}.*line 9"):
        read_treebank(TextFile(write("a.conllu", content)))
