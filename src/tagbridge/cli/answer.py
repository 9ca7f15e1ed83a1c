import tagbridge
from tagbridge.cli.messages import say
from tagbridge.cli.options import GENERAL, General


def answer(
    folder: str, /, *sheets: str, who: str | None = None, general: General = GENERAL
) -> None:
    """Give a workspace the answers on a sheet, and refit its tagger.

    Example: `tagbridge answer hausa words.xlsx --who Amina`

    Parameters
    ----------
    folder
        A workspace.
    sheets
        Filled-in sheets from `review`, or lists of words with their tags.
    who
        Who answered; by default, this computer's user.
    """
    work = tagbridge.open_workspace(folder, who=who, threads=general.threads)
    count = tagbridge.answer(work, sheets, encoding=general.encoding)
    say(f"Stored {count:,} new answer{'' if count == 1 else 's'} in {folder}")
    if measured := work.model().record["workspace"]["summary"]:
        say(measured)
