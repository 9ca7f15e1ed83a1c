"""Sources that are picked for the user: from a folder, or by name."""

import shutil

import pytest

import tagbridge
from tagbridge import Tagged
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tests.test_prepared import sentences


def cipher(text, key):
    return text.translate(str.maketrans("aeiou", key))


def ciphered_treebank(key):
    return Tagged([[(cipher(w, key), tag) for w, tag in each] for each in sentences(TREEBANK)])


@pytest.fixture
def folders(tmp_path):
    """English, English in cipher, and a language whose text translates nothing."""
    tagged, texts = tmp_path / "tagged", tmp_path / "texts"
    tagged.mkdir(), texts.mkdir()
    english = SOURCE.read_text("utf-8")
    shutil.copy(TREEBANK, tagged / "eng.train.txt")
    shutil.copy(GOLD, tagged / "eng.test.txt")
    shutil.copy(SOURCE, texts / "eng.txt")
    for name, key in (("bad", "ouaei"), ("cip", "eioua")):
        for part in ("dev", "test"):
            (tagged / f"{name}.{part}.conllu").write_text(ciphered_treebank(key).content(), "utf-8")
    (texts / "cip.txt").write_text(cipher(english, "eioua"), "utf-8")
    (texts / "bad.txt").write_text("\n".join(cipher(english, "ouaei").splitlines()[::-1]), "utf-8")
    shutil.copy(GOLD, tagged / "spa.txt")
    shutil.copy(TARGET, texts / "spa.txt")
    return tagged, texts


def test_folders_pair_by_name_and_the_best_sources_vote(cli, folders, tmp_path):
    tagged, texts = folders
    inputs = ["--treebank", tagged, "--source", texts, "--target", texts / "spa.txt"]
    outcome = cli("induce", *inputs, "--most-sources", 2, "-o", tmp_path / "m")
    assert "Of 3 sources on offer" in outcome.err
    assert "Sources that counted: eng.train.txt" in outcome.err
    names = [each["name"] for each in tagbridge.load(tmp_path / "m").record["sources"]]
    assert names == ["eng.train.txt", "cip.dev.conllu+cip.test.conllu"]
    assert tagbridge.evaluate(tmp_path / "m", GOLD).accuracy > 90


def test_folders_that_share_no_name_are_refused(folders, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(tagbridge.InputError, match="shares no name"):
        tagbridge.induce(folders[0], tmp_path / "empty", TARGET)


def test_a_bible_alone_is_enough(cli, mirror, tmp_path, write):
    english = SOURCE.read_text("utf-8")
    french = ciphered_treebank("eioua").content(), cipher(english, "eioua").splitlines()
    mirror.add_source("fra", *french)
    outcome = cli("induce", "--target", "ebible:hausa", "-o", tmp_path / "m")
    assert "MB, once." in outcome.err
    assert "could not be had: Spanish" in outcome.err
    assert len(tagbridge.load(tmp_path / "m").record["sources"]) == 2
    assert tagbridge.evaluate(tmp_path / "m", GOLD).accuracy > 90

    verses = cipher(english, "ouaei").splitlines()[:31]
    related = write("rel.tsv", "".join(f"GEN 1:{k}\t{v}\n" for k, v in enumerate(verses, 1)))
    own = ["--treebank", write("rel.conllu", ciphered_treebank("ouaei").content())]
    own += ["--source", related, "--more-sources"]
    outcome = cli("induce", "--target", "ebible:hausa", *own, "-o", tmp_path / "m")
    assert "rel.conllu" in outcome.err.partition("Sources that counted:")[2]
    assert "English" not in outcome.err.partition("MB, once.")[0].rpartition("\n")[2]


def test_other_text_alone_is_told_what_it_needs(cli, tmp_path):
    assert "is no Bible" in cli("induce", "--target", TARGET, "-o", tmp_path / "m").error
