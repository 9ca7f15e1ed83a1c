"""Bibles in every format, paired by reference."""

import zipfile

import pytest

from benchmarks.robustness import psalms
from tagbridge.errors import InputError, InputWarning
from tagbridge.formats.documents import Document
from tagbridge.formats.parallel import pair_documents
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.verses import EBIBLE_LINES
from tagbridge.formats.versification import ebible_references, schemes

OPENING = "\\id MAT a title\n\\mt Matthew\n\\c 1\n\\p\n"


@pytest.fixture
def read(write):
    return lambda content, name="x.SFM": Document.read(TextFile(write(name, content)))


def verses(document):
    return {verse.reference: verse.text for verse in document.verses}


def pairs(source, target):
    paired = pair_documents(source, target)
    return [
        (" ".join(source.lines[slice(*ours)]), " ".join(target.lines[slice(*theirs)]))
        for ours, theirs in zip(paired.source_spans, paired.target_spans, strict=True)
    ]


@pytest.mark.parametrize(
    "usfm",
    [
        r"\v 3 a\f + \ft note\f* b",
        "\\s1 Title\n\\p\n\\v 3 \\va 4\\va* a b\n\\s1 Next",
        r'\v 3 \w a|go\w* \wj \+w b|strong="G1"\+w*\wj*',
        r'\v 3 \zaln-s |x-content="z"\*\w a|x="1"\w*\zaln-e\* b',
        r"\v 3 a \q2 b",
        r"\v 3 a~// b",
        r"\v 3 \tr \tc1 a\tc2 b",
        "\\v 3a a\n\\v 3b b",
        r"\v ३ a b",
    ],
)
def test_usfm_markup_leaves_the_words(read, usfm):
    assert verses(read(OPENING + usfm)) == {"MAT 1:3": "a b"}


def test_an_unclosed_note_ends_at_the_next_verse(read):
    with pytest.warns(InputWarning, match="never closed.*line 5"):
        assert read(OPENING + r"\v 1 a \f + \ft n \v 2 b").lines == ["a", "b"]


def test_a_repeated_verse_shifts_nothing(read):
    with pytest.warns(InputWarning, match="twice.*MAT 1:2"):
        assert verses(read(OPENING + r"\v 1-2 a \v 2 b \v 3 c"))["MAT 1:3"] == "c"


def test_usfm_needs_its_id(read):
    with pytest.raises(InputError, match=r"line 2: .*\\id"):
        read("\\c 1\n\\v 1 a")


def test_usx_leaves_the_words(read):
    usx = (
        '<usx version="3.0"><book code="MAT" style="id">t</book><chapter number="1"/>'
        '<para style="s1">Title</para><para style="p"><verse number="1-2" sid="MAT 1:1-2"/>a'
        '<note style="f"><char style="ft">n</char></note></para><para style="q1">'
        '<char style="w">b</char><verse eid="MAT 1:1-2"/><verse number="3"/>c</para></usx>'
    )
    assert verses(read(usx, "x.usx")) == {"MAT 1:1-2": "a b", "MAT 1:3": "c"}


def test_folders_and_archives_hold_books(tmp_path, write):
    books = {"a.SFM": "\\id MRK\n\\c 1\n\\v 1 b", "b.SFM": OPENING + "\\v 1 a", "Settings.xml": "<"}
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, content in books.items():
            write(name, content)
            archive.writestr(f"../{name}", content)
    for path in (tmp_path, tmp_path / "all.zip"):
        assert verses(Document.read(TextFile(path))) == {"MAT 1:1": "a", "MRK 1:1": "b"}
    assert not (tmp_path.parent / "a.SFM").exists()


def test_ebible_lines_follow_its_list(read):
    lines = ["a", "<range>", "b"] + [""] * (EBIBLE_LINES - 3)
    assert verses(read("\n".join([*lines, ""]), "x.txt")) == {"GEN 1:1-2": "a", "GEN 1:3": "b"}


def test_the_ebible_list_is_the_published_one(data):
    published = TextFile(data / "bible/raw/vref.txt").lines
    ours = ["{} {}:{}".format(*place) for place in ebible_references()]
    assert (len(published), published[len(ours)]) == (EBIBLE_LINES, "ODA 1:1")
    assert {a[:3] + b[:3] for a, b in zip(ours, published, strict=False) if a != b} == {"ESGESG"}


def test_bridges_merge_and_gaps_shift_nothing(read):
    source = read(OPENING + r"\v 1-2 a \v 3 b \v 4 c \v 5 d")
    target = read("MAT 1:1\tw\nMAT 1:2\tx\nMAT 1:3\t<range>\nMAT 1:5\tz\n", "x.tsv")
    assert pairs(source, target) == [("a b", "w x"), ("d", "z")]
    (finding,) = pair_documents(source, target).findings
    assert finding.places == ["MAT 1:4"]


@pytest.mark.parametrize("name", ["Original", "Russian", "Septuagint", "Vulgate"])
def test_a_numbering_is_found_and_mapped(read, name):
    def numbered(scheme):
        rows = [
            f"{book} {chapter}:{number}\t{'/'.join(map(str, places)) or 'extra'}\n"
            for (book, chapter), held in schemes()[scheme].items()
            for number, places in enumerate(held, 1)
            if book in ("NUM", "PSA", "MAL")
        ]
        return read("".join(rows), f"{scheme}.tsv")

    english, other = numbered("English"), numbered(name)
    found = pairs(english, other)
    assert pair_documents(english, other).numberings == ("English", name)
    assert len(found) > 0.99 * len(english.lines)
    assert all(ours[: ours.index(")")] in theirs for ours, theirs in found)


def test_malachi_ends_in_either_chapter(read):
    def malachi(*lengths):
        places = [(c, v + 1) for c, length in enumerate(lengths, 1) for v in range(length)]
        return read("".join(f"MAL {c}:{v}\t{c}.{v}\n" for c, v in places), f"{len(lengths)}.tsv")

    assert ("4.1", "3.19") in pairs(malachi(14, 17, 18, 6), malachi(14, 17, 24))


def test_bibles_must_share_a_verse(read):
    with pytest.raises(InputError, match=r"it has MAT, and .* has GEN"):
        pairs(read("GEN 1:1\ta\n", "a.tsv"), read(OPENING + r"\v 1 a"))


def test_tag_reads_the_verses_alone(cli, toy_model, write):
    def tagged(name, content):
        return cli("tag", toy_model, write(name, content), "--format", "columns").out

    plain = tagged("a.txt", "El perro come.")
    assert tagged("a.usfm", OPENING + r"\v 1 El perro come.") == plain
    assert tagged("a.tsv", "MAT 1:1\tEl perro come.") == plain


def test_russian_psalms_find_their_english_verses(data):
    right, total = psalms()
    assert right >= 0.98 * total > 2000
