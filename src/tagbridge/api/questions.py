"""Questions on a sheet, for a speaker without the computer, and the answers that come back."""

from tagbridge.api import review as words_of_model
from tagbridge.errors import UsageError
from tagbridge.formats.textfile import DEFAULT_ENCODING, TextFile
from tagbridge.memory import PathLike
from tagbridge.model import Model
from tagbridge.pipeline.arguments import ModelLike, is_workspace, listed
from tagbridge.pipeline.inputs import Files
from tagbridge.workspace.sheets import QuestionSheet, take_answers
from tagbridge.workspace.workspace import Workspace


def review(model: ModelLike, *, words: int = 100) -> words_of_model.Review | QuestionSheet:
    """The words whose answers should mend the most errors, leaving out those already asked.

    A workspace also asks about words in their sentences.
    """
    if isinstance(model, Model) or not is_workspace(model):
        return words_of_model.review(model, words=words)
    work = Workspace.of(model)
    return QuestionSheet(work, work.questions(words))


def answer(
    workspace: PathLike, sheets: Files, *, who: str | None = None, encoding: str = DEFAULT_ENCODING
) -> int:
    """Store the answers on sheets from `review`, or in any word list. Give how many were new."""
    if not (files := [TextFile(each, encoding) for each in listed(sheets)]):
        raise UsageError("give a sheet or a word list to take answers from")
    return take_answers(Workspace.of(workspace), files, who)
