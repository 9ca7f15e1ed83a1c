"""Data by name, from a server on loopback."""

import json

import pytest

import tagbridge
from tagbridge.api.demo import GOLD
from tagbridge.datasets import ebible, ud

ARCHIVE = ud.ARCHIVE.format("UD_English-EWT")
HAUSA = f"{ebible.REPOSITORY}/corpus/hau-hausa.txt"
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
