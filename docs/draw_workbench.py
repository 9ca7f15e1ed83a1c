"""Draw `workbench.png` from the built-in sample: `python docs/draw_workbench.py`."""

import shutil
import tempfile
import threading
from itertools import takewhile
from pathlib import Path

from playwright.sync_api import sync_playwright

import tagbridge
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK
from tagbridge.workbench.server import Workbench

PICTURE = Path(__file__).with_name("workbench.png")
LEFT_TO_ASK = ("en", "una", "un", "y")


def draw_workbench() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        work = tagbridge.start(Path(folder, "spanish"), TREEBANK, SOURCE, TARGET)
        work.who = "Ana"
        # The sample's own tags stand in for a speaker's earlier answers.
        rows = [line.split() for line in GOLD.read_text("utf-8").splitlines() if line]
        for word, tag in {word.lower(): tag for word, tag in rows if word.isalpha()}.items():
            if word not in LEFT_TO_ASK:
                work.answer(word, tag)
        for question in takewhile(lambda each: each.words, work.questions(200)):
            work.answer(question, [])
        bench = Workbench(work)
        threading.Thread(target=bench.run, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1240, "height": 615})
        page.goto(bench.address)
        page.wait_for_selector("h1")
        page.screenshot(path=PICTURE)
        bench.stop()


if __name__ == "__main__":
    draw_workbench()
