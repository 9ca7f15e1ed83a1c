"""Words are split as the language writes them."""

import json
import random
from dataclasses import replace

import pytest

import tagbridge
from tagbridge import Lines, Tagged
from tagbridge.errors import InputError, UsageError
from tagbridge.formats.documents import Document
from tagbridge.formats.parallel import pair_by_line
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.pipeline.inputs import Corpora
from tagbridge.pipeline.splitting import target_tokenizer
from tagbridge.text.tokenize.describing import spelling_messages
from tagbridge.text.tokenize.learning import tokenizer_from_text, tokenizer_from_treebank
from tagbridge.text.tokenize.teaching import taught_by_text, taught_by_words, taught_splits
from tagbridge.text.tokenize.tokenizer import Tokenizer, split_at_spaces

NOUNS = ["cow", "hen", "boy", "aunt", "crab", "owl", "moth", "seal", "toad", "cook", "twin", "elk"]
VERBS = ["bites", "greets", "paints", "warns", "lifts", "hides"]
STEMS = [f"{c}{v}{d}o" for c, d in zip("bdgklm", "nprstw", strict=True) for v in "aiu"]


def corpus(spell, template="{} {} {}.", count=120):
    """English, and a language whose nth word is `spell(n, stem)`."""
    words = {w: spell(n, s) for n, (w, s) in enumerate(zip(NOUNS + VERBS, STEMS, strict=True))}
    draw = random.Random(0).choice
    rows = [(draw(NOUNS), draw(VERBS), draw(NOUNS)) for _ in range(count)]
    source = ["The {} {} the {}.".format(*row) for row in rows]
    return source, [template.format(*map(words.get, row)) for row in rows]


def learned(source, target, **options):
    parallel = pair_by_line(Document("source", source), Document("target", target))
    return saved(target_tokenizer([parallel], [], Corpora(**options)))


def saved(tokenizer):
    return Tokenizer.from_json(json.loads(json.dumps(tokenizer.to_json())))


def split(tokenizer, line):
    return "|".join(tokenizer.tokenize([line]).corpus.words())


def tagged(*sentences):
    rows = [[(word, "X") for word in sentence.split("|")] for sentence in sentences]
    return read_treebank(TextFile(Tagged(rows))).text


def conllu(write, *rows):
    """Each row is an ID and a form, with a + if no space follows."""
    lines = []
    for row in rows:
        number, form = row.split()
        misc = "SpaceAfter=No" if form.endswith("+") else "_"
        lines.append(f"{number}\t{form.rstrip('+')}\t_\tX\t_\t_\t_\t_\t_\t{misc}\n")
    return read_treebank(TextFile(write("a.conllu", "".join(lines)))).text


@pytest.mark.parametrize(
    ("spell", "line", "expected"),
    [
        (lambda n, s: s.replace("i", "+"), "b+no +ka z+ 2+2.", "b+no|+ka|z+|2|+|2|."),
        (lambda n, s: s + "'" * (n % 2), "bino' zeze’, bano.", "bino'|zeze’|,|bano|."),
        (lambda n, s: "'" * (n % 2) + s, "'bino ‘zeze bano.", "'bino|‘zeze|bano|."),
        (lambda n, s: ["!", "||", "#", ""][n % 4] + s, "!ze ||ze #ze bano!", "!ze|||ze|#ze|bano|!"),
        (lambda n, s: s.replace("a", "a:"), "ba:no bino: ze:ze 10:30", "ba:no|bino|:|ze:ze|10:30"),
        (lambda n, s: ["-", '"', "="][n % 3] + s, '-ze "ze =ze - a-b', '-ze|"ze|=ze|-|a-b'),
        (lambda n, s: s.replace("i", 'i"'), '"zi"ze bano"', '"|zi"ze|bano|"'),
        (lambda n, s: s + "'" * (n == 1), "'bano bino'' bano'", "'|bano|bino'|'|bano|'"),
        (lambda n, s: s + ":" * (n % 2), "bino: bano: zeze: gano", "bino:|bano|:|zeze:|gano"),
    ],
)
def test_marks_that_are_letters_stay_in_their_words(spell, line, expected):
    assert split(learned(*corpus(spell)), line) == expected


@pytest.mark.parametrize(
    "template",
    [
        "{} {} {}!",
        '-{} "{}" {}.',
        "'{} {}' {}.",
        "{}: {} {}?",
        "{}—{} {}.",
        "¿{} {}, {}?",
        "{} ({}) {}:",
        "{}/{} {}",
    ],
)
def test_punctuation_is_no_letter(template):
    source, target = corpus(lambda n, stem: stem, template)
    plain = corpus(lambda n, stem: stem, count=200)
    assert not learned(source + plain[0], target + plain[1]).letters.marks


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("'bino' dapo' bano' gano", "'|bino'|dapo'|bano|'|gano"),
        ("‘bano bino’’ zeze’", "‘|bano|bino’|’|zeze’"),
        ("'zeze' bano.' zaza'", "'|zeze'|bano|.|'|zaza'"),
    ],
)
def test_a_quotation_mark_is_told_from_the_letter(line, expected):
    assert split(learned(*corpus(lambda n, stem: stem + "'" * (n % 2))), line) == expected


def test_given_letters_replace_the_learned():
    pairs = corpus(lambda n, stem: stem.replace("i", "+"))
    assert spelling_messages(learned(*pairs)) == ["+ is a letter here."]
    assert split(learned(*pairs, letters="’="), "b+no =a a'") == "b|+|no|=a|a'"
    assert not learned(*pairs, letters="").letters.marks
    with pytest.raises(UsageError, match="--letters"):
        learned(*pairs, letters="plus")


@pytest.mark.parametrize("word", ["ta˧˥", "o꞉", "꞊ga", "˗do", "ի՞նչ", 'תנ"ך', "tagbridge.org"])
def test_unicode_knows_some_letters(word):
    assert split(Tokenizer(), f"({word}, a)") == f"(|{word}|,|a|)"


def test_other_separators_part_words():
    assert split(Tokenizer(), "አንድ፡ሁለት፡፡ 10፡30 a\u200bb") == "አንድ|ሁለት|፡፡|10|፡|30|a|b"
    assert split(Tokenizer(), "ཁོ་འགྲོ།") == "ཁོ|འགྲོ|།"
    assert split(Tokenizer(unspaced=True), "ខ្ញុំស្រលាញ់\u200bអ្នក ខ្ញុំទៅ") == "ខ្ញុំស្រលាញ់|អ្នក|ខ្ញុំទៅ"


def test_elisions_are_split_one_way():
    lines = [f"a ko k'{host} ye, {host} n'{host} fo {host} {host}" for host in "auoi"] * 3
    tokenizer = tokenizer_from_text([*lines, "a t'a fe"])
    assert split(tokenizer, "k'a N'u t'o") == "k'|a|N'|u|t'|o"


def test_a_hyphenated_article_is_split_off_and_a_compound_is_not():
    source, target = corpus(lambda n, s: s if n != 3 else "zu-zo", "il-{} {} il-{}.", 200)
    bare = corpus(lambda n, s: s, count=100)
    source += [line.replace("The ", "").replace("the ", "") for line in bare[0]]
    assert split(learned(source, target + bare[1]), "Il-bano zu-zo") == "Il-|bano|zu-zo"


def test_a_letter_with_a_translation_of_its_own_is_split_off():
    draw = random.Random(0)
    words = ["".join(draw.choices("גדזחטסעפצקר", k=4)) for _ in range(150)]
    rows = [draw.sample(range(150), 4) for _ in range(600)]
    source = ["w{} w{} and w{} w{}".format(*row) for row in rows]
    target = ["{} {} ו{} {}".format(*(words[k] for k in row)) for row in rows]
    text = learned(source, target).tokenize([f"ו{words[0]} {words[1]}"])
    assert text.corpus.words() == ["ו", words[0], words[1]]
    assert text.tokens.words() == [f"ו{words[0]}", words[1]]


TIBETAN = [f"{a}་{b}" for a, b in zip("ཀཁགངཅཆཇཉཏཐདནཔཕབམཙཚ", "ཞཟའཡརལཤསཧཨཛཝཊཋཌཎཥཪ", strict=True)]
SHAN = [f"{c}ၢ{d}်း" for c in "ၵၶၸၺၼၽ" for d in "ၼမင"]


def test_syllables_that_share_a_translation_are_one_word():
    tokenizer = learned(*corpus(lambda n, _: TIBETAN[n], "{}་{}་{}།"))
    assert split(tokenizer, "{}་{}་{}།".format(*TIBETAN)) == "{}|{}|{}|།".format(*TIBETAN)
    tokenizer = learned(*corpus(lambda n, _: SHAN[n], "{}{}{}။"))
    assert split(tokenizer, "{}{}{}။".format(*SHAN[::6])) == "{}|{}|{}|။".format(*SHAN[::6])


def test_a_dictionary_that_does_not_fit_the_language_is_refused():
    pytest.importorskip("icu4py")
    pairs = corpus(lambda n, _: "ឃឈឋឍ"[n % 4] + "ឌឆង"[n % 3] + "ឹឃ" * (n % 2), "{} {} {}។")
    with pytest.raises(InputError, match="single letters"):
        learned(*pairs)


def test_text_without_spaces_is_refused():
    pairs = corpus(lambda n, stem: stem * 2, "{}{}{}.")
    with pytest.raises(InputError, match=r"no spaces between its words.*U\+200B"):
        learned(*pairs)
    assert learned(*pairs, pretokenized="target")


@pytest.mark.parametrize(
    ("sentences", "line", "expected"),
    [
        (["học sinh|đi|học"], "Học sinh học.", "Học sinh|học|."),
        (["ཁོ|སློབ་གྲྭ|འགྲོ"] * 2, "ཁོ་སློབ་གྲྭ་འགྲོ།", "ཁོ|སློབ་གྲྭ|འགྲོ|།"),
        (["ཁོ་|སློབ་གྲྭ་|འགྲོ"], "ཁོ་སློབ་གྲྭ་འགྲོ།", "ཁོ་|སློབ་གྲྭ་|འགྲོ|།"),
        (["ၵဝ်|ၵႂႃႇ|ႁူင်းႁဵၼ်း"], "ၵဝ်ၵႂႃႇႁူင်းႁဵၼ်း။", "ၵဝ်|ၵႂႃႇ|ႁူင်းႁဵၼ်း|။"),
        (["l'|eau|dort|."], "L'ami dort.", "L'|ami|dort|."),
        (["k+a|m+|p+ta|t+ka|."], "n+ka z+.", "n+ka|z|+|."),
    ],
)
def test_a_treebank_teaches_its_words(sentences, line, expected):
    assert split(saved(tokenizer_from_treebank(tagged(*sentences))), line) == expected


def test_gold_teaches_multiword_tokens_and_overrules_what_was_learned(write):
    gold = conllu(write, "1-2 du", "1 de", "2 le", "3 n'ani", "4 n'aso", "5 ba+", "6 -la")
    text = taught_by_text(Tokenizer(prefixes=frozenset({"n'"})), gold).tokenize(["Du n'ano ba-la"])
    assert text.corpus.words() == ["De", "le", "n'ano", "ba", "-la"]
    assert text.tokens.words() == ["Du", "n'ano", "ba", "-la"]


def test_a_dictionary_teaches_its_words():
    tokenizer = saved(taught_by_words(Tokenizer(), ["cà phê", "d'", "ta:ki", "yes,"]))
    assert split(tokenizer, "Cà phê d'or ta:ki yes, cà") == "Cà phê|d'|or|ta:ki|yes|,|cà"


def test_the_later_of_two_splits_wins():
    rules = [("a b", ["a b"]), ("nakuja", ["na", "kuja"]), ("c d", ["c d"])]
    tokenizer = taught_splits(taught_splits(Tokenizer(), rules), [("c d", ["c", "d"])])
    assert split(tokenizer, "a b Nakuja c d") == "a b|Na|kuja|c|d"


@pytest.mark.filterwarnings("ignore:.*repeats")
def test_induce_says_what_it_learned_and_is_taught_by_its_dictionary(cli, tmp_path):
    source, target = corpus(lambda n, stem: stem.replace("i", "+"))
    tags = ["DET", "NOUN", "VERB", "DET", "NOUN", "PUNCT"]
    treebank = [list(zip([*line[:-1].split(), "."], tags, strict=True)) for line in source]
    model = tagbridge.induce(
        Tagged(treebank), Lines(source), Lines(target), dictionary={"ze ze": ["NOUN"]}
    )
    assert [word for word, _ in model.tag_text("b+no ze ze.")[0]] == ["b+no", "ze ze", "."]
    assert "+ is a letter here." in model.record["messages"]
    model.save(tmp_path / "a.tagger")
    assert cli("info", tmp_path / "a.tagger").out.count("+ is a letter here.") == 1


def test_one_side_may_be_pretokenized():
    pairs = Lines(["a, b"] * 3), Lines(["c, d"] * 3)
    found = tagbridge.align(*pairs, pretokenized="target", unchecked=True).words()
    assert next(iter(found)) == (["a", ",", "b"], ["c,", "d"])


def test_pretokenized_words_part_only_at_spaces_and_tabs():
    found = split_at_spaces(["a\t2\u202f500 \xa0 b\xa0c", "d"]).corpus.sentences()
    assert found == [["a", "2\u202f500", "b\xa0c"], ["d"]]


def test_a_stop_inside_a_sentence_stays_with_its_word():
    assert (
        split(Tokenizer(), "ca. ten, 3. mai etc., no. End.") == "ca.|ten|,|3.|mai|etc.|,|no|.|End|."
    )


def test_a_long_run_of_flags_is_split_in_pairs():
    assert Tokenizer().tokenize(["🇲🇽" * 100_000]).corpus.words() == ["🇲🇽"] * 100_000


def test_the_first_rules_are_kept():
    first = saved(replace(Tokenizer(), version=1))
    assert split(first, "ta˥ ཁོ་འགྲོ ca. so a\u200bb") == "ta|˥|ཁོ|་|འགྲོ|ca|.|so|a\u200bb"


def test_saved_rules_list_no_words():
    tokenizer = learned(*corpus(lambda n, stem: stem + "'" * (n % 2)))
    assert tokenizer.is_word("bino'")
    assert "bino" not in json.dumps(tokenizer.to_json())


@pytest.mark.parametrize(
    "change",
    [
        {"version": 3},
        {"letters": ["a", "", ""]},
        {"prefixes": [""]},
        {"endings": {"a": "b"}},
        {"stops": {}},
        {"hashed": {"exceptions": {"a": [True, [2, 1], "b"]}}},
    ],
)
def test_nonsense_is_refused(change):
    with pytest.raises(ValueError, match="rules are not valid"):
        Tokenizer.from_json(Tokenizer().to_json() | change)
