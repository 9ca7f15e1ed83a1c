import tagbridge
from tagbridge.cli.messages import say
from tagbridge.cli.options import GENERAL, General
from tagbridge.cli.printing import show, show_json, table


def data(*search: str, json: bool = False, general: General = GENERAL) -> None:
    """List the treebanks and Bibles that can be named in place of a file.

    Example: `tagbridge data hausa`

    Parameters
    ----------
    search
        Words to look for in the name, language, ISO 639-3 code or title.
    json
        Print JSON, for programs.
    """
    found = tagbridge.data(" ".join(search))
    if json:
        show_json([listing._asdict() for listing in found])
    elif found:
        rows = [
            (each.name, each.language, each.licence.partition(";")[0] or "shown on use", each.about)
            for each in found
        ]
        show(table(("Name", "Language", "Licence", "About"), rows))
    else:
        say("Nothing matches. Try the language's ISO 639-3 code, or a part of its name.")
