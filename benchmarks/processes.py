"""Time and peak memory of a whole process."""

import subprocess
import sys
from typing import NamedTuple

TAGBRIDGE = (sys.executable, "-m", "tagbridge")

# A process inherits its parent's peak memory, so a small one starts the command and reports.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def usage(*command: object, runs: int = 1) -> Usage:
    """Of the median run by time."""
    return sorted(_run(list(map(str, command))) for _ in range(runs))[(runs - 1) // 2]


def measure(*command: object) -> Cost:
    seconds, _, megabytes = usage(*command)
    return Cost(seconds, megabytes)


def _run(command: list[str]) -> Usage:
    done = subprocess.run([sys.executable, "-S", "-c", _LAUNCHER, *command], capture_output=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr.decode()}")
    seconds, cpu_seconds, peak = map(float, done.stdout.split())
    return Usage(seconds, cpu_seconds, peak / (1 << (20 if sys.platform == "darwin" else 10)))
