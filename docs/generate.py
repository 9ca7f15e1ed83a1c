"""Make the parts of the manual that come from the product: `make docs`."""

import re
import shutil
import tempfile
from pathlib import Path

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.cli.main import COMMANDS, build_app

DOCS = Path(__file__).parent
OPENING = """# Commands

<!-- `make docs` writes this page from the help of each command. -->

Results go to standard output, and progress, notes and warnings to standard error. The exit status
is 0 when done, 1 for bad input and 2 for bad usage. `NO_COLOR=1` turns colour off. `ud:en_ewt` or
`ebible:hausa` can stand for a file: see [data by name](outputs.md#data-by-name).
"""
SETTINGS = """# Settings

<!-- `make docs` writes this page from the code. -->

Change one with `--set NAME=VALUE`, with `settings={"NAME": VALUE}` in Python, or with
`set = ["NAME=VALUE"]` in an [experiment](experiments.md). A model has all in `record["tuned"]`.

| Name | Default | Meaning |
|---|--:|---|
"""
_GENERAL = re.compile(r"\*\*General options\*\*:\n\n(.+?)(\n\n|\Z)", re.DOTALL)


def commands_page() -> str:
    pages = [build_app([name]).generate_docs() for name in COMMANDS]
    sections = [page[page.index("## tagbridge ") :].strip() for page in pages]
    contents = " · ".join(f"[{name}](#tagbridge-{name})" for name in COMMANDS)
    general = f"## General options\n\n{_GENERAL.findall(sections[0])[0][0]}"
    own = (_GENERAL.sub("", section).strip() for section in sections)
    return "\n\n".join([OPENING.strip(), contents, general, *own]) + "\n"


def settings_page() -> str:
    values = tagbridge.Settings().values()
    rows = (
        f"| `{name}` | {values[name]:g} | {each.metadata['meaning']} |\n"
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
