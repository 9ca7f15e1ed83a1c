"""A workspace of every released format opens whole."""

import json
import shutil

import pytest

import tagbridge
from tagbridge.workspace.manifest import FORMAT_VERSION
from tests.pinned_workspace import FOLDER, TEXT, outputs


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_it_gives_what_it_gave_and_goes_on_learning(version, tmp_path):
    work = tagbridge.open_workspace(shutil.copytree(FOLDER / f"format-{version}", tmp_path / "w"))
    pinned = json.loads((FOLDER / f"format-{version}.json").read_text("utf-8"))
    assert json.loads(json.dumps(outputs(work))) == pinned
    assert not (work.folder / "cache").exists(), "the saved model was not used"

    work.answer("gato", "INTJ")
    river, city = work.model().tag_text(TEXT)
    assert river[1] == ("gato", "INTJ")
    assert [word for word, _ in (*river[5:7], city[3])] == ["de", "l", "Nueva York"]
    assert [(hit.tags, hit.givers) for hit in work.search("cerca", own=True)] == [
        (["ADV"], ["person"])
    ]
    assert work.progress().count == 1
