"""What Bamadaba, a Toolbox lexicon with tone marks, adds to a tagger for Bambara."""

import argparse
import tempfile
import warnings
from pathlib import Path

import tagbridge
from benchmarks.data import DATA, suite
from tagbridge.formats.textfile import TextFile

LEXICON = DATA / "field" / "bamadaba.txt.gz"
# Its labels that are not understood by themselves, mapped as a user might.
LABELS = {"pp": "ADP", "pm": "AUX", "vq": "VERB", "ptcp": ["VERB", "ADJ"], "adv.p": "ADV"}
LABELS |= {"onomat": ["ADV", "INTJ"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    split = parser.parse_args().split
    warnings.simplefilter("ignore", tagbridge.InputWarning)
    with tempfile.TemporaryDirectory() as folder:
        glosses = Path(folder) / "glosses.txt"
        lines = (line for line in TextFile(LEXICON).lines if not line.startswith("\\ps"))
        glosses.write_text("\n".join(lines), encoding="utf-8")
        rows = {
            "none": {},
            "lexicon": {"dictionary": LEXICON},
            "with --labels": {"dictionary": LEXICON, "labels": LABELS},
            "glosses alone": {"dictionary": glosses},
        }
        print(f"{'suite':8}", *(f"{name:>14}" for name in rows))
        for name in ("africa", "world"):
            (task,) = (each for each in suite(name) if each.target == "bam")
            if gold := getattr(task, split):
                prepared = tagbridge.prepare(**task.inputs())
                models = (prepared.fit(**each, combiner=task.combiner) for each in rows.values())
                found = (tagbridge.evaluate(model, gold) for model in models)
                print(f"{name:8}", *(f"{each.accuracy:14.2f}" for each in found), flush=True)


if __name__ == "__main__":
    main()
