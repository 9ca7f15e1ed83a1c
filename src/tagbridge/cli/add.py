import tagbridge
from tagbridge.cli.messages import say
from tagbridge.cli.options import GENERAL, Files, General


def add(
    folder: str,
    /,
    *,
    text: Files = (),
    treebank: Files = (),
    source: Files = (),
    target: Files = (),
    dictionary: Files = (),
    gold: Files = (),
    labels: Files = (),
    general: General = GENERAL,
) -> None:
    """Add texts or sources to a workspace. Its answers stay.

    Example: `tagbridge add hausa --text more-stories/`

    Parameters
    ----------
    folder
        A workspace.
    text
        More text in its language.
    treebank
        Tagged text in the language of a new --source.
    source
        Another translation of the first --target, or the source of a new one.
    target
        More translated text in its language.
    dictionary
        A word list, as for `induce`.
    gold
        Tagged text, as for `induce`.
    labels
        A table that maps your own labels to tags.
    """
    corpora = {"text": text, "treebank": treebank, "source": source, "target": target}
    work = tagbridge.open_workspace(folder, threads=general.threads)
    work.add(**corpora, dictionary=dictionary, gold=gold, labels=labels)
    say(f"Added to {folder}")
