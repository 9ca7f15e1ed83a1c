import io
import json

import openpyxl
import pytest

import tagbridge
from tagbridge.formats.pairfile import PairFile
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank

ENGLISH = ['He said, "Go; now."', "The boy came, and left."]
HAUSA = ["Ya ce, «Tafi».", "Yaro ya zo; ya tafi."]
PAIRS = list(zip(ENGLISH, HAUSA, strict=True))
ROWS = (
    '"He said, ""Go; now."""{0}"Ya ce, «Tafi»."\r\n'
    '"The boy came,\nand left."{0}"Yaro ya zo; ya tafi."\r\n'
)


def workbook(*pages):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in pages:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
    book.save(content)
    return content.getvalue()


def json_lines(record):
    return "".join(json.dumps(record(*pair)) + "\n" for pair in PAIRS)


def conllu(comment):
    def rows(text):
        return "".join(f"{k}\t{w}" + "\t_" * 8 + "\n" for k, w in enumerate(text.split(), 1))

    return "".join(f"# text = {h}\n{comment} {e}\n# text[orig] = x\n{rows(h)}\n" for e, h in PAIRS)


@pytest.mark.filterwarnings("ignore::tagbridge.InputWarning")
@pytest.mark.parametrize(
    ("name", "content", "sides"),
    [
        ("a.csv", ROWS.format(","), None),
        ("a.csv", "\ufeffEnglish,Hausa\r\n" + ROWS.format(","), None),
        ("a.csv", "Our sentences;\nEnglish;Hausa\n" + ROWS.format(";"), "english,hausa"),
        ("a.csv", "sep=;\n" + ROWS.format(";"), None),
        ("a.csv", ROWS.format("\t").encode("utf-16"), None),
        ("a.csv", "English,note,Hausa\n" + ROWS.format(",a note,"), "1,3"),
        ("a.xlsx", workbook(PAIRS), None),
        (
            "a.xlsx",
            workbook([[], [None, "Title"], *([None, *p] for p in [("en", "ha"), *PAIRS])]),
            None,
        ),
        ("a.xlsx", workbook([("no", "en", "ha"), *((k, *p) for k, p in enumerate(PAIRS))]), None),
        ("a.xlsx", workbook([["Read me"]], *([("ha", "en"), p[::-1]] for p in PAIRS)), "en,ha"),
        ("a.jsonl", json_lines(lambda e, h: {"id": "1", "translation": {"en": e, "ha": h}}), None),
        (
            "a.json",
            json_lines(lambda e, h: {"translation": {"id": h, "en": e, "fr": None}}),
            "en,id",
        ),
        ("a.jsonl", json_lines(lambda e, h: {"id": "1", "eng_Latn": e, "hau_Latn": h}), "eng,hau"),
        (
            "a.jsonl",
            json_lines(lambda *p: {"translation": {"language": ["en", "ha"], "translation": p}}),
            None,
        ),
        ("a.conllu", conllu("# text_en ="), None),
        ("a.conllu", conllu("#text[eng]="), "eng,text"),
        ("hau_test.conllu", conllu("# text_en ="), "en,hau"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 16 else "",
)
def test_pairs_as_they_are_saved(write, name, content, sides):
    parallel = PairFile(TextFile(write(name, content))).parallel(sides)
    assert (parallel.source.lines, parallel.target.lines) == (ENGLISH, HAUSA)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            "en,note,ha\n" + ROWS.format(",a note,"),
            r"1 \(en\), 2 \(note\), 3 \(ha\); choose",
        ),
        ("a.csv", ROWS.format(",") + "Yes, he came.,Ya zo.\n", "line 4: found 3 columns"),
        ("a.csv", ROWS.format(",") + '"Yes.,Ya zo.\n', "line 4: .*check its quotes"),
        ("a.jsonl", '{"en": "a", "ha": "b"}\n{"en": \n', "line 2: broken JSON"),
        ("a.jsonl", '{"en": "a", "ha": "b"}\n' + "[" * 100_000, "line 2: its JSON nests too deep"),
        ("a.jsonl", '{"en": "a", "ha": "b", "fr": "c"}\n', "has the languages en, ha, fr"),
        ("a.conllu", conllu("# text_fr = x\n# text_en ="), "its comments are text, "),
        ("a.lift", "<lift></lift>", "is a LIFT lexicon"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_unclear_is_named(write, name, content, message):
    with pytest.raises(tagbridge.InputError, match=message):
        PairFile(TextFile(write(name, content))).parallel()


def test_a_gap_in_the_first_record_does_not_swap_the_sides(write):
    content = '{"en": null, "ha": "a"}\n{"en": "b", "ha": "c"}\n'
    assert PairFile(TextFile(write("a.jsonl", content))).parallel().source.lines == ["", "b"]


GOLD = [("Ya", "PRON"), (",", "PUNCT"), (25, "NUM"), (), ("zo", "VERB"), (".", "PUNCT")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Ya,PRON\n",",PUNCT\n25,NUM\n,\nzo,VERB\n.,PUNCT\n'),
        ("a.csv", "Ya,PRON\n,,PUNCT\n25,NUM\n\nzo,VERB\n.,PUNCT\n"),
        (
            "a.csv",
            "My words;;\nsentence;POS;Word\n1;PRON;Ya\n;PUNCT;,\n1;NUM;'25\n2;VERB;zo\n2;PUNCT;.\n",
        ),
        ("a.tsv", "word\ttag\nYa\tPRON\n,\tPUNCT\n25\tNUM\n\t\nzo\tVERB\n.\tPUNCT\n"),
        ("a.xlsx", workbook(GOLD)),
        ("a.xlsx", workbook([("word", "upos", "note"), *GOLD])),
    ],
    ids=lambda value: value if len(value) < 8 else "",
)
def test_tagged_words_as_they_are_saved(write, name, content):
    gold = read_treebank(TextFile(write(name, content)))
    assert gold.corpus.sentences() == [["Ya", ",", "25"], ["zo", "."]]
    assert [gold.tags[label] for label in gold.labels] == [row[1] for row in GOLD if row]
