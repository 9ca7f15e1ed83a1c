from typing import Any

import tagbridge
from tagbridge.cli.messages import printable
from tagbridge.cli.options import GENERAL, General
from tagbridge.cli.printing import show, show_json, table
from tagbridge.report.provenance import files_read


def info(model: str, /, *, json: bool = False, general: General = GENERAL) -> None:
    """Show what a tagger was trained on, and how.

    Example: `tagbridge info ukr.tagger`

    Parameters
    ----------
    model
        A saved tagger.
    json
        Print JSON, for programs.
    """
    found = tagbridge.info(model)
    if json:
        show_json(found)
        return
    reviewed = found["reviewed_words"]
    facts = [
        ("Tagger", found["tagger"]),
        (f"Tags ({found['column'].upper()})", " ".join(found["tags"])),
        ("Known words", f"{found['known_words']:,}"),
        (
            "Reviewed words",
            "unknown without the private file" if reviewed is None else f"{reviewed:,}",
        ),
        ("Settings", ", ".join(f"{name}={value}" for name, value in found["settings"].items())),
    ]
    files = [(role, name, sha256[:12]) for role, name, sha256 in files_read(found)]
    show(
        table(("Method", found["method"]), facts),
        table(("Read as", "File", "SHA-256"), files),
        *map(_corpus, found["files"].get("corpora", [])),
        "\n".join(map(printable, dict.fromkeys([*found["spelling"], *found.get("messages", [])]))),
    )


def _corpus(corpus: dict[str, Any]) -> str:
    names = f"{corpus['source']['name']} with {corpus['target']['name']}"
    lines = [f"{names}: {corpus['pairs_used']:,} of {corpus['pairs_read']:,} pairs used"]
    lines += [f"  {finding['what']}: {finding['count']:,}" for finding in corpus["findings"]]
    return "\n".join(map(printable, lines))
