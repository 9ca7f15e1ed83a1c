"""The tags that a lexicon gives its words: its own labels, or else those of its glosses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import regex

from tagbridge.errors import warn
from tagbridge.formats.labels import Labels
from tagbridge.formats.lexicon import Lexicon
from tagbridge.projection.task import Source
from tagbridge.runtime.arrays import normalized, sum_rows
from tagbridge.text.corpus import Corpus, places_in

# Glosses are in a source's language if its text has this share of their words.
LEAST_KNOWN = 0.35
# A gloss votes for each tag that is this likely.
LEAST_CHANCE = 0.3
LONGEST_GLOSS = 12
# A word that has such a sense may be anything, whatever its other senses are.
UNKNOWN_SENSE = frozenset([""])

_GLOSS_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:-[\p{L}\p{M}]+)*['\u2019]?")
_ASIDE = regex.compile(r"\([^()]*\)|[;,/].*")
# These open a gloss without being its head: `to run`, `a house`, `se lever`.
_OPENERS = ("PART", "DET", "PRON", "ADP")


def lexicon_entries(
    lexicon: Lexicon, labels: Labels, sources: Sequence[Source]
) -> Iterator[tuple[str, frozenset[str]]]:
    """Each form as typed, with the tags of one of its senses."""
    senses = lexicon.senses
    tags = [labels.tags_of(sense.label, lexicon.file, sense.line, False) for sense in senses]
    glosses: dict[str, dict[int, list[str]]] = defaultdict(dict)
    for place, sense in enumerate(senses):
        for language, gloss in () if tags[place] or sense.label else sense.glosses.items():
            if words := _words(gloss):
                glosses[language][place] = words
    for own in glosses.values():
        for source in sources:
            for place, voted in zip(own, _votes([*own.values()], source), strict=False):
                tags[place] |= voted
    if not any(tags) and not any(sense.label for sense in senses):
        cause = "it has no parts of speech, and no glosses in a source's language"
        warn(f"{lexicon.file.name}: adds nothing: {cause}")
    for sense, found in zip(senses, tags, strict=True):
        for form in sense.forms:
            is_name = "NOUN" in found and form[0].isupper()
            yield form, found | labels.known("PROPN") if is_name else found or UNKNOWN_SENSE


def _words(gloss: str) -> list[str]:
    """Without grammatical abbreviations, such as `3SG`."""
    words = _GLOSS_WORD.findall(_ASIDE.sub("", gloss))[:LONGEST_GLOSS]
    return [word for word in words if not word.isupper() or word == "I"]


def _votes(glosses: list[list[str]], source: Source) -> list[frozenset[str]]:
    """The tags of each gloss's head; none if the glosses are in another language."""
    corpus, text = Corpus.from_sentences(glosses), source.bitext.source.folded
    uses = sum_rows(text.ids, source.marginals, len(text.vocabulary) + 1)
    usual = uses[places_in(text.vocabulary, corpus.folded.vocabulary)][corpus.folded.ids]
    is_known = usual.sum(axis=1) > 0
    familiar = set(source.treebank.corpus.folded.vocabulary if source.treebank else ())
    is_familiar = np.array([word in familiar for word in corpus.folded.words()]) | is_known
    if is_familiar.mean() < LEAST_KNOWN:
        return []
    chances = normalized(usual) * is_known[:, None]
    if source.tagger:
        # A word alone has no context to be tagged by, so its uses in the source text say more.
        by_tagger = ~is_known | (corpus.lengths > 1)[corpus.sentence_of]
        chances[by_tagger] = source.tagger.probabilities(corpus)[by_tagger]
    votes = []
    for words in np.split(chances, corpus.offsets[1:-1]):
        likeliest = [source.tags[tag] for tag in words.argmax(axis=1).tolist()]
        head = next((k for k, tag in enumerate(likeliest) if tag not in _OPENERS), 0)
        head += likeliest[head : head + 2] == ["ADJ", "NOUN"]
        likely = [source.tags[tag] for tag in np.flatnonzero(words[head] >= LEAST_CHANCE)]
        is_state = likeliest[head] == "AUX" and len(words) > head + 1  # `be big`
        votes.append(frozenset({"VERB", "ADJ"} & {*source.tags} if is_state else likely))
    return votes
