"""A file with a true hash and contents that do not fit is refused, or else works."""

import copy
import random
import warnings

import numpy as np
import pytest

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.errors import InputError
from tagbridge.formats.modelfile import State, checksum, header_of, load_state, save_state
from tagbridge.pipeline.alignment import AlignerModel
from tests import pinned
from tests.test_pinned import FILES

TRIES = 30
ODD_VALUES = [None, -1, 0, 10**12, float("nan"), "", "x", [], ["x"], [[]], {}, {"x": None}, True]


def with_cell(array, value, chance):
    array = array.copy()
    if array.size:
        array.flat[chance.randrange(array.size)] = value
    return array


def changed_array(array, chance):
    if array.dtype.kind == "f":
        extremes = [np.nan, np.inf, -np.inf, np.finfo(array.dtype).max, -1, 0]
    else:
        limits = np.iinfo(array.dtype if array.dtype.kind in "iu" else np.uint8)
        extremes = [limits.min, limits.max, 0, min(limits.max, 5000)]
    changes = [
        lambda: array[:-1],
        lambda: array[:0],
        lambda: array[..., :-1],
        lambda: array[None],
        lambda: array[::-1],
        lambda: np.concatenate([array, array]),
        lambda: np.zeros_like(array),
        lambda: array.astype(chance.choice([np.float64, np.int8, np.uint64, np.bool_])),
        *[lambda: with_cell(array, chance.choice(extremes), chance)] * 4,
    ]
    with np.errstate(all="ignore"):
        return chance.choice(changes)()


def places(value):
    """Every container and key. Of a long one, only the first few."""
    keys = list(value) if isinstance(value, dict) else range(len(value))
    for key in keys if len(keys) < 13 or (isinstance(value, dict) and len(keys) < 39) else keys[:3]:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def mutated(state, chance):
    values, arrays = copy.deepcopy(state.values), dict(state.arrays)
    if chance.random() < 0.6:
        container, key = arrays, chance.choice(sorted(arrays))
        container[key] = changed_array(arrays[key], chance)
    else:
        container, key = chance.choice(list(places(values)))
        container[key] = chance.choice(ODD_VALUES)
    if chance.random() < 0.1:
        del container[key]
    return State(values, arrays), key


def use_tagger(model):
    model.tag_text(pinned.TEXT)
    for row in model.probabilities(["The", "dog", "come", "pan", "zebra", "."]):
        assert sum(row.values()) == pytest.approx(1, abs=0.02)
    tagbridge.info(model)
    if model.glossary:
        for word in model.glossary.words:
            model.glossary.get(word)
        tagbridge.review(model, words=5)


def use_aligner(model):
    for row in tagbridge.align(SOURCE, TARGET, model=model).probabilities():
        assert all(0 <= chance <= 1.02 for chance in row)


def fuzz(path, folder, load, use, tries=TRIES):
    kind, chance = header_of(path)["kind"], random.Random(path.name)
    state, damaged, refused = load_state(path, kind), folder / "damaged", 0
    load(path)
    for number in range(tries):
        changed, key = mutated(state, chance)
        save_state(damaged, kind, changed)
        print(number, key)
        try:
            loaded = load(damaged)
        except InputError as error:
            refused += error.path == str(damaged)
        else:
            with warnings.catch_warnings(action="ignore"):
                use(loaded)
    assert refused


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_pinned_file_with_one_change(path, tmp_path):
    load, use = {
        ".tagger": (tagbridge.load, use_tagger),
        ".aligner": (AlignerModel.load, use_aligner),
        ".prepared": (tagbridge.Prepared.load, tagbridge.Prepared.fit),
    }[path.suffix]
    fuzz(path, tmp_path, load, use, TRIES // 3 if "encoder" in path.name else TRIES)


def test_a_prepared_corpus_with_one_change(tmp_path):
    tagbridge.prepare(TREEBANK, SOURCE, TARGET, text=TARGET).save(tmp_path / "corpus")
    fuzz(tmp_path / "corpus", tmp_path, tagbridge.Prepared.load, tagbridge.Prepared.fit, 2 * TRIES)


@pytest.mark.parametrize(
    ("name", "array", "change"),
    [
        ("crf", "tagger.weights", lambda array: array[:9]),
        ("crf", "tagger.weights", lambda array: array * np.nan),
        ("crf", "tagger.transitions", lambda array: array[:, :3]),
        ("crf", "tagger.keys", np.zeros_like),
        ("default", "glossary.examples", lambda array: array + 9999),
        ("hmm", "tagger.columns", lambda array: array + 9999),
        ("blstm", "tagger.output", lambda array: array + np.inf),
        ("frequency", "tagger.shares", np.zeros_like),
    ],
)
def test_the_fault_is_named(cli, tmp_path, name, array, change):
    state = load_state(pinned.FOLDER / f"format-1/{name}.tagger", "tagger")
    state.arrays[array] = change(state.arrays[array])
    save_state(tmp_path / "m", "tagger", state)
    assert "m: this tagger is damaged: " in cli("tag", tmp_path / "m", TARGET).error


def test_a_second_file_with_one_change_never_stops_the_tagger(toy_model, tmp_path):
    model, chance = load_state(toy_model, "tagger"), random.Random(0)
    glossary = load_state(f"{toy_model}.private", "glossary")
    for _ in range(TRIES):
        changed, _ = mutated(glossary, chance)
        save_state(tmp_path / "m.private", "glossary", changed)
        model.values["private"] = checksum(changed)
        save_state(tmp_path / "m", "tagger", model)
        use_tagger(tagbridge.load(tmp_path / "m"))
