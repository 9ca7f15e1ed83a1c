"""Real Dask schedulers and workers on loopback give the results of a serial run."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK

distributed = pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """A scheduler and two workers, each a process that works in another folder than ours."""
    folder = tmp_path_factory.mktemp("dask")
    known = "--scheduler-file", str(folder / "scheduler.json")
    worker = "worker", "--nthreads", "1", "--no-nanny", "--local-directory", str(folder)
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *role, *known, *LOOPBACK],
            cwd=folder,
            stderr=subprocess.DEVNULL,
        )
        for role in (("scheduler", "--port", "0"), worker, worker)
    ]
    try:
        with distributed.Client(scheduler_file=known[1], set_as_default=False) as connected:
            connected.wait_for_workers(2, timeout=120)
            yield connected
    finally:
        for process in processes:
            process.kill()
            process.wait()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_files_are_tagged_as_in_one_process(cli, client, toy_model, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a.txt", "El perro come.\nLa casa es grande.\n")
    write("b.txt", "Un gato duerme.\n")
    write("bad.txt", b"caf\xe9\n")
    files = "a.txt", "bad.txt", "b.txt"
    cli("tag", toy_model, *files, "--folder", "here")
    outcome = cli(
        "tag", toy_model, *files, "--folder", "there", "--scheduler", client.scheduler.address
    )
    assert outcome.error == "error: 1 of 3 files failed: bad.txt"
    assert "bad.txt, line 1: not UTF-8" in outcome.err
    alone = {f"{name}.conllu": cli("tag", toy_model, f"{name}.txt").out.encode() for name in "ab"}
    assert contents(tmp_path / "there") == contents(tmp_path / "here") == alone


def test_a_folder_of_outputs_overwrites_no_input(cli, toy_model, write, tmp_path):
    rows = "1\tHola\t_\tINTJ\t_\t_\t_\t_\t_\t_\n\n"
    gold, text = write("a.conllu", rows), write("a.txt", "Hola\n")
    assert "is also an input" in cli("tag", toy_model, gold, "--folder", tmp_path).error
    assert (
        "would be written to" in cli("tag", toy_model, gold, text, "--folder", tmp_path / "o").error
    )
    assert gold.read_text() == rows


def test_rows_are_compared_on_a_local_cluster(cli, write, tmp_path):
    shutil.copy(TREEBANK, tmp_path / "gold.txt")
    system = '[[system]]\nname = "{0}"\ntrain.tagger = "{0}"\ntrain.treebank = "gold.txt"\n'
    experiment = write(
        "e.toml", 'test = "gold.txt"\n' + "".join(map(system.format, ("frequency", "crf")))
    )
    serial = cli("compare", experiment, "--cache", tmp_path / "a")
    spread = cli("compare", experiment, "--cache", tmp_path / "b", "--workers", 2)
    assert (spread.status, sorted(spread.err.splitlines())) == (0, sorted(serial.err.splitlines()))
    rows = [
        {
            name: json.loads(row) | {"seconds": 0, "cpu_seconds": 0}
            for name, row in contents(tmp_path / k).items()
        }
        for k in "ab"
    ]
    assert len(rows[0]) == 2
    assert rows[0] == rows[1]


def test_a_killed_worker_changes_no_model(client, tmp_path):
    targets = tmp_path / "texts"
    targets.mkdir()
    for number in range(12):
        text = TARGET.read_text("utf-8").replace("a", "a" + "x" * number)
        (targets / f"language{number}.txt").write_text(text, "utf-8")
    (targets / "short.txt").write_text("Una línea.\n", "utf-8")
    given, spread = (TREEBANK, SOURCE, targets), tmp_path / "spread"
    tagbridge.batch(*given, tmp_path / "serial")
    process_of = client.run(os.getpid)
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(tagbridge.batch, *given, spread, scheduler=client.scheduler.address)
        wait_for(lambda: any(spread.glob("*.tagger")))
        busy = wait_for(lambda: [worker for worker, jobs in client.processing().items() if jobs])
        os.kill(process_of[busy[0]], signal.SIGKILL)
        assert [each.name for each in run.result() if each.status != "built"] == ["short"]
    assert len(client.run(os.getpid)) == 1
    assert contents(spread) == contents(tmp_path / "serial")
