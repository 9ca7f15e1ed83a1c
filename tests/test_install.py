"""The package as it is shipped, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_wheel_built_from_git_runs_from_a_read_only_folder(tmp_path):
    repository, site = tmp_path / "repository", tmp_path / "site"
    shutil.copytree(ROOT / "src", repository / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, repository)
    git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.org")
    for step in (["init"], ["add", "."], ["commit", "-m", "test"]):
        run(*git, *step)
    pip = (sys.executable, "-m", "pip")
    offline = ("--no-deps", "--no-build-isolation", "--no-index")
    run(*pip, "wheel", *offline, "-w", tmp_path, f"git+{repository.as_uri()}")
    run(*pip, "install", *offline, "--no-compile", "--target", site, *tmp_path.glob("*.whl"))
    # A file in the place of each cache folder stops even root from writing there.
    for package in site.rglob("__init__.py"):
        (package.parent / "__pycache__").touch()
    before = sorted(site.rglob("*"))
    environment = os.environ | {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    environment.pop("NUMBA_CACHE_DIR", None)
    out = run(site / "bin" / "tagbridge", "demo", env=environment, cwd=tmp_path)
    assert str(site / "tagbridge" / "sample") in out
    assert sorted(site.rglob("*")) == before


def test_help_loads_no_numerical_library():
    code = "import sys, tagbridge.cli.main as m; m.run(['--help']); print('numpy' in sys.modules)"
    assert run(sys.executable, "-c", code).endswith("False\n")
