from typing import NamedTuple

import pytest
from hypothesis import settings

import tagbridge
from benchmarks.data import DATA
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.cli.main import run
from tagbridge.runtime.jit import COMPILING
from tests.mirror import Mirror

NO_TREE = "\t_" * 6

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


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The toy sample under real names: as `ud:en_ewt`, `ebible:engwebp` and `ebible:hausa`."""
    sentences = [
        "".join(f"{k}\t{w}\t_\t{tag}{NO_TREE}\n" for k, (w, tag) in enumerate(rows, 1)) + "\n"
        for block in TREEBANK.read_text("utf-8").strip().split("\n\n")
        for rows in [map(str.split, block.splitlines())]
    ]
    files = {
        "en_ewt-ud-train-b.conllu": "".join(sentences[30:]),
        "en_ewt-ud-train-a.conllu": "".join(sentences[:30]),
        "en_ewt-ud-test.conllu": "".join(sentences[:5]),
        "not-to-release/en_ewt-ud-dev.conllu": "a draft",
    }
    server = Mirror(files, *(path.read_text("utf-8").splitlines() for path in (SOURCE, TARGET)))
    monkeypatch.setenv("TAGBRIDGE_MIRROR", server.url)
    monkeypatch.setenv("TAGBRIDGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.stop()
