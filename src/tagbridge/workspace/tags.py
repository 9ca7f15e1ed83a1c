"""The tags of a workspace, under the names that its people use."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from tagbridge.errors import UsageError
from tagbridge.text.normalize import fold
from tagbridge.text.supervision import Supervision
from tagbridge.text.tagset import UNTAGGED, UPOS_KEY, TagSet
from tagbridge.workspace.texts import Texts

LONGEST_NAME = 40


@dataclass(frozen=True)
class TagKey:
    tags: TagSet
    renamed: Mapping[str, str]

    def name(self, tag: str) -> str:
        return self.renamed.get(tag) or UPOS_KEY.get(tag, (tag,))[0]

    def description(self, tag: str) -> str:
        return UPOS_KEY.get(tag, ("", ""))[1]

    def spellings(self) -> dict[str, str]:
        """The tag for each way of typing one."""
        names = {UPOS_KEY[tag][0]: tag for tag in self.tags if tag in UPOS_KEY}
        names |= {fold(self.name(tag)): tag for tag in self.tags}
        return names | {fold(tag): tag for tag in self.tags} | {tag: tag for tag in self.tags}

    def tag(self, typed: str) -> str:
        spellings = self.spellings()
        if not isinstance(typed, str):
            raise UsageError(f"expected a tag, found {typed!r:.40}")
        if found := spellings.get(typed) or spellings.get(fold(typed.strip())):
            return found
        (nearest,) = get_close_matches(fold(typed), spellings, 1, 0)
        raise UsageError(f"{typed[:60]!r} is not a tag; the nearest is {spellings[nearest]}")

    def checked(self, typed: str | Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.tag, [typed] if isinstance(typed, str) else typed)))

    def check_name(self, tag: str, name: str) -> None:
        """A name is typed into sheets and searches, so it must tell its tag from the others."""
        if len(name) > LONGEST_NAME or {*name} & {*",;/|"}:
            raise UsageError(f"a name has at most {LONGEST_NAME} letters, and none of , ; / |")
        if (owner := self.spellings().get(fold(name), tag)) != tag:
            raise UsageError(f"{name!r} already names {owner}")


def tag_examples(supervision: Supervision, texts: Texts, count: int) -> dict[str, list[str]]:
    """For each tag, the words that people have given it: first those that have no other."""
    votes: dict[str, Counter[str]] = {}
    for word, tags in supervision.dictionary.entries.items():
        votes.setdefault(word, Counter()).update(tags)
    for treebank in supervision.sentences:
        corpus, is_told = treebank.corpus.folded, treebank.labels != UNTAGGED
        told = zip(corpus.ids[is_told].tolist(), treebank.labels[is_told].tolist(), strict=True)
        for number, label in dict.fromkeys(told):
            votes.setdefault(corpus.vocabulary[number], Counter())[treebank.tags[label]] += 1

    def rank(word: str) -> tuple[int, int]:
        known = texts.folded_types.get(word)
        return len(votes[word]), 0 if known is None else -int(texts.corpus.folded.counts[known])

    examples: dict[str, list[str]] = {}
    for word in sorted(votes, key=rank):
        for tag in votes[word]:
            if len(examples.setdefault(tag, [])) < count:
                examples[tag].append(texts.usual_spelling(word))
    return examples
