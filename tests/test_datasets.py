"""Data by name, from a server on loopback."""

import json
import time

import pytest

import tagbridge
from tagbridge.api.demo import GOLD
from tagbridge.datasets import ebible, names, store, ud
from tagbridge.datasets.sources import SOURCES
from tests.mirror import bible

ARCHIVE = ud.ARCHIVE.format("UD_English-EWT")
HAUSA = f"{ebible.INTACT}/corpus/hau-hausa.txt"
NAMES = ("--treebank", "ud:en_ewt", "--source", "ebible:engwebp", "--target", "ebible:hausa")


def last_line(outcome):
    assert outcome.status == 1
    return outcome.err.splitlines()[-1]


def test_each_file_is_downloaded_once_and_shows_its_licence(cli, mirror, tmp_path):
    outcome = cli("induce", *NAMES, "-o", tmp_path / "m")
    assert outcome.err.count("UD_English-EWT 2.17, licence: CC BY-SA 4.0") == 1
    assert "CC BY-SA 4.0; Copyright © 2020 Biblica, Inc." in outcome.err
    assert sorted(mirror.asked) == sorted(mirror.files)
    assert tagbridge.evaluate(tmp_path / "m", GOLD).accuracy > 85
    mirror.stop()
    assert tagbridge.analyze("ud:en_ewt:test").languages[0].sentences == 5


def test_the_pieces_of_a_split_are_joined(mirror, toy_inputs):
    named, own = (tagbridge.analyze(each).languages[0] for each in ("ud:en_ewt", toy_inputs[1]))
    assert (named.sentences, named.tags) == (own.sentences, own.tags)


def test_search(cli, mirror):
    def names(*words):
        return [each["name"] for each in json.loads(cli("data", *words, "--json").out)]

    assert names("HAUSA") == ["ebible:hausa"]
    assert names("eng") == ["ud:en_ewt", "ebible:engwebp"]
    assert names("ud:") == ["ud:en_ewt", "ud:no_bokmaal", "ud:sga_dipsgg"]
    assert "ebible:arb-vd  Arabic    Public Domain  7,957 verses" in cli("data", "van", "dyck").out


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ud:en_etw", "did you mean ud:en_ewt?"),
        ("ud:en_ewt:dev", "has no dev part; use ud:en_ewt:train or ud:en_ewt:test"),
        ("ud:en_ewt:all", "the parts of a treebank are train, dev, test"),
        ("ud:no_bokmaal", "r2.17.tar.gz: the server answered 404 Not Found"),
        ("ebible:arb-vd", "corpus/arb-arb_vd.txt: the server answered 404"),
        ("ebible:../hausa", "there is no such data"),
    ],
)
def test_a_name_that_leads_nowhere(cli, mirror, name, expected):
    assert expected in last_line(cli("analyze", name))


@pytest.mark.parametrize("place", [ARCHIVE, HAUSA, f"{ud.CATALOGUES}/codes_and_flags.yaml"])
@pytest.mark.parametrize("fault", ["cut", "cut and said to be whole", "a login page"])
def test_a_bad_download_is_not_kept(cli, mirror, tmp_path, place, fault):
    whole = mirror.files[place]
    if fault == "cut":
        mirror.cut.add(place)
    else:
        mirror.files[place] = b"<p>Log in</p>" if fault == "a login page" else whole[:20]
    assert place in last_line(cli("project", *NAMES, "-o", tmp_path / "out"))
    mirror.files[place], mirror.cut = whole, set()
    assert cli("project", *NAMES, "-o", tmp_path / "out").status == 0


def test_no_network(cli, mirror):
    mirror.stop()
    assert "cannot be reached; check the network" in last_line(cli("analyze", "ud:en_ewt"))


def test_a_private_bible_is_not_offered(mirror):
    assert "ebible:closed" not in [each.name for each in tagbridge.data()]


def test_a_file_is_named_by_its_id_and_a_link_overrules_a_licence(mirror):
    link = "http://creativecommons.org/licenses/by-sa/4.0/"
    mirror.add_bible("abcNT", "xyz", "Other", ["Text."], f"Public Domain\t4.0\t{link}")
    assert tagbridge.data("abcNT")[0].licence.startswith("CC BY-SA 4.0")
    assert names.fetch("ebible:abcNT").read_text().startswith("Text.")
    assert mirror.asked[-1].endswith("/abc-abcNT.txt")


def test_a_blank_bible_is_refused_and_a_late_one_is_found(cli, mirror, toy_model):
    late = HAUSA.replace(ebible.INTACT, ebible.REPOSITORY)
    whole = mirror.files[HAUSA]
    mirror.files[HAUSA] = mirror.files[late] = bible([""])
    assert "is blank in the eBible corpus" in last_line(cli("tag", toy_model, "ebible:hausa"))
    del mirror.files[HAUSA]
    mirror.files[late] = whole
    outcome = cli("tag", toy_model, "ebible:hausa")
    assert "perro" in outcome.out
    assert "a late addition" in outcome.err


def test_a_busy_server_is_asked_again_when_it_says(cli, mirror, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    mirror.faults[ARCHIVE], mirror.retry_after = [429, 503], "7"
    assert cli("analyze", "ud:en_ewt").status == 0
    assert waits == [7, 7]
    mirror.faults[HAUSA], mirror.retry_after = [502] * 9, None
    assert "502 Bad Gateway, 5 times" in last_line(cli("analyze", "ebible:hausa"))
    assert mirror.asked.count(HAUSA) == store.RETRIES + 1


def test_a_failure_of_tls_or_of_the_proxy_is_named(cli, mirror, monkeypatch):
    monkeypatch.setenv("TAGBRIDGE_MIRROR", mirror.url.replace("http:", "https:"))
    assert "certificate" in last_line(cli("data"))
    mirror.stop()
    monkeypatch.setenv("TAGBRIDGE_MIRROR", mirror.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", mirror.url)
    assert "the proxy refused or cannot be reached" in last_line(cli("data"))


def test_a_source_is_cached_once_both_its_parts_are(mirror):
    spanish = next(each for each in SOURCES if each.code == "spa")
    mirror.add_source("spa", "1\tsol\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n", ["Sol."])
    for name in (spanish.treebank, spanish.bible):
        assert not spanish.is_cached()
        names.fetch(name)
    assert [each for each in SOURCES if each.is_cached()] == [spanish]
