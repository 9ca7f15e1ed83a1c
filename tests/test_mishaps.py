"""Damaged caches, odd file names and signals."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tests.tiny_encoder import tiny_encoder

KERNEL = "def double(number):\n    return 2 * number\n"
# The tagger is written, and threads are at work, when the signal comes.
TERMINATED = """
import os, signal, sys, time
from tagbridge.cli.main import main
from tagbridge.runtime.threads import run_all, use_threads

def work(item):
    if item == 2:
        os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(0.05)

def fsync(_):
    with use_threads(2):
        run_all(work, range(10_000))

os.fsync = fsync
main()
"""


def garbled(content):
    middle = len(content) // 3
    return content[:middle] + bytes(64) + content[middle + 64 :]


@pytest.fixture
def fresh_kernel(tmp_path, monkeypatch):
    """Runs a kernel as a new process would, and says whether it came from the cache."""
    import runpy

    import numba

    from tagbridge.runtime.jit import kernel

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "doubling.py").write_text(KERNEL)

    def run():
        double = kernel(runpy.run_path(str(tmp_path / "doubling.py"), run_name="os")["double"])
        assert double(21) == 42
        return bool(double.entry.stats.cache_hits)

    return run


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda _: b"", lambda whole: whole[:-40], garbled])
def test_a_damaged_kernel_is_compiled_again(fresh_kernel, tmp_path, suffix, damage):
    assert not fresh_kernel()
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert [fresh_kernel(), fresh_kernel()] == [False, True]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_cache_that_cannot_be_written_is_done_without(fresh_kernel, tmp_path, suffix):
    fresh_kernel()
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.unlink()
    file.mkdir()
    assert [fresh_kernel(), fresh_kernel()] == [False, False]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8(cli, tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    target, model = (folder / os.fsdecode(name) for name in (b"espa\xf1ol.txt", b"\xf1.tagger"))
    shutil.copy(TARGET, target)
    inputs = "--treebank", TREEBANK, "--source", SOURCE
    report = "--report", folder / ".report.html"
    assert cli("induce", *inputs, "--target", target, "-o", model, *report).status == 0
    assert "espa\N{REPLACEMENT CHARACTER}ol.txt" in cli("info", model).out
    assert "Source word" in cli("explain", model, "perro").out
    assert "perro" in cli("tag", model, target).out
    for _ in range(2):
        assert cli("batch", *inputs, "--targets", folder, "-o", tmp_path / "out").status == 0
    tagbridge.prepare(TREEBANK, SOURCE, target).save(tmp_path / "corpus")
    assert tagbridge.Prepared.load(tmp_path / "corpus").sources


@pytest.mark.skipif(sys.platform == "win32", reason="there a process cannot catch the signal")
def test_sigterm_leaves_no_draft_and_the_earlier_model(toy_inputs, tmp_path):
    (tmp_path / "m").write_text("earlier")
    command = [sys.executable, "-c", TERMINATED, "induce", *toy_inputs, "-o", tmp_path / "m"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert ended.returncode == 128 + signal.SIGTERM
    assert "Traceback" not in ended.stderr
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("m", "earlier")]


def test_an_encoder_without_a_fast_tokeniser_is_refused(cli, tmp_path):
    folder = shutil.copytree(tiny_encoder(), tmp_path / "slow")
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "BertJapaneseTokenizer"}')
    options = "--tagger", "encoder", "--encoder", folder, "-o", tmp_path / "m"
    assert "has no fast tokeniser" in cli("train", TREEBANK, *options).error
