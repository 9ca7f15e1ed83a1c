"""Make the parts of the manual that come from the product: `make docs`."""

import re
import runpy
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.cli.main import COMMANDS, build_app

DOCS = Path(__file__).parent
OPENING = """# Commands

<!-- `make docs` writes this page from the help of each command. -->

Results go to standard output, and progress, notes and warnings to standard error. The exit status
is 0 when done, 1 for bad input and 2 for bad usage. `NO_COLOR=1` turns colour off. `ud:en_ewt` or
`ebible:hausa` can stand for a file: see [data by name](data.md#data-by-name).
"""
SETTINGS = """# Settings

<!-- `make docs` writes this page from the code. -->

Change one with `--set NAME=VALUE`, with `settings={"NAME": VALUE}` in Python, or with
`set = ["NAME=VALUE"]` in an [experiment](experiments.md). A model has all in `record["tuned"]`.
Each is shown with its default.

"""
_LIST = re.compile(r"\*\*([\w ]+)\*\*:\n\n(.+?)(?:\n\n|\Z)", re.DOTALL)
_USAGE = re.compile(r"```console\n(.+)\n```")


def commands_page() -> str:
    """An option that several commands share is described once: under `induce`, or the first."""
    pages = {name: _help(name) for name in COMMANDS}
    general = [each for title, each in _options(pages["induce"]) if title == "General options"]
    homes = {
        option: name
        for name in reversed(["induce", *COMMANDS])
        for _, option in _options(pages[name])
    }
    contents = " · ".join(map(_link, COMMANDS))
    sections = (_section(name, page, homes, general) for name, page in pages.items())
    parts = [OPENING.strip(), contents, "## General options", "\n".join(general), *sections]
    return "\n\n".join(parts) + "\n"


def _help(command: str) -> str:
    page = build_app([command]).generate_docs()
    return page[page.index("## tagbridge ") :]


def _options(page: str) -> list[tuple[str, str]]:
    """Each item of a command's help, on one line, with the title of its list."""
    return [
        (title, "* " + " ".join(item.replace("*[default: False]*", "").split()))
        for title, items in _LIST.findall(page)
        for item in re.split(r"(?m)^\* ", items)[1:]
    ]


def _section(name: str, page: str, homes: dict[str, str], general: list[str]) -> str:
    own, shared = [], defaultdict(list)
    for title, option in _options(page):
        if option in general:
            continue
        if title == "Arguments" or homes[option] == name:
            own.append(option)
        else:
            shared[homes[option]].append(re.findall(r"--[\w-]+", option)[0])
    own += [f"* As in {_link(home)}: `{'`, `'.join(flags)}`" for home, flags in shared.items()]
    prose = _USAGE.sub(r"`\1`", _LIST.sub("", page))
    return "\n\n".join([prose.strip(), "\n".join(own)]).strip()


def _link(command: str) -> str:
    return f"[{command}](#tagbridge-{command})"


def settings_page() -> str:
    values = tagbridge.Settings().values()
    rows = (
        f"* `{name}={values[name]:.10g}`: {each.metadata['meaning']}\n"
        for name, each in tagbridge.Settings().described().items()
    )
    return SETTINGS + "".join(rows)


def draw_report() -> None:
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder, "report.html")
        tagbridge.induce(TREEBANK, SOURCE, TARGET, report=report)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1140, "height": 900})
        page.goto(report.as_uri())
        below = page.locator(".pair").nth(3).bounding_box()["y"]
        first_row = {"x": 0, "y": 0, "width": 1140, "height": below - 4}
        page.screenshot(path=DOCS / "report.png", clip=first_row)


if __name__ == "__main__":
    (DOCS / "commands.md").write_text(commands_page(), "utf-8")
    (DOCS / "settings.md").write_text(settings_page(), "utf-8")
    draw_report()
    runpy.run_path(str(DOCS / "draw_workbench.py"), run_name="__main__")
