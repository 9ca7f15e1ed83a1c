"""Save a tiny model of every kind, with its outputs, in the folder that is named."""

import json
import sys
from pathlib import Path

import tagbridge
from tests.pinned import SAMPLE, outputs
from tests.tiny_encoder import tiny_encoder

TREEBANK, SOURCE, TARGET = (SAMPLE / n for n in ("english.tagged", "english.txt", "spanish.txt"))
GOLD = SAMPLE / "spanish.tagged"


def models():
    for name in ("crf", "frequency", "hmm", "blstm", "ensemble"):
        yield f"{name}.tagger", tagbridge.train(TREEBANK, tagger=name)
    yield "encoder.tagger", tagbridge.train(TREEBANK, tagger="encoder", encoder=tiny_encoder())
    yield "stems-snowball.tagger", tagbridge.train(TREEBANK, stems="english")
    vectors = {"tagger": "blstm", "stems": "learned", "text": SOURCE}
    yield "stems-vectors.tagger", tagbridge.train(TREEBANK, **vectors)
    for name in ("default", "yarowsky-ngai", "das-petrov", "mishra"):
        yield f"{name}.tagger", tagbridge.induce(TREEBANK, SOURCE, TARGET, method=name)
    for name in ("hmm", "fast-align", "ibm3", "encoder", "encoder-alone"):
        encoder = tiny_encoder() if name.startswith("encoder") else None
        yield (
            f"{name}.aligner",
            tagbridge.align(SOURCE, TARGET, aligner=name, encoder=encoder).model,
        )
    told = {"dictionary": {"perro": ["NOUN"], "zarzamora": ["NOUN"]}, "text": TARGET}
    yield "answers.tagger", tagbridge.induce(TREEBANK, SOURCE, TARGET, gold=GOLD, **told)
    kept = {"encoder": tiny_encoder(), "keep_encoder": True}
    yield "encoder-answers.tagger", tagbridge.induce(TREEBANK, **kept, **told)
    trusting = {"settings": {"encoder.no_trust": -1, "encoder.full_trust": 0}}
    yield "encoder-crf.tagger", tagbridge.induce(TREEBANK, SOURCE, TARGET, **kept, **trusting)
    yield "sample.prepared", tagbridge.prepare(TREEBANK, SOURCE, TARGET, text=TARGET)


folder, found = Path(sys.argv[1]), {}
folder.mkdir(exist_ok=True)
for name, model in models():
    model.save(folder / name)
    found[name] = outputs(folder / name)
text = json.dumps(found, ensure_ascii=False, indent=1)
(folder / "outputs.json").write_text(text + "\n", "utf-8")
