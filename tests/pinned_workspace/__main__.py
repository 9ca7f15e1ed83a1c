"""Make the folder for the present format, with every kind of input and of answer."""

import json
import shutil
import tempfile
from pathlib import Path

import tagbridge
from tagbridge.api.demo import SOURCE, TARGET, TREEBANK
from tagbridge.workspace.fitting import CACHE
from tagbridge.workspace.manifest import FORMAT_VERSION
from tagbridge.workspace.originals import ORIGINALS
from tests.pinned_workspace import FOLDER, outputs
from tests.workspaces import RIVER, STORIES

folder = FOLDER / f"format-{FORMAT_VERSION}"
shutil.rmtree(folder, ignore_errors=True)
text = [
    tagbridge.Lines([*"".join(STORIES.values()).splitlines(), "Ana canta en Nueva York."]),
    tagbridge.Lines([["Un", "perro", "."]]),
]
work = tagbridge.start(folder, TREEBANK, SOURCE, TARGET, text, dictionary={"pan": "NOUN"}, seed=1)
work.who = "sample"
work.answer("que", ["SCONJ", "PRON"])
work.answer("su", [])
work.change(work.correct(RIVER, 4, "ADP"), "ADV")
work.undo(work.answer("gato", "VERB"))
work.split("del", ["de", "l"])
work.split("Nueva York", ["Nueva York"])
work.rename("NOUN", "sustantivo")
measuring = next(each for each in work.questions(50) if each.predicted)
work.answer(measuring, measuring.predicted)
with tempfile.TemporaryDirectory() as scratch:
    tagbridge.review(work, words=2).save(Path(scratch, "sheet.tsv"))
content = json.dumps(outputs(work), ensure_ascii=False, indent=1)
folder.with_suffix(".json").write_text(f"{content}\n", "utf-8")
shutil.rmtree(folder / CACHE)
(folder / ORIGINALS).unlink()
