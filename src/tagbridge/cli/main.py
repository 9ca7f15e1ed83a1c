"""Choose the command, and turn whatever goes wrong into one line and an exit status."""

import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter

from tagbridge.cli.messages import reporting, say
from tagbridge.errors import InputError, UsageError
from tagbridge.version import __version__

COMMANDS = (
    "demo",
    "induce",
    "tag",
    "evaluate",
    "review",
    "explain",
    "info",
    "train",
    "align",
    "project",
    "analyze",
    "compare",
    "affixes",
    "batch",
)

BAD_INPUT, BAD_USAGE, INTERRUPTED = 1, 2, 130


def build_app() -> App:
    app = App(
        name="tagbridge",
        help="Build a part-of-speech tagger for a language with no tagged text, from translations.",
        version=__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for place, name in enumerate(COMMANDS):
        app.command(f"tagbridge.cli.{name}:{name}", name=name, sort_key=place)
    return app


def run(arguments: Sequence[str]) -> int:
    try:
        with reporting():
            build_app()(list(arguments), exit_on_error=False, print_error=False)
            sys.stdout.flush()
    except InputError as error:
        say(f"error: {error}")
        return BAD_INPUT
    except (UsageError, CycloptsError) as error:
        say(f"error: {error}")
        return BAD_USAGE
    except MemoryError:
        say("error: out of memory; try a part of the input")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has what it wanted. Python would flush again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def main() -> NoReturn:
    sys.exit(run(sys.argv[1:]))
