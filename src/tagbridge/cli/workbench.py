from contextlib import nullcontext, suppress

import tagbridge
from tagbridge.cli.messages import say
from tagbridge.cli.options import GENERAL, General


def workbench(
    folder: str, /, *, port: int = 0, no_browser: bool = False, general: General = GENERAL
) -> None:
    """Open a page on which to answer questions, and to read, correct and search the texts.

    Example: `tagbridge workbench hausa`

    Parameters
    ----------
    folder
        A workspace.
    port
        The port on 127.0.0.1; 0 is any that is free.
    no_browser
        Only print the page's address.
    """
    import gc

    from tagbridge.workbench.server import Workbench

    gc.set_threshold(10_000)  # unlike the other commands, this one runs for hours
    bench = Workbench(tagbridge.open_workspace(folder, threads=general.threads), port)
    print(bench.address, flush=True)
    say("The workbench is at that address. Each answer is saved at once. Ctrl+C stops it.")
    with suppress(KeyboardInterrupt), nullcontext() if no_browser else bench.opened_in_browser():
        bench.run()
