from xml.etree import ElementTree

import pytest

import tagbridge
from tagbridge.formats.interlinear import read_document, tagged_copy
from tagbridge.formats.pairfile import PairFile
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.pipeline.splitting import learned_tokenizer, split_lines
from tests.elan_files import Eaf

TEXTS = ["Ŋɔ́ tafi gida.", "Yaro ya-zo."]
ENGLISH = ["She went home.", "The boy came."]
WORDS = [["Ŋɔ́", "tafi", "gida", "."], ["Yaro", "ya-zo", "."]]
SPACED = [text.split() for text in TEXTS]
LABELS = ["pro", "v", "n", "", "n", "vi", ""]
TAGS = ["PRON", "VERB", "NOUN", "PUNCT", "NOUN", "VERB", "PUNCT"]
MORPHS = [["ŋɔ́"], ["taf", "-i"], ["gida"], ["yaro"], ["ya-", "zo"]]
MORPH_LABELS = ["pro", "v", "sfx", "n", "n", "pro", "v"]


def with_speakers():
    eaf = Eaf()
    for speaker, k, start in (("B", 1, 1000), ("A", 0, 0)):
        ref = eaf.top(f"ref@{speaker}", ["x.1"], start, speaker)
        text = eaf.below(f"orth@{speaker}", "same", ref, [TEXTS[k]], speaker)
        eaf.below(f"ft-eng@{speaker}", "same", text, [ENGLISH[k]], speaker)
        words = eaf.below(f"word@{speaker}", "parts", text, [WORDS[k]], speaker)
        eaf.below(f"pos@{speaker}", "same", words, LABELS[4 * k :][: len(WORDS[k])], speaker)
    return eaf


def from_toolbox():
    eaf = Eaf()
    ref = eaf.top("ref@A", ["x.1", "x.2"])
    morphs = eaf.below("mb@A", "parts", eaf.below("tx@A", "parts", ref, SPACED), MORPHS)
    eaf.below("ge@A", "same", morphs, ["gloss"] * 7)
    eaf.below("ps@A", "same", morphs, MORPH_LABELS)
    eaf.below("ft@A", "same", ref, ENGLISH)
    return eaf


def from_flex():
    eaf = Eaf()
    title = eaf.top("interlinear-text-title-en", ["A story"])
    eaf.below("interlinear-text-source-en", "same", title, ["A tape"])
    phrases = eaf.top("A_phrase-segnum-en", ["1", "2"])
    eaf.below("A_phrase-gls-en", "same", phrases, ENGLISH)
    words = eaf.below("A_word-txt-hau", "parts", phrases, WORDS)
    eaf.below("A_word-gls-en", "same", words, ["gloss"] * 7)
    eaf.below("A_word-pos-en", "same", words, LABELS)
    return eaf


def timed():
    eaf = Eaf()
    ref = eaf.top("ref", ["1", "2"])
    eaf.below("tx", "same", ref, TEXTS)
    words = eaf.below("wd", "timed", ref, SPACED)
    eaf.below("ps", "same", eaf.below("mb", "timed", words, MORPHS), MORPH_LABELS)
    eaf.top("Free Translation", ENGLISH, 100)
    return eaf


def unsplit():
    eaf = Eaf()
    eaf.below("English", "same", eaf.top("Amina", TEXTS), ENGLISH)
    return eaf


def flextext(labels=LABELS, more=""):
    def item(type, text, lang="en"):
        return f'<item type="{type}" lang="{lang}">{text}</item>' if text else ""

    rest = iter(labels)
    phrases = "".join(
        "<phrase><words>\n"
        + "".join(
            f"<word>{item('punct' if word == '.' else 'txt', word, 'hau')}"
            f"{item('gls', 'gloss')}{item('pos', next(rest))}</word>\n"
            for word in words
        )
        + f"</words>{item('gls', english)}{item('note', 'A note.')}{more}</phrase>"
        for words, english in zip(WORDS, ENGLISH, strict=True)
    )
    return (
        f"<document><interlinear-text>{item('title', 'A story')}<paragraphs><paragraph><phrases>"
        f"{phrases}</phrases></paragraph></paragraphs></interlinear-text></document>"
    )


def toolbox(width):
    """The second sentence is wrapped, and so is its translation."""

    def bundle(*words):
        lines = ["\\tx ", "\\mb ", "\\ps "]
        for word, morphs in words:
            lines[0] += word
            for morph, label in morphs:
                lines[1:] = lines[1] + morph, lines[2] + label
                end = max(map(width, lines[1:])) + 1
                lines[1:] = (line + " " * (end - width(line)) for line in lines[1:])
            end = max(map(width, lines)) + 1
            lines = [line + " " * (end - width(line)) for line in lines]
        return "".join(f"{line.rstrip()}\n" for line in lines)

    # With no hyphens, only the columns tell that `taf i` is one word.
    first = bundle(
        ("Ŋɔ́", [("ŋɔ́", "pro")]), ("tafi", [("taf", "v"), ("i", "v")]), ("gida.", [("gida", "n")])
    )
    second = (
        bundle(("Yaro", [("yaro", "n1")]))
        + "\n"
        + bundle(("ya-zo.", [("ya-", "pro"), ("zo", "v")]))
    )
    return (
        f"\\_sh v3.0  400  Text\n\\id Story\n\n\\ref s.1\n{first}\n\\ft She went home.\n"
        f"\\nt A note.\n\n\\ref s.2\n{second}\\ft The boy\ncame.\n"
    )


TYPED = (
    "\\t Ŋɔ́ tafi gida.\n\\m ŋɔ́ taf -i gida\n\\p pro v -asp n\n\\f She went home.\n"
    "\\t Yaro ya-zo.\n\\m yaro ya - zo\n\\p n pro- v\n\\f The boy came.\n"
)
FILES = {
    "speakers.eaf": with_speakers(),
    "toolbox.eaf": from_toolbox(),
    "flex.eaf": from_flex(),
    "timed.eaf": timed(),
    "story.flextext": flextext(),
    "bytes.txt": toolbox(lambda text: len(text.encode())),
    "characters.txt": toolbox(len),
    "typed.db": TYPED,
}


@pytest.fixture
def file(write):
    return lambda name, content=None: TextFile(write(name, str(content or FILES[name])))


def tags_of(file):
    treebank = read_treebank(file)
    return [treebank.tags[label] if label >= 0 else None for label in treebank.labels]


@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_pairs_words_and_tags(file, name):
    parallel = PairFile(file(name)).parallel()
    assert (parallel.source.lines, parallel.target.lines) == (ENGLISH, TEXTS)
    assert parallel.target.words.corpus.sentences() == WORDS
    assert read_document(file(name)).translations == ENGLISH
    assert tags_of(file(name)) == TAGS


def test_a_text_that_is_not_split_is_left_to_the_tokenizer(file):
    plain = "".join(f"\\ref x\n\\ft {e}\n\\tx {t}\n" for t, e in zip(TEXTS, ENGLISH, strict=True))
    for each in (file("a.eaf", unsplit()), file("a.txt", plain)):
        document = read_document(each)
        assert (document.lines, document.translations) == (TEXTS, ENGLISH)
        assert not document.words.corpus.word_count
        with pytest.raises(tagbridge.InputError, match="has no parts of speech"):
            read_treebank(each)


def test_tiers_that_are_named_for_their_speakers(file):
    def layout(*speakers):
        eaf = Eaf()
        for k, (name, speaker) in enumerate(zip("KW", speakers, strict=True)):
            text = eaf.top(name, [TEXTS[k]], 1000 * k, speaker)
            eaf.below(f"{name}-English", "same", text, [ENGLISH[k]], speaker)
            eaf.below(f"{name}-IPA", "same", text, ["a b"], speaker)
        return PairFile(file("a.eaf", eaf))

    for parallel in (layout("Kande", "Wada").parallel(), layout("", "").parallel("*-English,K+W")):
        assert (parallel.source.lines, parallel.target.lines) == (ENGLISH, TEXTS)


def test_a_folder_of_interlinear_texts_is_one_corpus(file, tmp_path):
    for name in ("story.flextext", "timed.eaf"):
        file(name)
    parallel = PairFile(TextFile(tmp_path)).parallel()
    assert (parallel.source.lines, parallel.target.lines) == (ENGLISH * 2, TEXTS * 2)
    assert parallel.target.words.corpus.sentences() == WORDS * 2


def test_a_mark_that_is_a_letter_stays_in_its_word(file):
    text = "\\tx ka:ta mi:na so:ri “ba: tu.”\n\\ps n n n n v\n"
    (words,) = read_document(file("a.txt", text)).words.corpus.sentences()
    assert words == ["ka:ta", "mi:na", "so:ri", "“", "ba:", "tu", ".", "”"]


def test_sides_choose_and_the_message_lists_what_there_is(file):
    both = file("a.flextext", flextext(more='<item type="gls" lang="fr">Bon.</item>'))
    with pytest.raises(tagbridge.InputError, match=r"languages are hau, en, fr; .*--sides en,hau"):
        PairFile(both).parallel()
    pairs = PairFile(both)
    french, english = pairs.parallel("fr"), pairs.parallel("en,hau")
    assert (french.source.lines, english.source.lines) == (["Bon."] * 2, ENGLISH)
    assert french.target is english.target
    assert pairs.parallel("hau,en").target.lines == ENGLISH
    with pytest.raises(tagbridge.InputError, match="has no one language named 'de'"):
        pairs.parallel("de,hau")


def test_markers_of_ones_own(file):
    own = file(
        "a.txt", TYPED.replace("\\t ", "\\hau ").replace("\\f ", "\\en ").replace("\\p ", "\\c1 ")
    )
    with pytest.raises(tagbridge.InputError, match="its markers are hau, m, c1, en"):
        read_document(own)
    assert PairFile(own).parallel("\\en,\\hau").source.lines == ENGLISH
    assert read_document(own, "hau,pos=c1").tagged("upos").tags == tuple(sorted(set(TAGS)))
    assert read_document(file("typed.db"), ["1,2"]).lines == TEXTS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('ANNOTATION_REF="a1"', 'ANNOTATION_REF="a99"', r"line \d+: .*'a99', which is missing"),
        ('TIER_ID="Amina"', 'TIER_ID="Amina" PARENT_REF="English"', r"line \d+: .*no top tier"),
        ("</TIER>", "", r"line \d+: broken XML"),
    ],
)
def test_a_damaged_elan_file_is_named(file, old, new, message):
    with pytest.raises(tagbridge.InputError, match=message):
        read_document(file("a.eaf", str(unsplit()).replace(old, new)))


def copied(file, tag="X"):
    document = read_document(file)
    text = split_lines(document, learned_tokenizer([document]), False)
    return tagged_copy(file, None, text, [tag] * text.corpus.word_count)


@pytest.mark.parametrize("layout", [with_speakers, from_toolbox, from_flex, timed, unsplit])
def test_tags_go_back_into_a_new_tier(file, layout):
    before = ElementTree.fromstring(str(layout()))
    copy = copied(file("once.eaf", copied(file("a.eaf", layout()), "SYM")))
    after = ElementTree.fromstring(copy)
    old = [tier for tier in after.iter("TIER") if "tagbridge" not in tier.get("TIER_ID")]
    assert [(t.attrib, [*t.itertext()]) for t in old] == [
        (t.attrib, [*t.itertext()]) for t in before.iter("TIER")
    ]
    ids = [each.get("ANNOTATION_ID") for each in after.iterfind("TIER/ANNOTATION/*")]
    assert len(ids) == len(set(ids))
    order = ["HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "CONSTRAINT"]
    assert [each.tag for each in after] == sorted((each.tag for each in after), key=order.index)
    again = read_document(file("b.eaf", copy), "pos=tagbridge-pos2")
    assert again.lines == TEXTS
    assert set(again.tagged("upos").tags) - {"PUNCT"} == {"X"}


def test_categories_go_back_as_guesses_and_replace_no_ones_work(file):
    copy = copied(file("a.flextext", flextext(["", *LABELS[1:]])))
    items = ElementTree.fromstring(copy).findall(".//word/item[@type='pos']")
    assert [item.text for item in items] == ["X", "v", "n", "n", "vi"]
    assert items[0].get("analysisStatus") == "guessByStatisticalAnalysis"
    assert tags_of(file("b.flextext", copy)) == [None, *TAGS[1:]]


def test_published_files(data):
    komi = PairFile(TextFile(data / "field/komi.eaf.gz")).parallel("eng")
    assert (len(komi.target.lines), komi.source.lines[-2]) == (23, "Understood.")
    apalai = PairFile(TextFile(data / "field/apalai.flextext.gz")).parallel()
    assert apalai.target.lines[0] == "Sero kaikuxi a ahno ekahmatopõpyry."


def test_toolbox_words_with_nothing_under_them(file):
    gaps = "\\tx ab   cd   ef ,  gh\n\\ps n         v     ***\n\\ft x\n\\tx ab , cd\n\\ps n v\n"
    assert tags_of(file("a.txt", gaps)) == [
        "NOUN",
        None,
        "VERB",
        "PUNCT",
        None,
        "NOUN",
        "PUNCT",
        "VERB",
    ]
