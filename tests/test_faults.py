"""Interruptions, damaged models and input past the limits, tried on real processes."""

import gzip
import signal
import subprocess
import sys
import zipfile

import pytest

from benchmarks.processes import TAGBRIDGE
from tagbridge.api.demo import SOURCE, TARGET
from tagbridge.formats import modelfile
from tagbridge.formats.textfile import MAX_FILE_BYTES

resource = pytest.importorskip("resource")

MEGABYTE = 1 << 20
LINE = b"El perro come.\n"


def capped(arguments, **caps):
    def limit():
        for name, value in caps.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name.upper()}"), (value, value))

    command = [*TAGBRIDGE, *map(str, arguments), "--threads", "1"]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=limit, check=False)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_run_leaves_the_old_output(toy_model, write, stop):
    output = write("out.conllu", "old")
    with subprocess.Popen(
        [*TAGBRIDGE, "tag", toy_model, "-o", output],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        process.stdin.write(LINE * 20_000)  # more than a pipe holds, so tagging has begun
        process.stdin.flush()
        process.send_signal(stop)
        assert process.stderr.read() == b""
    assert process.returncode in (-signal.SIGKILL, 130)
    assert output.read_text() == "old"


def test_a_full_disk_leaves_the_old_model(toy_model, toy_inputs, write):
    model = write("model", "old")
    result = capped(["induce", *toy_inputs, "-o", model], fsize=1000)
    assert result.stderr.startswith(f"error: {model}: cannot be written")
    assert model.read_text() == "old"
    assert list(model.parent.iterdir()) == [model]


def test_a_closed_pipe_ends_quietly(toy_model, write):
    command = [*TAGBRIDGE, "tag", toy_model, write("a", LINE * 5000)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_an_output_never_replaces_an_input(cli, toy_model, toy_inputs, write, tmp_path):
    text, link = write("a.usfm", TARGET.read_bytes()), tmp_path / "link"
    link.symlink_to(text)
    for command in (
        ("tag", toy_model, text),
        ("tag", toy_model, tmp_path),
        ("align", "--source", SOURCE, "--target", text),
        ("align", "--parallel", text),
        ("project", *toy_inputs, "--text", text),
        ("induce", *toy_inputs, "--parallel", text),
        ("train", text),
    ):
        for output in (text, link):
            assert "choose another output" in cli(*command, "-o", output).error
    with text.open() as piped:
        command = [*TAGBRIDGE, "tag", toy_model, "-o", text]
        assert subprocess.run(command, stdin=piped, capture_output=True, check=False).returncode
    assert text.read_bytes() == TARGET.read_bytes()


def test_a_damaged_or_newer_model_is_refused_by_name(cli, toy_model, write, monkeypatch):
    whole = toy_model.read_bytes()
    altered = whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]
    for content in (whole[:-1], whole[:99], altered, whole.replace(b"NOUN", b"NUON")):
        error = cli("tag", write("m", content), TARGET).error
        assert "m: this tagger file is cut short or altered" in error
    monkeypatch.setitem(modelfile.FORMAT_VERSIONS, "tagger", 0)
    assert "from a newer tagbridge" in cli("tag", toy_model, TARGET).error


@pytest.mark.parametrize("definition", ['SYSTEM "secret.txt"', '"&e;&e;&e;"'])
def test_xml_entities_are_never_expanded(cli, write, definition):
    write("secret.txt", "hidden words")
    path = write("a.tmx", f"<!DOCTYPE tmx [<!ENTITY e {definition}>]><tmx>&e;</tmx>")
    assert "line 1: uses the XML entity 'e'" in cli("align", "--parallel", path).error


def swelling(block, times, opening=b""):
    """A small gzip file that unpacks to `block` many times over."""
    return gzip.compress(opening) + gzip.compress(block) * times


def swelling_archive(path):
    """Each book is within the limit, and compressed once more to hide its size."""
    book = swelling(b"a" * MEGABYTE + b"\n", MAX_FILE_BYTES // MEGABYTE // 20)
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(99):
            archive.writestr(f"{number}.txt", book)
    return path.read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on a process's data")
@pytest.mark.parametrize(
    ("name", "option", "content"),
    [
        ("line.gz", "--source", lambda _: swelling(b"a" * MEGABYTE, 9000)),
        ("lines.gz", "--source", lambda _: swelling(b"\n" * MEGABYTE, 9000)),
        ("books.zip", "--source", swelling_archive),
        ("text.usx.gz", "--source", lambda _: swelling(b"a\n" * MEGABYTE, 900, b"<usx>")),
        ("deep.usx.gz", "--source", lambda _: swelling(b"<a>" * MEGABYTE, 900)),
        ("tags", "--treebank", lambda _: "".join(f"a T{n}\n" for n in range(50_000))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(toy_inputs, write, tmp_path, name, option, content):
    arguments = list(toy_inputs)
    arguments[arguments.index(option) + 1] = write(name, content(tmp_path / name))
    result = capped(["induce", *arguments, "-o", tmp_path / "m"], cpu=20, data=2000 * MEGABYTE)
    assert result.returncode == 1
    assert name in result.stderr
    assert "limit" in result.stderr
