from dataclasses import asdict

import tagbridge
from tagbridge.cli.options import GENERAL, Column, General, Report
from tagbridge.cli.printing import show, show_json, table

CONFUSIONS_SHOWN = 10


def evaluate(
    model: str,
    gold: str,
    /,
    *,
    raw: bool = False,
    text: str | None = None,
    column: Column = "upos",
    report: Report = None,
    json: bool = False,
    general: General = GENERAL,
) -> None:
    """Score a tagger against gold tags.

    Example: `tagbridge evaluate ukr.tagger gold.conllu`

    Parameters
    ----------
    model
        A saved tagger, or a file of another tool's predictions.
    gold
        CoNLL-U, or a word and its tag on each line.
    raw
        Also score from raw text, which the tagger splits by itself, as CoNLL 2018 did.
    text
        A file of that raw text. By default it is the gold sentences, one on each line.
    json
        Print JSON, for programs.
    """
    scores = tagbridge.evaluate(
        model, gold, raw=raw, text=text, column=column, report=report, **asdict(general)
    )
    if json:
        show_json(scores.to_json())
        return
    low, high = scores.interval
    totals = [
        ("known", scores.words - scores.unknown_words, scores.known_accuracy),
        ("unknown", scores.unknown_words, scores.unknown_accuracy),
    ]
    per_tag = [(tag, *score) for tag, score in scores.per_tag.items()]
    from_raw = [(unit, *match) for unit, match in (scores.raw or {}).items()]
    confusions = scores.confusions[:CONFUSIONS_SHOWN]
    show(
        f"Accuracy {scores.accuracy:.2f}% on {scores.words:,} words "
        f"(95% interval {low:.2f} to {high:.2f})",
        table(("", "Words", "Accuracy"), totals),
        table(("From raw text", "Precision", "Recall", "F1"), from_raw) if from_raw else "",
        table(("Tag", "Words", "Precision", "Recall", "F1"), per_tag),
        table(("Gold", "Tagged as", "Words"), confusions) if confusions else "",
    )
