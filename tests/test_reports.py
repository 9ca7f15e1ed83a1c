"""The pages, as Chromium shows them."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import tagbridge
from tagbridge.api.demo import GOLD, SOURCE, TARGET, TREEBANK

MARKUP = "<img/src=x/onerror=document.title=1>\"'&amp;{{7*7}}"
HEBREW = str.maketrans("abcdefghijklmnopqrstuvwxyzñ", "אבגדהוזחטיכלמנסעפצקרשתךםןףץ")
PAGES = ("induce", "evaluate", "analyze", "compare")


def right_to_left(text):
    return text.lower().translate(HEBREW)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Pages on a right-to-left language, in whose files a word, a tag and the names are markup."""
    folder = tmp_path_factory.mktemp("pages")
    gold_rows = (line.split() for line in GOLD.read_text("utf-8").splitlines())
    gold = "".join(f"{right_to_left(row[0])} {row[1]}\n" if row else "\n" for row in gold_rows)
    target = right_to_left(TARGET.read_text("utf-8")).splitlines()
    files = {
        "<u>source": SOURCE.read_text("utf-8").replace(".", " .") + "Untranslated\n",
        "<u>target": f"{MARKUP} " + "\n".join(target).replace(".", " .") + "\n\n",
        "<u>gold": gold + f"\n{MARKUP} <u>\n",
        "experiment.toml": 'test = "<u>gold"\nbaseline = "<u>crf"\n'
        + "".join(
            f'[[system]]\nname = "<u>{name}"\ntrain = {{treebank = "<u>gold", tagger = "{name}"}}\n'
            for name in ("crf", "frequency")
        ),
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    source, target, gold, experiment = (folder / name for name in files)
    with pytest.warns(tagbridge.InputWarning):  # noqa: PT031
        model = tagbridge.induce(
            TREEBANK, source, target, pretokenized=True, report=folder / "induce.html"
        )
        tagbridge.evaluate(model, gold, raw=True, report=folder / "evaluate.html")
        tagbridge.analyze(gold, TREEBANK, report=folder / "analyze.html")
        tagbridge.compare(experiment, report=folder / "compare.html")
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, folder):
    page = browser.new_page(viewport={"width": 340, "height": 700}, offline=True)

    def visited(name):
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((folder / f"{name}.html").as_uri())
        assert requests == [page.url]
        return page

    yield visited
    page.close()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_stands_alone_fits_a_phone_and_keeps_text_as_text(visit, name):
    page = visit(name)
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert page.locator("img, u, script").count() == 0
    assert "<u>" in page.inner_text("main")
    assert (MARKUP in page.inner_text("main")) or name in ("analyze", "compare")


def test_the_page_of_induce(visit):
    page = visit("induce")
    assert "64 of 65 pairs were used" in page.inner_text("main")
    assert "pairs skipped for an empty side\t1\ttarget line 65" in page.inner_text("main")
    pair = page.locator(".pair").last
    directions = pair.locator("p").evaluate_all(
        "all => all.map(p => getComputedStyle(p).direction)"
    )
    assert directions == ["ltr", "rtl"]
    stops = [column.locator("li").last.bounding_box() for column in pair.locator("ol").all()]
    left, right = (box["y"] + box["height"] / 2 for box in stops)
    ends = pair.locator("line").last.evaluate(
        "l => [l.y1, l.y2].map(y => new DOMPoint(0, y.baseVal.value)"
        ".matrixTransform(l.getScreenCTM()).y)"
    )
    assert ends == pytest.approx([left, right], abs=1)


def test_the_heat_maps_count_every_word(visit):
    page = visit("evaluate")
    cells = page.locator(".heat tbody td").all_inner_texts()
    right = page.locator(".heat td.right").all_inner_texts()
    words, hits = (sum(int(cell or 0) for cell in each) for each in (cells, right))
    assert page.inner_text(".figures div").split("\n") == [
        f"right, of {words} words",
        f"{100 * hits / words:.1f}%",
    ]


def test_a_report_never_replaces_an_input_or_the_model(cli, toy_inputs, toy_model, write):
    gold = write("gold", GOLD.read_bytes())
    assert "is also an input" in cli("evaluate", toy_model, gold, "--report", gold).error
    assert "is also an input" in cli("analyze", gold, "--report", gold).error
    induce = ("induce", *toy_inputs, "-o", gold.with_name("model"))
    assert "is also an input" in cli(*induce, "--gold", gold, "--report", gold).error
    assert "two outputs" in cli(*induce, "--report", gold.with_name("model")).error


def test_a_report_leaves_the_model_as_it_is(cli, toy_inputs, toy_model, tmp_path):
    cli("induce", *toy_inputs, "-o", tmp_path / "m", "--report", tmp_path / "r.html")
    assert (tmp_path / "m").read_bytes() == toy_model.read_bytes()
    assert "Words to review" in (tmp_path / "r.html").read_text("utf-8")
