"""The package as it is shipped, away from the checkout."""

import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tagbridge.runtime.jit import COMPILING

ROOT = Path(__file__).parents[1]
HIDE = """
import sys
from importlib.machinery import PathFinder

class Finder(PathFinder):
    @classmethod
    def find_spec(cls, name, *place):
        return None if name in {hidden} else super().find_spec(name, *place)

sys.meta_path[sys.meta_path.index(PathFinder)] = Finder
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A read-only folder with the wheel that is built from a git checkout."""
    folder = tmp_path_factory.mktemp("install")
    repository, site = folder / "repository", folder / "site"
    shutil.copytree(ROOT / "src", repository / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, repository)
    git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.org")
    for step in (["init"], ["add", "."], ["commit", "-m", "test"]):
        run(*git, *step)
    pip = (sys.executable, "-m", "pip")
    offline = ("--no-deps", "--no-build-isolation", "--no-index")
    run(*pip, "wheel", *offline, "-w", folder, f"git+{repository.as_uri()}")
    run(*pip, "install", *offline, "--no-compile", "--target", site, *folder.glob("*.whl"))
    # A file in the place of each cache folder stops even root from writing there.
    for package in site.rglob("__init__.py"):
        (package.parent / "__pycache__").touch()
    return site


def needed(requirements, extras=("",), found=None):
    """The names of the distributions that some requirements bring in."""
    found = set() if found is None else found
    for each in map(Requirement, requirements):
        if not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in extras):
            is_new = canonicalize_name(each.name) not in found
            found.add(canonicalize_name(each.name))
            if is_new or each.extras:
                needed(metadata.requires(each.name) or [], ("", *each.extras), found)
    return found


def only_with(extra, site, folder):
    """An environment in which what neither the core nor the extra requires cannot be imported."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    kept = needed(project["dependencies"] + project["optional-dependencies"].get(extra, []))
    hidden = [
        module
        for module, owners in metadata.packages_distributions().items()
        if not {*map(canonicalize_name, owners)} & {*kept, "tagbridge"}
    ]
    assert extra or {"torch", "spacy", "dask"} <= set(hidden)
    (folder / "sitecustomize.py").write_text(HIDE.format(hidden=hidden))
    paths = {"PYTHONPATH": f"{site}{os.pathsep}{folder}", "XDG_CACHE_HOME": str(site.parent)}
    return {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | paths


def test_the_core_runs_alone_from_a_read_only_folder(site, tmp_path):
    before = sorted(site.rglob("*"))
    options = {"env": only_with(None, site, tmp_path), "cwd": tmp_path}
    command = site / "bin" / "tagbridge"
    first = subprocess.run([command, "demo"], capture_output=True, text=True, **options)
    assert first.stderr == f"{COMPILING}\n"
    assert str(site / "tagbridge" / "sample") in first.stdout
    induce = shlex.split(first.stdout[first.stdout.index("induce \\") :].replace("\\\n", ""))
    second = subprocess.run([command, *induce], capture_output=True, text=True, **options)
    assert second.stderr.startswith("Saved")
    assert "Sample sentences" in (tmp_path / "spanish.html").read_text("utf-8")
    run(command, "review", "spanish.tagger", "-o", "words.xlsx", **options)
    assert sorted(site.rglob("*")) == before


USES = {
    "spacy": "import spacy; nlp = spacy.blank('es'); "
    "nlp.add_pipe('tagbridge', config={'model': sys.argv[1]}); assert nlp('El perro')[0].pos_",
    "segment": "from tagbridge.text.tokenize.tokenizer import Tokenizer; "
    "assert Tokenizer(unspaced=True).tokenize(['我们喜欢学习']).corpus.word_count == 3",
    "neural": "import tagbridge; from transformers import XLMRobertaModel; "
    "open('a', 'w').write('a DET\\n'); assert tagbridge.train('a', tagger='blstm').tag(['a'])",
    "cluster": "import os, shutil, tagbridge; from tagbridge.api.demo import *; os.mkdir('in'); "
    "shutil.copy(TARGET, 'in'); "
    "(done,) = tagbridge.batch(TREEBANK, SOURCE, 'in', 'out', workers=1); assert done.model, done",
}


@pytest.mark.parametrize("extra", USES)
def test_each_extra_works_alone(site, toy_model, tmp_path, extra):
    options = {"env": only_with(extra, site, tmp_path), "cwd": tmp_path}
    run(sys.executable, "-c", f"import sys; {USES[extra]}", toy_model, **options)


def test_help_loads_no_numerical_library():
    code = "import sys, tagbridge.cli.main as m; m.run(['--help']); print('numpy' in sys.modules)"
    assert run(sys.executable, "-c", code).endswith("False\n")
