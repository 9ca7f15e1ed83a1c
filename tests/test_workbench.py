"""The workbench in Chromium, and what its server refuses."""

import re
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from itertools import takewhile
from queue import SimpleQueue
from urllib.parse import urlsplit

import pytest
import requests
from openpyxl import load_workbook
from playwright.sync_api import expect, sync_playwright

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.workbench.server import Workbench
from tests.workspaces import STORIES, started

LOCAL = ("127.0.0.1", None)
MARKUP = "<img/src=x/onerror=document.title=1>"
HEBREW = str.maketrans("abcdefghijklmnopqrstuvwxyzñ", "אבגדהוזחטיכלמנסעפצקרשתךםןףץ")

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """It fails the test if a script fails, or if anything is fetched from elsewhere."""
    context, faults = browser.new_context(), []
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("request", lambda r: urlsplit(r.url).hostname in LOCAL or faults.append(r.url))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def work(tmp_path):
    return started(tmp_path)


@contextmanager
def served(work):
    with running(Workbench(work)) as bench:
        yield bench.address


@contextmanager
def running(bench):
    thread = threading.Thread(target=bench.run)
    thread.start()
    try:
        yield bench
    finally:
        bench.stop()
        thread.join()


@contextmanager
def run_as_command(folder):
    command = [sys.executable, "-m", "tagbridge", "workbench", folder, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, server.stdout.readline().strip()
        finally:
            server.kill()


def stored(page, count):
    expect(page.locator("#status")).to_contain_text(re.compile(rf"\b{count} answer"))


def answered(page, key):
    """Press a key, and wait for the next question. Gives the word that was asked."""
    heading = page.locator("h1").element_handle()
    word = heading.inner_text()
    page.keyboard.press(key)
    heading.wait_for_element_state("hidden")
    return word


def said(work):
    return [(each.word, *each.tags) for each in work.log.standing()]


def test_answers_by_key_survive_a_kill_of_the_server(work, page):
    with run_as_command(work.folder) as (server, address):
        page.goto(address)
        page.get_by_label("Answering").fill("Amina")
        page.keyboard.press("Enter")
        marked = page.locator(".sentence mark").first.inner_text()
        first, second = answered(page, "v"), answered(page, "?")
        assert marked.lower() == first.lower()
        server.kill()
        server.wait()
        third = page.locator("h1").inner_text()
        page.keyboard.press("n")
        expect(page.locator("#notice")).to_contain_text("has stopped")
        expect(page.locator("h1")).to_have_text(third)
    with run_as_command(work.folder) as (server, again):
        assert urlsplit(again).path != urlsplit(address).path
        page.goto(again)
        expect(page.get_by_label("Answering")).to_have_value("Amina")
        third = answered(page, "n")
        page.keyboard.press("z")
        stored(page, 2)
        expect(page.locator("h1")).to_have_text(third)
        answered(page, "a")
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0
    assert said(work) == [(first, "VERB"), (second,), (third, "ADJ")]
    assert {each.who for each in work.answers()} == {"Amina"}


def test_no_answer_waits_for_training_and_two_tabs_lose_none(work, page):
    with served(work) as address:
        other = page.context.new_page()
        for tab in (page, other):
            tab.goto(address)
            tab.wait_for_selector("h1")
        with work._training:
            words = [answered(page, "n"), answered(other, "v"), answered(other, "a")]
            expect(other.locator("#status")).to_contain_text("learning")
        expect(other.locator("#status")).not_to_contain_text("learning")
    assert said(work) == list(zip(words, ["NOUN", "VERB", "ADJ"], strict=True))


def test_spot_checks_hide_the_proposal_and_are_measured(work, page):
    work.answer("leche", "NOUN")
    with served(work) as address:
        page.goto(address)
        expect(page.locator("[data-tag=NOUN]")).to_contain_text("leche")
        page.get_by_text("Rename tags").click()
        page.get_by_label("VERB", exact=True).fill("kitenzi")
        page.keyboard.press("Tab")
        page.keyboard.press("Escape")
        expect(page.locator("[data-tag=VERB] .name")).to_contain_text("kitenzi")
        while not page.get_by_text("Spot check").count():
            answered(page, "?")
        expect(page.locator(".proposed, .primary")).to_have_count(0)
        answered(page, "s")
        page.keyboard.press("4")
        expect(page.locator(".accuracy")).to_have_text("0%")
        page.get_by_role("button", name="Change").first.click()
        page.locator(f"dialog [data-tag={work.answers()[-1].predicted}]").click()
        expect(page.locator(".accuracy")).to_have_text("100%")
        page.get_by_role("button", name="Undo").first.click()
        expect(page.get_by_text("Not measured yet")).to_be_visible()


def test_a_text_is_corrected_accepted_and_split_by_keyboard(work, page):
    with served(work) as address:
        page.goto(f"{address}#text")
        expect(page.locator(".word:focus")).to_contain_text("El")
        shown = [tag for _, tag in work.model().tag_text(STORIES["gato.txt"])[0]]
        for key in ("ArrowRight", "i", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("article").first).to_contain_text("Checked")
        given = {each.index: each.tags[0] for each in work.answers()}
        assert given == dict(enumerate(shown)) | {1: "INTJ"}
        for key in ("ArrowRight", "ArrowRight", "-"):
            page.keyboard.press(key)
        page.wait_for_selector("dialog")
        for key in ("Tab", "Space", "Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        words = page.locator("article").nth(1).locator(".word .own")
        expect(words).to_have_text(["El", "gato", "be", "be", "leche", "."])
        expect(page.locator("article").first).to_contain_text("Checked")
        page.get_by_label("Text").select_option(index=2)
        page.locator(".word", has_text="Lima").first.click()
        expect(page.locator(".linked")).to_have_text("Lima")


def test_a_search_changes_some_or_all_hits_and_goes_to_a_sheet(work, page):
    with served(work) as address:
        page.goto(f"{address}#search/el%20gato")
        page.get_by_label("Own texts only").check()
        expect(page.locator(".hits li")).to_have_count(2)
        page.locator(".results select").select_option("1")
        page.locator(".hits input").last.check()
        page.get_by_text("Change 1 hit").click()
        page.keyboard.press("i")
        stored(page, 1)
        assert [(each.words[2], each.index) for each in work.answers()] == [("bebe", 1)]
        page.goto(f"{address}#search/gato")
        page.get_by_label("Own texts only").uncheck()
        expect(page.locator(".hits li")).to_have_count(len(work.search("gato")))
        page.get_by_label("All", exact=True).check()
        page.get_by_role("button", name=re.compile(r"Change \d+ hits")).click()
        page.keyboard.press("o")
        stored(page, 3)
        with page.expect_download() as download:
            page.get_by_text("Export to a sheet").click()
        with download.value.path().open("rb") as stream:
            rows = list(load_workbook(stream).active.values)[1:]
    assert {row[2:5:2] for row in rows} == {("gato", "X")}
    assert len(rows) == len(work.search("gato"))


def test_right_to_left_text_and_markup_fit_a_phone_and_stay_text(tmp_path, page, write):
    target = write("target.txt", TARGET.read_text("utf-8").lower().translate(HEBREW))
    story = f"{STORIES['gato.txt'].lower().translate(HEBREW)}{MARKUP} {'א' * 60}\n"
    work = started(tmp_path, {"<u>story.txt": story}, target)
    work.answer(MARKUP, "NOUN", who=MARKUP)
    work.rename("VERB", "<u>verb")
    page.set_viewport_size({"width": 360, "height": 740})
    with served(work) as address:
        screens = {"ask": "h1", "search/*": ".hits", "progress": ".history", "text": ".word"}
        for screen, part in screens.items():
            page.goto(f"{address}#{screen}")
            page.wait_for_selector(part)
            assert page.locator("main img, u, input + img").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, screen
        first, second = (page.locator(".word").nth(k) for k in range(2))
        assert first.bounding_box()["x"] > second.bounding_box()["x"]
        page.keyboard.press("ArrowLeft")
        expect(second).to_be_focused()


def test_only_its_own_page_with_the_token_gets_in(work):
    session = requests.Session()
    session.trust_env = False
    answer = {"word": "gato", "tags": ["X"], "who": ""}
    with served(work) as address:
        parts = urlsplit(address)
        assert parts.hostname == "127.0.0.1"
        root = f"http://{parts.netloc}"
        for url, headers in [
            (f"{root}/", {}),
            (f"{root}/wrong/", {}),
            (f"{root}/é/", {}),
            (address, {"Host": f"example.org:{parts.port}"}),
            (address, {"Origin": "http://example.org"}),
            (address, {"Origin": f"http://127.0.0.1:{parts.port + 1}"}),
            (address, {"Origin": "null"}),
        ]:
            assert session.get(url, headers=headers).status_code == 403
            refused = session.post(f"{url}api/everywhere", json=answer, headers=headers)
            assert refused.status_code == 403
        assert work.answers() == []
        assert session.post(f"{address}api/everywhere", data="{").status_code == 400
        stale = {"corpus": "earlier", "tags": [[0, "X"]], "who": ""}
        assert session.post(f"{address}api/correct", json=stale).status_code == 409
        taken = session.post(f"{address}api/everywhere", json=answer, headers={"Origin": root})
        assert "frame-ancestors 'none'" in taken.headers["Content-Security-Policy"]
    assert said(work) == [("gato", "X")]


def test_translations_come_from_the_source_that_is_chosen(work, page, write):
    def shifted(text):
        return re.sub("[a-y]", lambda letter: chr(ord(letter[0]) + 1), text)

    files = ("other.tagged", TREEBANK), ("other.txt", SOURCE)
    treebank, source = (write(name, shifted(path.read_text("utf-8"))) for name, path in files)
    work.add(treebank=treebank, source=source)
    english = SOURCE.read_text("utf-8").splitlines()[0]
    with served(work) as address:
        page.goto(f"{address}#text/0")
        expect(page.locator(".translation").first).to_have_text(english)
        page.get_by_label("Translations").select_option("other.tagged")
        expect(page.locator(".translation").first).to_have_text(shifted(english))
    hit, *_ = tagbridge.open_workspace(work.folder).search("vende")
    assert hit.translation == shifted(english)


def test_a_word_takes_several_tags_on_any_keyboard(tmp_path, page):
    work = started(tmp_path, {"all.txt": TARGET.read_text("utf-8")})
    for question in takewhile(lambda each: each.words, work.questions(300)):
        work.answer(question, [])
    with served(work) as address:
        page.goto(address)
        page.wait_for_selector("h1")
        while not page.get_by_text("Several kinds").count():
            answered(page, "?")
        page.keyboard.press("+")
        page.keyboard.press("p")
        page.dispatch_event("main", "keydown", {"key": "т", "code": "KeyN"})
        word = answered(page, "Enter")
    assert said(work)[-1] == (word, "PRON", "NOUN")


def test_the_browser_is_never_given_the_token_as_an_argument(work, page, monkeypatch):
    opened = SimpleQueue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    with running(Workbench(work)) as bench, bench.opened_in_browser():
        uri = opened.get()
        assert urlsplit(bench.address).path not in uri
        page.goto(uri)
        expect(page.locator("h1")).to_be_visible()
    assert list(work.folder.glob("*.html")) == []
