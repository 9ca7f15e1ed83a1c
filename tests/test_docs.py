"""The manual is true: its examples run, and its commands, links and pages exist."""

import inspect
import re
import shlex
import subprocess
import sys
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace

import pytest
from openpyxl import load_workbook

import tagbridge
import tagbridge.integrations.spacy  # test_install tests that spaCy finds it unaided
from docs.generate import commands_page, settings_page
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.cli.main import COMMANDS, build_app, with_optional_values
from tagbridge.methods.contract import METHODS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
# In this order, each page uses only the files that it, an earlier one or the tutorial makes.
RUN = ("workspace", "outputs", "api", "model-file", "architecture")


def examples(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def shell_lines(code):
    return code.replace("\\\n", " ").splitlines()


def assert_parses(line):
    words = shlex.shlex(line, posix=True, punctuation_chars=True)
    words.whitespace_split = True
    arguments = list(takewhile(lambda word: word not in ("|", ">", "<", "&&", "&"), words))[1:]
    arguments = [word for word in arguments if word not in ("-q", "--quiet")]
    build_app().parse_args(with_optional_values(arguments), exit_on_error=False, print_error=False)


def follow_the_tutorial(cli):
    """As a reader does, who writes the stories and fills in the sheet."""
    Path("stories").mkdir()
    edited = {Path("stories/ruwa.txt"): TARGET.read_bytes()}
    edited[Path("story.txt")] = b"Yaro ya tafi kasuwa da safe.\n"
    for path, content in edited.items():
        path.write_bytes(content)
    lines = [line for _, code in examples(ROOT / "docs/tutorial.md") for line in shell_lines(code)]
    commands = [shlex.split(line)[1:] for line in lines if not line.startswith("pip ")]
    commands = [each for each in commands if each[0] != "workbench"]  # it has tests of its own
    for command in commands:
        outcome = cli(*command)
        assert outcome.status == 0, f"{command}\n{outcome.err}"
        assert command[0] != "info" or "Measured accuracy" in outcome.out
        if command[0] == "review":
            sheet, book = Path(command[-1]), load_workbook(command[-1])
            for cell in book.active["B"][1:]:
                cell.value = "NOUN"
            book.save(sheet)
            edited[sheet] = sheet.read_bytes()
    for command in commands:
        cli(*command)
    assert {path: path.read_bytes() for path in edited} == edited


@pytest.mark.filterwarnings("ignore::tagbridge.errors.InputWarning")
def test_the_examples_run(cli, mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow_the_tutorial(cli)
    tagbridge.load("hausa").save("hau.tagger")
    Path("more.tsv").write_text("da\tADP, CCONJ\n", "utf-8")
    for output in ("story.conllu", "gold.tsv"):
        tagbridge.tag("hausa", "story.txt", output)
    names = {}
    for page in RUN:
        for language, code in examples(ROOT / f"docs/{page}.md"):
            if language == "python":
                exec(compile(code, f"{page}.md", "exec"), names)
                continue
            for line in shell_lines(code):
                if line.startswith("tagbridge "):
                    outcome = cli(*shlex.split(line, comments=True)[1:])
                    assert outcome.status == 0, f"{line}\n{outcome.err}"
                elif not line.startswith("pip "):
                    subprocess.run(["bash", "-c", line], check=True)
    monkeypatch.setitem(METHODS.places, "plain", "plain:induce")
    monkeypatch.setitem(sys.modules, "plain", SimpleNamespace(**names))
    plain = tagbridge.induce(TREEBANK, SOURCE, TARGET, method="plain")
    assert tagbridge.evaluate(plain, GOLD).accuracy > 80


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    for language, code in examples(page):
        for line in shell_lines(code):
            if language == "sh" and line.startswith("tagbridge "):
                assert_parses(line)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        linked = page.parent / name if name else page
        assert linked.exists()
        assert not anchor or anchor in anchors(linked), f"{name}#{anchor}"


@pytest.mark.parametrize("command", COMMANDS)
def test_the_help_of_each_command_has_an_example_that_parses(command):
    help_text = inspect.getdoc(build_app([command])[command].default_command)
    (example,) = re.findall(rf"Example: `(tagbridge {command}[^`]*)`", help_text)
    assert_parses(example)


def test_the_page_of_commands_is_current():
    assert (ROOT / "docs/commands.md").read_text("utf-8") == commands_page(), "run `make docs`"
    assert (ROOT / "docs/settings.md").read_text("utf-8") == settings_page(), "run `make docs`"


@pytest.mark.parametrize("command", COMMANDS)
def test_the_page_of_commands_names_each_option_under_its_command(command):
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    sections = dict(re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", page, re.M))
    listed = sections["General options"] + sections[f"tagbridge {command}"]
    flags = re.findall(r"^\* `(--[\w-]+)", build_app([command]).generate_docs(), re.M)
    assert set(flags) <= set(re.findall(r"`(--[\w-]+)", listed))


def test_every_public_name_is_typed_and_documented():
    source, page = inspect.getsource(tagbridge), (ROOT / "docs/api.md").read_text("utf-8")
    for name in dir(tagbridge):
        assert getattr(tagbridge, name)
        assert f"import {name} as {name}\n" in source
        assert f"`{name}" in page
