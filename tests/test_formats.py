"""One decision of a file's format, and every Bible's markup left out."""

import io
import os
import sys
import zipfile

import pytest
from openpyxl import Workbook

from tagbridge.errors import InputError, InputWarning
from tagbridge.formats.books import book_code
from tagbridge.formats.detect import format_of
from tagbridge.formats.documents import Document
from tagbridge.formats.pairfile import PairFile
from tagbridge.formats.parallel import pair_documents
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.formats.verses import EBIBLE_LINES, EBIBLE_LINES_OF_66_BOOKS
from tests.test_bibles import OPENING, pairs, verses

TWO_VERSES = {"MRK 1:1": "Uno, dos.", "MRK 1:2": "Tres cuatro"}
BIBLES = {
    "osis": """<?xml version="1.0"?><!-- <usx> --><osis><osisText><header><title>T</title></header>
        <div type="book" osisID="Mark"><title>Marcos</title><chapter osisID="Mark.1">
        <verse osisID="Mark.1.1">Uno<note>n</note>, <w lemma="x">dos</w>.</verse>
        <verse osisID="Mark.1.2">Tres<note>n</note>cuatro</verse></chapter></div>
        </osisText></osis>""",
    "osis milestones": """<o:osis xmlns:o="x"><o:p><o:verse sID="v1" osisID="Bible:Mark.1.1"/>Uno,
        </o:p><o:title>T</o:title><o:p>dos.<o:verse eID="v1"/><o:verse sID="v2" osisID="Mark.1.2"/>
        <o:l>Tres</o:l><o:l>cuatro</o:l><o:verse eID="v2"/></o:p></o:osis>""",
    "zefania": """<XMLBIBLE><INFORMATION><title>T</title></INFORMATION><BIBLEBOOK bnumber="41">
        <CHAPTER cnumber="1"><CAPTION>T</CAPTION><VERS vnumber="1">Uno<DIV><NOTE>n</NOTE></DIV>,
        <STYLE css="x">dos</STYLE>.</VERS><VERS vnumber="2">Tres<BR art="x-nl"/>cuatro</VERS>
        </CHAPTER></BIBLEBOOK></XMLBIBLE>""",
    "usfx": """<usfx><languageCode>spa</languageCode><book id="MRK"><id id="MRK">x</id><h>T</h>
        <c id="1">1</c><p><v id="1">1</v>Uno<f caller="+"><ft>n</ft></f>, dos.<ve/></p><s>T</s>
        <p sfm="r">T</p><q><v id="2"/>Tres</q><q>cuatro<ve/></q></book></usfx>""",
    "usx": """<usx><book code="MRK">x</book><chapter number="1"/><para style="p"><verse number="1"/>
        Uno, dos.<verse number="2"/><char style="w">Tres</char><note>n</note>cuatro</para></usx>""",
    "ces": """<cesDoc><cesHeader>T</cesHeader><text><div id="b.MAR" type="book">
        <seg id="b.MAR.1.1" type="verse"> Uno, dos. </seg>
        <seg id="b.MAR.1.2" type="verse">Tres cuatro</seg></div></text></cesDoc>""",
    "usfm": "\\id MRK\n\\c 1\n\\v 1 Uno, dos.\n\\v 2 Tres cuatro\n",
    "eight digits": "# language: spa\n41001001\tUno, dos.\n41001002\tTres cuatro\n",
    "names": "Mark 1:1 Uno, dos.\nMark 1:2 Tres cuatro\n",
    "osis ids": "Mark.1.1\tUno, dos.\nMark.1.2\tTres cuatro\n",
    "no space": "MRK1:1\tUno, dos.\nMRK 1:2\tTres cuatro\n",
    "header": "ref\ttext\nMRK 1:1\tUno, dos.\nMRK 1:2\tTres cuatro\n",
    "columns": "Marcos\t1\t1\tUno, dos.\nMarcos\t1\t2\tTres cuatro\n",
    "commas": 'id,b,c,v,t\n41001001,41,1,1,"Uno, dos."\n41001002,41,1,2,"Tres\ncuatro"\n',
    "semicolons": "Text;Book;Chapter;Verse\nUno, dos.;Mk;1;1\nTres cuatro;Mk;1;2\n;;;\n",
    "references in a sheet": 'MRK 1:1,"Uno, dos."\nMRK 1:2,Tres cuatro\n',
    "bars": "Mar|1|1| Uno, dos.\nMar|1|2| Tres cuatro\n",
}


@pytest.fixture
def read(write):
    return lambda content, name="x": Document.read(TextFile(write(name, content)))


@pytest.fixture
def folder(tmp_path):
    def made(files, name="folder"):
        for path, content in files.items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            data = content if isinstance(content, bytes) else content.encode()
            (tmp_path / name / path).write_bytes(data)
        return Document.read(TextFile(tmp_path / name))

    return made


def zipped(*members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for member in members:
            archive.writestr(member, "<a/>")
    return content.getvalue()


@pytest.mark.parametrize("kind", BIBLES)
def test_every_bible_gives_the_same_verses_whatever_its_name(read, kind):
    assert verses(read(BIBLES[kind])) == TWO_VERSES
    assert verses(read(BIBLES[kind].replace("\n", "\r\n").encode("utf-16"), "x.txt")) == TWO_VERSES


@pytest.mark.parametrize("kind", BIBLES)
def test_a_bible_on_standard_input_is_tagged_without_its_markup(cli, toy_model, monkeypatch, kind):
    reading, writing = os.pipe()
    with os.fdopen(writing, "w") as pipe:
        pipe.write(BIBLES[kind])
    with os.fdopen(reading) as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        out = cli("tag", toy_model, "--format", "columns").out
    assert out.split()[::2] == ["Uno", ",", "dos", ".", "Tres", "cuatro"]


@pytest.mark.parametrize(
    ("content", "name", "expected"),
    [
        ("<!DOCTYPE html>\n<html><p>a</p></html>", "a.txt", "HTML"),
        ("<p>Uno.</p>\n<p>Dos.</p>", "a", "HTML"),
        ("Uno.", "a.html", "HTML"),
        ('<?xml version="1.0"?>\n<TEI><p>a</p></TEI>', "a", "XML of the kind <TEI>"),
        ('<doc id="1">\nUno.\n', "a", "XML of the kind <doc>"),
        ("<corpus>\n<s>\nUno.\nDos.\n</s>\n", "a", "XML of the kind <corpus>"),
        ("%PDF-1.7\n", "a.txt", "PDF"),
        ("{\\rtf1\\ansi a}", "a.doc", "RTF"),
        (zipped("word/document.xml"), "a.docx", "Word"),
        (zipped("content.xml"), "a.odt", "OpenDocument"),
        ('[\n  {"text": "a"}\n]', "a", "JSON"),
        ('{"text": "a"}\n', "a", "JSON Lines"),
        ("1\n00:00:01,000 --> 00:00:02,000\nUno.\n", "a.srt", "subtitles"),
        ("<tmx><body/></tmx>", "a.txt", "TMX"),
        ("<lift></lift>", "a.xml", "LIFT"),
    ],
)
def test_what_is_not_a_text_is_refused_by_name(cli, toy_model, write, content, name, expected):
    assert expected in cli("tag", toy_model, write(name, content)).error


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("<laughs> Uno.\nDos.", "text"),
        ("<<Uno>>, dijo.", "text"),
        ("[1] Uno.\n{dos}", "text"),
        ("Hoy.\nLunes 10:30\tJunta\nMartes 9:15\tVisita\n", "text"),
        ("20240101\tUno.\n20240102\tDos.\n", "text"),
        ("2\t1\t1\tUno.\n7\t3\t2\tDos.\n", "text"),
        ("1\t1\t1\tUno.\n1\t1\t2\tDos.\n", "verses"),
        ("Mark 10:30 came.\nThen he left.\nIt rained.", "text"),
        ("one\tuno\ntwo\tdos\n", "text"),
        ("\\id story\n\\ref 1\n\\tx Uno.\n\\ft One.\n", "toolbox"),
        ("\\ref 1\n\\t Uno.\n\\f One.\n", "toolbox"),
        ("A note.\n\\id MRK\n\\c 1\n\\v 1 a", "usfm"),
        ("# c\n1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n", "conllu"),
        ('"El"\t"DET"\n"perro"\t" NOUN "\n', "columns"),
        ("El DET\nperro NOUN\n", "columns"),
        ("The\tDT\ndog\tNN\t0.93\nruns\n", "columns"),
        ("el\tart\nperro\tn\n\n" * 9, "columns"),
        ("<document><interlinear-text/></document>", "flextext"),
    ],
)
def test_the_opening_tells_the_format(write, content, expected):
    assert format_of(TextFile(write("a.txt", content))) == expected


@pytest.mark.parametrize(
    ("usfm", "expected"),
    [
        (r"\wj a\wj*\f + \ft n\f*\wj b\wj*", "a b"),
        (r"«\x - \xt n\x*a\f + n\f*, b.\f + n\f*C", "«a, b. C"),
        (r"我\f + n\f*爱", "我爱"),
        (r"a\fm \f + \ft n\f* b", "a b"),
        (r"\va 4 a \nd b\nd*", "a b"),
        (r"a\efe + \ft n\efe* b", "a b"),
        (r'\w \+nd a\+nd*|lemma="x" strong="G1"\w* b', "a b"),
        ('\\k-s | x-tw="rc://x"\n\\w a|x="1"\\w*\n\\k-e\\* b', "a b"),
        ("a\n\\s Title\n\\zpara b", "a b"),
        ("a\n\\s Title\n\\nd of\\nd* it\n\\p b", "a b"),
        (r"\wj a| b|\wj*", "a| b|"),
    ],
)
def test_usfm_loses_and_glues_nothing(read, usfm, expected):
    assert read(f"{OPENING}\\v 3 {usfm}\n\\v 4 z").lines == [expected, "z"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Un título.\nMRK 1:1\ta\nMRK 1:2\tb\n", r"above the first verse: 1 \(line 1\)"),
        (OPENING + "Un resto.\n\\v 1 a\n\\v 2 b", r"in no verse: 1 \(line 4\)"),
        ("MRK 1:1\ta\nXYZ 1:1\tb\n", r"unknown book codes \(XYZ\).*line 2"),
        ("\\id XYZ\n\\c 1\n\\v 1 a\n\\v 2 b", r"unknown book codes \(XYZ\).*line 1"),
    ],
)
def test_what_is_left_out_or_unknown_is_named(read, content, expected):
    with pytest.warns(InputWarning, match=expected):
        assert read(content).lines == ["a", "b"]


def test_a_sheet_may_hold_a_bible_or_one_column_of_text(read, tmp_path):
    book = Workbook()
    for row in (["Book", "Chapter", "Verse", "Text"], ["Mark", 1, 1, "a"], ["Mark", 1, 2, "b"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert verses(Document.read(TextFile(tmp_path / "a.xlsx"))) == {"MRK 1:1": "a", "MRK 1:2": "b"}
    assert read('Uno.\n"Dos, tres."\nSí.\n', "a.csv").lines == ["Uno.", "Dos, tres.", "Sí."]
    with pytest.raises(InputError, match=r"CSV.*--parallel"):
        read("One.,Uno.\nTwo.,Dos.\n", "a.csv")


def test_books_have_many_names():
    written = "Jn JOH 43 Judg JUD Phil Phlm SOL Ésaïe 1Kgs I_John Ps Jon Ju 67"
    expected = "JHN JHN JHN JDG JUD PHP PHM SNG ISA 1KI 1JN PSA JON None None"
    assert [str(book_code(name)) for name in written.split()] == expected.split()


def test_an_osis_verse_of_several_ids_is_a_bridge(read):
    assert verses(read('<osis><verse osisID="Ps.2.1 Ps.2.2">a</verse></osis>')) == {
        "PSA 2:1-2": "a"
    }


def test_ebible_may_be_cut_to_66_books(read):
    lines = ["a", "<range>", "b"] + [""] * (EBIBLE_LINES_OF_66_BOOKS - 3)
    assert verses(read("\n".join([*lines, ""]))) == {"GEN 1:1-2": "a", "GEN 1:3": "b"}
    whole = read("a\n" * EBIBLE_LINES_OF_66_BOOKS)
    assert (whole.verses, whole.as_bible().place(-1)) == (None, "REV 22:21")


@pytest.mark.parametrize(
    "content", ["\n" * EBIBLE_LINES, "GEN 1:1\t\nGEN 1:2\t\n", OPENING + "\\v 1\n", ""]
)
def test_a_blank_bible_is_refused(cli, toy_model, write, content):
    assert "blank" in cli("tag", toy_model, write("a.txt", content)).error


def test_a_whole_ebible_file_may_be_standard_input(cli, toy_model, write, monkeypatch):
    lines = ["Uno.", "<range>"] + [""] * (EBIBLE_LINES - 2)
    with write("a", "\n".join([*lines, ""])).open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert "# sent_id = standard_input:GEN.1.1-2\n" in cli("tag", toy_model).out
    assert "range" not in cli("tag", toy_model, write("part", "Uno.\n<range>\nDos.\n")).out


def test_a_book_may_be_named_txt(folder):
    bible = folder({"a.usfm": OPENING + "\\v 1 a", "b.txt": "\\id LUK\n\\c 1\n\\v 1 b"})
    assert verses(bible) == {"MAT 1:1": "a", "LUK 1:1": "b"}


def settings(inside):
    return f"<ScriptureText>{inside}</ScriptureText>"


def test_paratext_settings_give_the_encoding_and_the_books(folder):
    files = {
        "Settings.xml": settings('<Encoding>1251</Encoding><Naming PrePart="" PostPart=".ABC"/>'),
        "41MAT.ABC": (OPENING + "\\v 1 Слово").encode("cp1251"),
        "old/41MAT.ABC": OPENING + "\\v 1 x",
        "hyphenatedWords.txt": "a=b",
    }
    assert verses(folder(files)) == {"MAT 1:1": "Слово"}


def test_paratext_settings_and_custom_rules_give_the_numbering(folder, read):
    english = read("PSA 3:1\tone\nPSA 3:2\ttwo\nMRK 4:41\tend\n")
    files = {
        "Settings.xml": settings("<Versification>1</Versification>"),
        "custom.vrs": "# moved\nMRK 5:1 = MRK 4:41\n",
        "a.SFM": "\\id PSA\n\\c 3\n\\v 1 title \\v 2 uno \\v 3 dos",
        "b.SFM": "\\id MRK\n\\c 5\n\\v 1 fin",
    }
    assert pairs(english, folder(files)) == [("one", "uno"), ("two", "dos"), ("end", "fin")]
    with pytest.raises(InputError, match=r"custom.vrs, line 1: expected a rule"):
        folder(files | {"custom.vrs": "MRK 5 = 4"})


def test_a_book_that_outruns_the_declared_numbering_keeps_its_own(folder, read):
    book = "\\id MAL\n\\c 3\n\\v 19 a \\v 24 b"
    project = folder({"Settings.xml": settings("<Versification>4</Versification>"), "a.SFM": book})
    english = read("MAL 3:18\tx\nMAL 4:1\ty\nMAL 4:6\tz\n")
    assert len(pair_documents(english, project).source_spans) == 2


def test_a_folder_of_texts_knows_its_files(folder):
    story = "---\ntitle: x\n---\n# El *perro*\n\n##\nCome\n[pan](x.html).<br>Sí.\n\n* License: CC\n"
    with pytest.warns(InputWarning, match=r"left out.*c\.pdf"):
        texts = folder({"10.md": story, "2.txt": "Uno.\n", "c.pdf": "%PDF-1", "README.md": "x"})
    assert list(filter(None, texts.lines)) == ["Uno.", "El perro", "Come pan. Sí."]
    assert list(texts.texts()) == ["2.txt", "10.md"]
    assert (texts.place(3), texts.line_ids()[3]) == ("10.md:7", "10:7")
    divided = texts.divided(["Uno.", "Come pan.", "Sí."], [0, 3, 3])
    assert divided.files == [("2.txt", 0, 1), ("10.md", 1, 3)]
    assert divided.line_ids() == ["2:1", "10:7", "10:7:2"]


def test_tmx_codes_part_words_and_a_unit_may_name_the_source(write):
    unit = (
        '<tmx><header srclang="*all*"/><tu srclang="en"><tuv lang="es"><seg>a<ph>&lt;br/&gt;</ph>b'
        '<ph/>.</seg></tuv><tuv lang="en"><seg><bpt>&lt;b&gt;</bpt>c<ept>&lt;/b&gt;</ept>d'
        "<bpt>&lt;li&gt;</bpt>e</seg></tuv></tu></tmx>"
    )
    parallel = PairFile(TextFile(write("a.tmx", unit))).parallel()
    assert (parallel.source.lines, parallel.target.lines) == (["cd e"], ["a b."])


def test_a_treebank_of_mostly_withheld_forms_is_refused(write):
    rows = [f"1\t{form}\t_\tNOUN\t_\t_\t_\t_\t_\t_\n\n" for form in ["a", *"_" * 49]]
    with pytest.raises(InputError, match="98% of its forms are _"):
        read_treebank(TextFile(write("a.conllu", "".join(rows))))
