"""Choose the command, and turn whatever goes wrong into one line and an exit status."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from itertools import pairwise
from pkgutil import resolve_name
from typing import Annotated, NoReturn

from cyclopts import App, CycloptsError, Parameter

from tagbridge.cli.messages import complain, reporting
from tagbridge.cli.options import GENERAL_GROUP
from tagbridge.encoders import XLM_R
from tagbridge.errors import InputError, UsageError
from tagbridge.version import __version__

COMMANDS = (
    "demo",
    "start",
    "workbench",
    "add",
    "induce",
    "tag",
    "evaluate",
    "review",
    "answer",
    "export",
    "explain",
    "info",
    "data",
    "train",
    "align",
    "project",
    "analyze",
    "compare",
    "affixes",
    "batch",
    "completion",
)

_WITH_TWO_SIDES = ("induce", "start", "project", "align", "affixes", "batch")

BAD_INPUT, BAD_USAGE, INTERRUPTED, TERMINATED = 1, 2, 130, 143


def build_app(commands: Sequence[str] = COMMANDS) -> App:
    app = App(
        name="tagbridge",
        help="Build a part-of-speech tagger for a language with no tagged text, from translations.",
        version=__version__,
        # The list of commands needs no Markdown, whose parser is slow to load.
        help_format="markdown" if len(commands) == 1 else "plaintext",
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for place, name in enumerate(commands):
        app.command(resolve_name(f"tagbridge.cli.{name}:{name}"), name=name, sort_key=place)

    @app.meta.default
    def launch(
        *arguments: Annotated[str, Parameter(show=False, allow_leading_hyphen=True)],
        quiet: Annotated[bool, Parameter(alias="-q", group=GENERAL_GROUP)] = False,
    ) -> None:
        """
        Parameters
        ----------
        quiet
            Show no progress or notes. Warnings and errors still appear.
        """
        with reporting(quiet):
            app(with_optional_values(arguments), exit_on_error=False, print_error=False)

    return app


def with_optional_values(arguments: Sequence[str]) -> list[str]:
    """Fill in the values that may be left out, so that no file name is taken for one."""
    sides = ("source", "target") if arguments and arguments[0] in _WITH_TWO_SIDES else ()
    filled = []
    for this, after in pairwise([*arguments, "-"]):
        if this == "--encoder" and after.startswith("-"):
            this += f"={XLM_R}"
        elif this == "--pretokenized" and after not in sides:
            this += "=true"
        filled.append(this)
    return filled


def run(arguments: Sequence[str]) -> int:
    # Loading only the command that is called for keeps start-up short.
    commands = [name for name in arguments[:1] if name in COMMANDS] or COMMANDS
    try:
        build_app(commands).meta(list(arguments), exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except InputError as error:
        complain(f"error: {error}")
        return BAD_INPUT
    except (UsageError, CycloptsError) as error:
        complain(f"error: {error}")
        return BAD_USAGE
    except MemoryError:
        complain("error: out of memory; try a part of the input")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has what it wanted. Python would flush again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def main() -> NoReturn:
    # Searching for cycles, which we hardly make, would take a fifth of a short run.
    gc.set_threshold(1_000_000)
    # Unwinding removes the draft of an output.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
