from typing import NamedTuple

import pytest
from hypothesis import settings

import tagbridge
from benchmarks.data import DATA
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.cli.main import run
from tagbridge.runtime.jit import COMPILING

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def error(self):
        """The one line that a refusal prints."""
        assert self.status in (1, 2)
        *warnings, last = self.err.splitlines()
        assert all(line.startswith("warning: ") for line in warnings)
        assert last.startswith("error: ")
        return last


@pytest.fixture
def cli(capfd):
    """Run the command line in this process."""

    def call(*arguments):
        capfd.readouterr()
        status = run(list(map(str, arguments)))
        out, err = capfd.readouterr()
        return Outcome(status, out, err.replace(f"{COMPILING}\n", ""))

    return call


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return written


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("needs the public data that TAGBRIDGE_DATA names")
    return DATA


@pytest.fixture(scope="session")
def toy_inputs():
    return ["--treebank", TREEBANK, "--source", SOURCE, "--target", TARGET]


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory):
    """The file of a Spanish tagger induced from the toy sample."""
    path = tmp_path_factory.mktemp("toy") / "spanish.tagger"
    tagbridge.induce(TREEBANK, SOURCE, TARGET).save(path)
    return path
