"""A workspace as a released tagbridge made it, and what it gave.

A released folder is never made again. A changed layout gets a new format version, and a new folder
from `python -m tests.pinned_workspace`.
"""

from dataclasses import asdict
from pathlib import Path

FOLDER = Path(__file__).parent
TEXT = "El gato pequeño duerme cerca del río. María vive en Nueva York."


def outputs(work):
    """None of this needs training."""
    return {
        "tagged": [" ".join(map("/".join, each)) for each in work.model().tag_text(TEXT)],
        "answers": [asdict(each) for each in work.answers()],
        "names": work.log.tag_names(),
        "sheet": {code: asdict(each) for code, each in work.log.sheet_questions().items()},
    }
