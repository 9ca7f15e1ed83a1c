import shlex

import tagbridge
from tagbridge.cli.options import GENERAL, General
from tagbridge.cli.printing import show, table


def demo(*, general: General = GENERAL) -> None:
    """Run the whole job offline, on a built-in toy sample.

    Example: `tagbridge demo`
    """
    from tagbridge.api.demo import SOURCE, TARGET, TREEBANK

    _, sentence, scores = tagbridge.demo(threads=general.threads, seed=general.seed)
    files = {"--treebank": TREEBANK, "--source": SOURCE, "--target": TARGET}
    options = "".join(f"  {name} {shlex.quote(str(path))} \\\n" for name, path in files.items())
    show(
        "Built a Spanish tagger from tagged English and translations, with no tagged Spanish.\n"
        "Here it tags a sentence that it has not seen:",
        table(("Word", "Tag"), sentence),
        f"Accuracy: {scores.accuracy:.1f}% on {scores.words} held-out words.\n"
        "The sample is a model-labelled toy; real text is harder.",
        "Next, run the same job yourself, then put your own files in its place:",
        f"tagbridge induce \\\n{options}  -o spanish.tagger --report spanish.html",
    )
