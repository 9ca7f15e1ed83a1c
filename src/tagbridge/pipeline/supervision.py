"""Read what the user knows of the target language: `--dictionary`, `--gold` and `--labels`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from tagbridge.errors import warn, warn_at
from tagbridge.formats.detect import format_of
from tagbridge.formats.labels import Labelled, Labels, describe_table
from tagbridge.formats.lexicon import Lexicon
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_labelled
from tagbridge.formats.wordlist import WordList
from tagbridge.pipeline.arguments import listed
from tagbridge.pipeline.conflicts import Entries, latest_answers, latest_sentences, with_gold_senses
from tagbridge.pipeline.inputs import Corpora, Fitting
from tagbridge.pipeline.lexicons import UNKNOWN_SENSE, lexicon_entries
from tagbridge.projection.task import Source
from tagbridge.text.corpus import Corpus
from tagbridge.text.dictionary import Dictionary
from tagbridge.text.headwords import DOTLESS, as_written, headword, lower_case_words, toneless
from tagbridge.text.segmented import Segmented
from tagbridge.text.supervision import NO_SUPERVISION, Supervision
from tagbridge.text.tagset import UNTAGGED, Column, TagSet

# A list this long hardly matches a text that has under this share of its words.
FEWEST_JUDGED = 20
LEAST_MATCHED = 0.05

Typed = Iterable[tuple[str, frozenset[str]]]


@dataclass(frozen=True, eq=False)
class SupervisionFiles:
    """They are read before any slow work, and checked once the sources' tags are known."""

    lists: Sequence[WordList | Lexicon]
    gold: dict[TextFile, Labelled]
    labels: Sequence[TextFile] = ()

    @classmethod
    def read(cls, options: Fitting, encoding: str, column: Column) -> Self:
        lists, gold, labels = (
            [TextFile(path, encoding) for path in listed(paths)]
            for paths in (options.dictionary, options.gold, options.labels)
        )
        sides = listed(options.sides) if isinstance(options, Corpora) else []
        sentences = {file: read_labelled(file, column, sides) for file in gold}
        return cls(list(map(_read_words, lists)), sentences, labels)

    def checked(
        self, tags: TagSet, texts: Sequence[Segmented | None] = (), sources: Sequence[Source] = ()
    ) -> Supervision:
        """Words are matched with those of the target's `texts`. The `sources` tag glosses."""
        if not (self.lists or self.gold):
            return NO_SUPERVISION
        labels = Labels.read(self.labels, tags)
        golds = [(file.name, labels.treebank(words)) for file, words in self.gold.items()]
        typed = [
            [*lexicon_entries(each, labels, sources)]
            if isinstance(each, Lexicon)
            else each.entries(labels)
            for each in self.lists
        ]
        labels.report()

        corpora = [each.corpus for each in texts if each] + [gold.corpus for _, gold in golds]
        text = _Text(Corpus.join(corpora or [Corpus.from_sentences([])]), any(texts))
        sheets, guides = [], list[tuple[str, frozenset[str]]]()
        for each, rows in zip(self.lists, typed, strict=True):
            entries, is_lexicon = text.folded(rows), isinstance(each, Lexicon)
            if not text.matches(each.file.name, entries, is_lexicon) or is_lexicon:
                guides += [entry for entry in entries.items() if entry[1]]
                # What matches by chance must neither bind nor keep a word from review.
                entries = {w: own for w, own in entries.items() if toneless(w) not in text.toneless}
            if not is_lexicon:
                sheets.append((each.file.name, entries))
        for words, (_, gold) in zip(self.gold.values(), golds, strict=True):
            guides += _either_tag(words, gold.labels.tolist(), labels)

        answers, origins = latest_answers(sheets)
        dictionary = Dictionary(answers).in_any_case(text.corpus)
        sentences = latest_sentences(golds)
        for (name, _), gold in zip(golds, sentences, strict=True):
            dictionary = with_gold_senses(dictionary, origins, name, gold)
        senses = as_written(text.folded(guides), text.words) if guides else {}
        lexicon = Dictionary({word: own for word, own in senses.items() if not UNKNOWN_SENSE & own})
        return Supervision(dictionary, tuple(each for each in sentences if each.tags), lexicon)

    def record(self) -> dict[str, Any]:
        files = {
            "dictionary": [each.describe() for each in self.lists],
            "gold": [each.describe() for each in self.gold.values()],
        }
        return files | ({"labels": list(map(describe_table, self.labels))} if self.labels else {})


def _read_words(file: TextFile) -> WordList | Lexicon:
    format = format_of(file)
    return Lexicon.read(file, format) if format in ("lift", "toolbox") else WordList.read(file)


def _either_tag(words: Labelled, found: list[int], labels: Labels) -> Typed:
    """A label such as `conjunction` tags no word of a sentence, but does say what it may be."""
    untagged = [place for place, label in enumerate(found) if label == UNTAGGED]
    blank = [int(words.lines[place]) for place in untagged if words.labels[place] == "_"]
    warn_at(words.file.name, "words without a tag", blank)
    forms = words.text.corpus.words()
    return [(forms[k], tags) for k in untagged if (tags := labels.known(words.labels[k]))]


@dataclass(frozen=True, eq=False)
class _Text:
    """All the target-language words. Gold alone is too little to judge a dictionary by."""

    corpus: Corpus
    is_whole: bool

    @cached_property
    def words(self) -> set[str]:
        return set(self.corpus.folded.vocabulary)

    @cached_property
    def toneless(self) -> set[str]:
        return set(map(toneless, self.words))

    @cached_property
    def _lower_case(self) -> set[str]:
        return lower_case_words(self.corpus)

    def folded(self, rows: Typed) -> Entries:
        """A word that is listed more than once may take all its tags."""
        rows = list(rows)
        turkic = sum(DOTLESS in word for word in self.words) > 0.01 * len(self.words)
        turkic |= any(DOTLESS in word or "İ" in word for word, _ in rows)
        entries: Entries = defaultdict(frozenset)
        for word, tags in rows:
            entries[headword(word, self._lower_case, turkic)] |= tags
        return dict(entries)

    def matches(self, name: str, entries: Entries, is_lexicon: bool) -> bool:
        """Whether a list is in the text's language and spelling. If it is not, this says so."""
        words = [word for word, tags in entries.items() if tags and " " not in word]
        if len(words) < FEWEST_JUDGED or not self.is_whole:
            return True
        exact = sum(word in self.words for word in words)
        loose = sum(toneless(word) in self.toneless for word in words)
        found = loose if is_lexicon else exact
        least = min(LEAST_MATCHED * len(words), len(self.words) / 3)
        if found >= least and 3 * found > loose:
            return True
        tones = f", and {loose:,} if tone marks are ignored" * (loose > found)
        result = (
            "check its language and spelling"
            if loose < least
            else "these guide the tagger, and do not bind"
        )
        counts = f"only {found:,} of its {len(words):,} words are in it{tones}"
        warn(f"{name}: hardly matches the text: {counts}; {result}")
        return False
