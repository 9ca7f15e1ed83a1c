"""Every answer, with its time and who gave it, in SQLite. Rows are only ever added."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Self

from tagbridge.errors import InputError, UsageError
from tagbridge.text.normalize import fold

_SECONDS_OF_PATIENCE = 30
_SCHEMA = """
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    batch INTEGER NOT NULL,  -- the id of the first of those that were given at once
    time TEXT NOT NULL,      -- UTC
    who TEXT NOT NULL,
    word TEXT NOT NULL,
    tags TEXT NOT NULL,      -- a JSON list; empty is "not sure"
    words TEXT,              -- the sentence as a JSON list; NULL for the word in general
    place INTEGER,           -- of the word in the sentence, from 0
    text TEXT,               -- the name of the text that held the sentence
    predicted TEXT,          -- the model's hidden tag, if this answer measures progress
    parts TEXT,              -- a JSON list, if this answer says how `word` is split
    sheet_code TEXT          -- the question's code, if the answer came on a sheet
);
CREATE TABLE undoings (
    id INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    who TEXT NOT NULL,
    answer INTEGER NOT NULL REFERENCES answers,
    undone INTEGER NOT NULL  -- 0 brings the answer back; the last row counts
);
CREATE TABLE tag_names (tag TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE sheet_questions (code TEXT PRIMARY KEY, question TEXT NOT NULL);
"""
_COLUMNS = "word, tags, words, place, text, predicted, parts, sheet_code, id, batch, time, who"


@dataclass(frozen=True)
class Entry:
    """The `tags` of a word in general or at `index` in `words`, or else the `parts` that it has."""

    word: str
    tags: tuple[str, ...] = ()
    words: tuple[str, ...] | None = None
    index: int | None = None
    text: str | None = None
    predicted: str | None = None
    parts: tuple[str, ...] | None = None
    sheet_code: str | None = None
    id: int = 0
    batch: int = 0
    time: str = ""
    who: str = ""
    undone: bool = False

    @classmethod
    def of_split(cls, written: str, words: Sequence[str]) -> Self:
        parts = () if isinstance(words, str) else tuple(" ".join(each.split()) for each in words)
        are_visible = parts and all(fold(part).strip() for part in parts)
        if not are_visible or "".join(written.split()) != "".join("".join(parts).split()):
            raise UsageError(f"give a list of words that together spell {written[:60]!r}")
        return cls(" ".join(written.split()), parts=parts)

    @property
    def subject(self) -> object:
        """Equal for two answers of which the later overrules the earlier."""
        return (self.words, self.index) if self.words else (self.kind, fold(self.word))

    @property
    def kind(self) -> Literal["word", "context", "split"]:
        return "split" if self.parts else "word" if self.words is None else "context"


class AnswerLog:
    """Any number of threads and processes may share the file. What returns has reached the disk."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._entries: dict[int, Entry] = {}
        self._last_answer = self._last_undoing = 0
        self._reading = threading.Lock()

    def create(self) -> None:
        with self._connected("rwc") as database:
            database.executescript(f"BEGIN; {_SCHEMA} COMMIT;")

    def entries(self) -> list[Entry]:
        """Oldest first, with those that were undone."""
        with self._reading:
            self._catch_up()
            return list(self._entries.values())

    def standing(self) -> list[Entry]:
        return [entry for entry in self.entries() if not entry.undone]

    def revision(self) -> int:
        """It grows with every change to the answers."""
        with self._reading:
            self._catch_up()
            return self._last_answer + self._last_undoing

    def add(self, entries: Sequence[Entry], who: str, replacing: Iterable[int] = ()) -> list[int]:
        """Store all or none, and give their ids."""
        with self._writing() as database:
            _mark(database, replacing, who, undone=True)
            (first,) = database.execute("SELECT coalesce(max(id), 0) + 1 FROM answers").fetchone()
            ids, now = range(first, first + len(entries)), _now()
            rows = ((*_row(each), id, first, now, who) for id, each in enumerate(entries, first))
            database.executemany(f"INSERT INTO answers ({_COLUMNS}) VALUES (?{',?' * 11})", rows)
        return list(ids)

    def mark(self, ids: Iterable[int], who: str, undone: bool) -> None:
        with self._writing() as database:
            _mark(database, ids, who, undone)

    def get(self, id: int) -> Entry:
        with self._reading:
            self._catch_up()
        if id not in self._entries:
            raise UsageError(f"there is no answer {id!r}")
        return self._entries[id]

    def tag_names(self) -> dict[str, str]:
        with self._connected() as database:
            return dict(database.execute("SELECT tag, name FROM tag_names WHERE name != ''"))

    def name_tag(self, tag: str, name: str) -> None:
        with self._writing() as database:
            database.execute("REPLACE INTO tag_names VALUES (?, ?)", (tag, name))

    def preferences(self) -> dict[str, str]:
        with self._connected() as database:
            return dict(database.execute("SELECT name, value FROM preferences"))

    def prefer(self, name: str, value: str) -> None:
        with self._writing() as database:
            database.execute("REPLACE INTO preferences VALUES (?, ?)", (name, value))

    def sheet_questions(self) -> dict[str, Entry]:
        """Those that went out on a sheet, by their codes, as entries with no tags yet."""
        with self._connected() as database:
            rows = database.execute("SELECT code, question FROM sheet_questions").fetchall()
        return {code: _entry(json.loads(question)) for code, question in rows}

    def keep_sheet_questions(self, questions: Iterable[Entry]) -> None:
        rows = [(each.sheet_code, _json(_row(each))) for each in questions]
        with self._writing() as database:
            database.executemany("REPLACE INTO sheet_questions VALUES (?, ?)", rows)

    def _catch_up(self) -> None:
        with self._connected() as database:
            database.execute("BEGIN")  # both tables as they stood at one moment
            query = f"SELECT {_COLUMNS} FROM answers WHERE id > ? ORDER BY id"
            for entry in map(_entry, database.execute(query, (self._last_answer,))):
                self._entries[entry.id], self._last_answer = entry, entry.id
            query = "SELECT id, answer, undone FROM undoings WHERE id > ? ORDER BY id"
            for id, answer, undone in database.execute(query, (self._last_undoing,)):
                self._entries[answer] = replace(self._entries[answer], undone=bool(undone))
                self._last_undoing = id

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._connected(failure="cannot be written, so this was not saved") as database:
            database.execute("BEGIN IMMEDIATE")
            yield database
            database.execute("COMMIT")

    @contextmanager
    def _connected(
        self, mode: str = "rw", failure: str = "cannot be read"
    ) -> Iterator[sqlite3.Connection]:
        # SQLite's default journal, unlike WAL, leaves one whole file to copy between answers.
        address = f"{self.path.absolute().as_uri()}?mode={mode}"
        try:
            opened = sqlite3.connect(address, _SECONDS_OF_PATIENCE, isolation_level=None, uri=True)
            with closing(opened) as database:
                database.execute("PRAGMA foreign_keys = ON")
                yield database
        except sqlite3.Error as error:
            raise InputError(f"{failure}: {error}", str(self.path)) from None


def _mark(database: sqlite3.Connection, ids: Iterable[int], who: str, undone: bool) -> None:
    rows = [(_now(), who, id, undone) for id in ids]
    database.executemany("INSERT INTO undoings (time, who, answer, undone) VALUES (?,?,?,?)", rows)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _json(value: object) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False)


def _row(entry: Entry) -> tuple[object, ...]:
    said = entry.word, _json(entry.tags), _json(entry.words), entry.index
    return *said, entry.text, entry.predicted, _json(entry.parts), entry.sheet_code


@lru_cache(maxsize=1000)
def _strings(stored: str) -> tuple[str, ...]:
    """The answers about one sentence share its words."""
    return tuple(json.loads(stored))


def _entry(row: Sequence[Any]) -> Entry:
    values = list(row)
    for column in (1, 2, 6):
        values[column] = values[column] and _strings(values[column])
    return Entry(*values)
