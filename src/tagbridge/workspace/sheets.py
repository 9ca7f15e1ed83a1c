"""A workspace's questions on a sheet, and the answers on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tagbridge.errors import warn
from tagbridge.formats.labels import Labels
from tagbridge.formats.sheets import Sheet
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.wordlist import Listed, WordList
from tagbridge.memory import PathLike
from tagbridge.pipeline.arguments import listed
from tagbridge.pipeline.blank_sheets import save_blank
from tagbridge.text.normalize import fold
from tagbridge.workspace.log import Entry
from tagbridge.workspace.manifest import digest_of
from tagbridge.workspace.questions import Question
from tagbridge.workspace.tags import tag_examples
from tagbridge.workspace.texts import Texts
from tagbridge.workspace.workspace import Workspace

_COLUMNS = {"word": 16, "tags": 14, "proposed": 12, "asked": 16, "means": 22}
_COLUMNS |= {"example": 45, "translation": 45, "second example": 45, "second translation": 45}
_COLUMNS |= {"question": 14}
_INSTRUCTIONS = (
    "Under tags, choose what kind of word the one in [[ ]] is, even if the proposal is right. "
    "A word in general may have two, as in NOUN, VERB. If you are unsure, type ?. "
    "If it is two words, type them with + between."
)
# A spreadsheet would take some runs of hexadecimal digits for numbers.
_AS_LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")


@dataclass(frozen=True, eq=False)
class QuestionSheet:
    work: Workspace
    questions: list[Question]

    def save(self, path: PathLike) -> None:
        """Write .xlsx, .csv, or else TSV. A sheet that someone has edited is never replaced."""
        work, fit, key = self.work, self.work.fit(), self.work.key()
        work.check_output(path, "sheet")
        asked = [_coded(work.entry(question, [])) for question in self.questions]
        rows = [
            [*_row(question, fit.base.texts), entry.sheet_code or ""]
            for question, entry in zip(self.questions, asked, strict=True)
        ]
        examples = tag_examples(fit.supervision, fit.base.texts, 5)
        about = (
            filter(None, (key.description(t), ", ".join(examples.get(t, ())))) for t in key.tags
        )
        tags = [(t, key.name(t), "; ".join(a)) for t, a in zip(key.tags, about, strict=True)]
        work.log.keep_sheet_questions(asked)
        save_blank(Sheet(list(_COLUMNS), list(_COLUMNS.values()), rows, tags, _INSTRUCTIONS), path)


def take_answers(work: Workspace, files: Sequence[TextFile], who: str | None) -> int:
    """All or none. A sheet can be handed in again: only the rows that have changed count."""
    lists = [WordList.read(file, extra="question") for file in files]
    reader = _Reader(work)
    entries = [entry for each in lists for entry in reader.entries(each)]
    reader.labels.report()
    if not any(entry.tags or entry.parts for entry in entries):
        warn(f"{files[0].name}: no word has a tag; a proposal counts once it is under `tags`")
    new, replaced = _news(entries, work.answers())
    work.log.add(new, who or work.who, replaced)
    return len(new)


class _Reader:
    def __init__(self, work: Workspace) -> None:
        key, inputs = work.key(), work.manifest().inputs()
        tables = [TextFile(each, inputs.encoding) for each in listed(inputs.labels)]
        self.labels, self.asked = Labels.read(tables, key.tags), work.log.sheet_questions()
        self.renamed = {fold(name): tag for tag, name in key.renamed.items()}

    def entries(self, words: WordList) -> Iterator[Entry]:
        """A question left blank was passed over, unless the work stopped above it."""
        filled = [k for k, row in enumerate(words.rows) if "".join(row.cells).strip()]
        for row in words.rows[: filled[-1] + 1 if filled else 0]:
            entry = self._entry(row, words.file)
            if entry.tags or entry.sheet_code:
                yield entry

    def _entry(self, row: Listed, file: TextFile) -> Entry:
        word, code, typed = row.word.strip(), row.extra.strip(), ",".join(row.cells)
        if code and code not in self.asked:
            raise file.error(f"question {code[:20]} was not asked by this workspace", row.line)
        question = self.asked[code] if code else Entry(word)
        if fold(question.word) != fold(word):
            cause = f"question {code} is about {question.word!r}; sort whole rows, not one column"
            raise file.error(cause, row.line)
        parts = typed.replace("+", " ").split()
        if code and len(parts) > 1 and fold("".join(parts)) == fold(word):
            return replace(Entry.of_split("".join(parts), parts), sheet_code=code)
        cells = (self.renamed.get(fold(cell.strip()), cell) for cell in typed.split(","))
        tags = sorted({tag for cell in cells for tag in self.labels.tags_of(cell, file, row.line)})
        if tags and not word:
            raise file.error("expected a word and its tags, each in its column", row.line)
        if len(tags) > 1 and question.words:
            raise file.error(f"{word!r} is asked in its sentence, where it has one tag", row.line)
        return replace(question, tags=tuple(tags))


def _news(entries: Sequence[Entry], past: Sequence[Entry]) -> tuple[list[Entry], list[int]]:
    """The entries that say something new, and the ids of the answers that they replace."""
    latest = {each.subject: each for each in past if not each.undone}
    by_code = defaultdict(list)
    for each in past:
        by_code[each.sheet_code].append(each)
    merged: dict[object, Entry] = {}
    for entry in entries:  # a word that is listed twice may take all its tags
        before = merged.get(entry.subject, entry)
        tags = {*before.tags, *entry.tags} if entry.kind == "word" else entry.tags or before.tags
        merged[entry.subject] = replace(entry, tags=tuple(sorted(tags)))
    new, replaced = [], []
    for subject, entry in merged.items():
        earlier = by_code[entry.sheet_code] if entry.sheet_code else []
        standing = [each.id for each in earlier if not each.undone]
        known = [*(earlier if standing else ()), *filter(None, [latest.get(subject)])]
        if any(({*k.tags}, k.parts) == ({*entry.tags}, entry.parts) for k in known):
            continue
        if entry.tags or entry.parts or not known:
            new.append(entry)
            replaced += standing
    return new, replaced


def _coded(entry: Entry) -> Entry:
    digest = digest_of([entry.word, entry.words, entry.index, entry.predicted])
    return replace(entry, sheet_code=digest[:12].translate(_AS_LETTERS))


def _row(question: Question, texts: Texts) -> list[str]:
    cells = []
    for use in texts.illustrated(question.word, question.examples, 2):
        before, word, after = texts.marked(use)
        pieces = texts.translation(texts.located(use)[0])
        cells.append(f"{before}[[{word}]]{after}")
        cells.append("".join(f"[[{p.text}]]" if use in p.linked else p.text for p in pieces))
    asked = "in general" if question.words is None else "in the first example"
    means = ", ".join(texts.glosses(question.word))
    return [question.word, "", ", ".join(question.proposal), asked, means, *cells, "", ""][:9]
