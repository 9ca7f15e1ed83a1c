"""A file that a release saved keeps giving what it gave then."""

import json

import pytest

from tagbridge.aligners.contract import ALIGNERS
from tagbridge.taggers.contract import TAGGERS
from tagbridge.taggers.features import FEATURES
from tests import pinned

FILES = sorted(path for path in pinned.FOLDER.glob("format-*/*") if path.suffix in pinned.READERS)


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_pinned_file_gives_its_outputs(path):
    wanted = json.loads((path.parent / "outputs.json").read_text("utf-8"))[path.name]
    found = pinned.outputs(path)
    # An encoder's precision depends on the processor.
    slack = 0.05 if "encoder" in path.name else 0.002
    assert found.pop("confidences") == pytest.approx(wanted.pop("confidences"), abs=slack)
    assert found == wanted


def test_every_kind_of_part_is_pinned():
    headers = "".join(path.read_bytes()[:200_000].decode(errors="ignore") for path in FILES)
    kinds = [*TAGGERS, *TAGGERS.internal, *FEATURES, *ALIGNERS]
    assert [kind for kind in kinds if rf"\"name\":\"{kind}\"" not in headers] == []
