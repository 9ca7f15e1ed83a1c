import shlex
from dataclasses import asdict

import tagbridge
from tagbridge.cli.messages import say
from tagbridge.cli.options import GENERAL, INPUTS, General, Inputs


def start(folder: str, /, *, inputs: Inputs = INPUTS, general: General = GENERAL) -> None:
    """Make a workspace: a folder for a language's texts, a speaker's answers and the tagger.

    Example: `tagbridge start hausa --target my-bible/ --text stories/`

    Parameters
    ----------
    folder
        The folder to make. It stands wherever a tagger does.
    """
    work = tagbridge.start(folder, **asdict(inputs), **asdict(general))
    for message in work.model().record["messages"]:
        say(message)
    say(f"Made {folder}. Next, sit down with a speaker: tagbridge workbench {shlex.quote(folder)}")
