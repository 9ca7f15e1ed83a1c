"""The default method with a pretrained encoder beside it, distilled into the same small CRF.

1. A linear head learns the source tags from the encoder's vectors.
2. It tags a little target text, and its agreement with the projected votes sets the trust in it.
3. If it is trusted, it tags more, and its tags are weighed with the projected ones.
4. The CRF learns the outcome.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from tagbridge.errors import warn
from tagbridge.methods import default
from tagbridge.methods.ballot import Ballot
from tagbridge.methods.contract import Induced, Task
from tagbridge.methods.encoder_sources import SOURCE_WORDS, lessons, retagged
from tagbridge.methods.encoder_trust import Trust
from tagbridge.methods.quality import Quality
from tagbridge.runtime.arrays import Floats, Ints, normalized, offsets_of, sum_rows
from tagbridge.runtime.threads import serial_algebra
from tagbridge.taggers.adjusting import tempered
from tagbridge.taggers.encoder import EncoderTagger
from tagbridge.taggers.encoder_head import linear_head, train_head
from tagbridge.text.contexts import Contexts
from tagbridge.text.corpus import Corpus
from tagbridge.text.evidence import Evidence
from tagbridge.text.sampling import distinct, sample
from tagbridge.text.word_types import LETTERS, WordTypes

if TYPE_CHECKING:
    from tagbridge.text.encoder import Encoder

# How many words the encoder reads: to be judged, of the translations, and of other text.
TRIAL_WORDS = 4_000
PARALLEL_WORDS = 30_000
TEXT_WORDS = 700_000
# The power of the projected tags where the encoder is fully trusted.
LEAST_PROJECTION = 0.35
# No tag is ruled out by projection alone, or by a few tagged uses.
FLOOR = 0.01
# The weight of a word that the encoder has read only in other sentences, or not at all.
UNREAD = 0.5
# The encoder's tags are clean enough to repay longer study, with fewer features hidden.
STUDY = default.Study(1_500_000, 3, 10, dropout=2)


@dataclass(frozen=True, eq=False)
class Distilled(Induced):
    """`teacher` is the encoder as it taught."""

    teacher: EncoderTagger | None = None


def induce(task: Task, encoder: "Encoder", keep: bool = False) -> Distilled:
    known = lessons(task)
    known_vectors = encoder.encode(known.corpus)
    teacher = EncoderTagger(task.tags, encoder, linear_head(known_vectors, known))
    trial = sample(task.target, TRIAL_WORDS)
    vectors = encoder.encode(task.target.select(trial))
    trust, ballot = _trust(task, task.target.positions(trial), teacher.head.probabilities(vectors))
    if trust.is_doubtful:
        warn(trust.message(encoder.origin))
    if trust.overall:
        share = SOURCE_WORDS // max(len(task.sources), 1)
        task = replace(task, sources=[retagged(each, teacher, share) for each in task.sources])
    plain = default.induce(task) if task.sources else None
    findings = _findings(plain, trust, encoder)
    if plain and not trust.overall and not keep:
        return Distilled(plain.tagger, plain.projected, findings, teacher=teacher)

    if task.gold is not None:
        gold = replace(task.gold, word_weights=task.gold.word_weights * default.GOLD_REPEATS)
        known = Evidence.join([known, gold])
        known_vectors = np.concatenate([known_vectors, encoder.encode(gold.corpus)])
        teacher = replace(teacher, head=linear_head(known_vectors, known))
    text, read = _reading(task)
    # Only the first vectors are held, for a head that is kept. The rest turn into tags at once.
    held = read[offsets_of(text.lengths[read])[:-1] < PARALLEL_WORDS]
    vectors = np.concatenate([vectors, encoder.encode(text.select(held[len(trial) :]))])
    rest = teacher.probabilities(text.select(read[len(held) :]))
    opinions = np.concatenate([teacher.head.probabilities(vectors), rest])
    words = text.positions(read)
    votes = ballot.votes if ballot else opinions[:0]
    beliefs, say = _encoder_beliefs(text, words, opinions, votes, trust)
    weights = np.full(text.word_count, 1 - (1 - UNREAD) * trust.overall, np.float32)
    weights[words] = 1
    evidence = Evidence(text, task.tags, _combined(task, text, beliefs, say, plain), weights)
    kept = None
    if keep:
        taught = Evidence.join([known, evidence.select(held)])
        head = train_head(np.concatenate([known_vectors, vectors]), taught, task.seed)
        kept = EncoderTagger(task.tags, encoder, head, task.dictionary)
    with serial_algebra():
        contexts = Contexts.of(task.untagged)
    projected = evidence.select(np.arange(len(task.target))) if plain else None
    tagger = default.trained(task, evidence if plain else evidence.select(read), contexts, STUDY)
    if ballot:
        tagger = tempered(tagger, Quality.of(task, ballot).sharpness)
    return Distilled(tagger, projected, findings, kept, teacher)


def _trust(task: Task, words: Ints, opinions: Floats) -> tuple[Trust, Ballot | None]:
    types = WordTypes.of(task.target)
    has_letters = types.kind[types.ids[words]] == LETTERS
    with serial_algebra():
        ballot = Ballot.of(task, types) if task.sources else None
    return Trust.of(words[has_letters], opinions[has_letters], ballot), ballot


def _reading(task: Task) -> tuple[Corpus, Ints]:
    """The target with some of the other text, and the sentences of it that the encoder reads."""
    read = sample(task.target, PARALLEL_WORDS if task.sources else TEXT_WORDS)
    if task.text is None:
        return task.target, read
    more = task.text.select(sample(task.text, TEXT_WORDS))
    text = Corpus.join([task.target, more])
    read = np.concatenate([read, np.arange(len(task.target), len(text))])
    return text, read[distinct(text.select(read))[0]]


def _encoder_beliefs(
    text: Corpus, read: Ints, opinions: Floats, votes: Floats, trust: Trust
) -> tuple[Floats, Floats]:
    """Its belief about each word, and its say. An unread word goes by its type's read uses."""
    types = WordTypes.of(text)
    by_type = sum_rows(types.ids[read], opinions, len(types))
    beliefs = normalized(by_type + 2 * FLOOR)[types.ids]
    beliefs[read] = opinions
    voted = types.ids[: len(votes)]
    uses = np.bincount(voted, minlength=len(types))
    say = trust.in_types(by_type, sum_rows(voted, votes, len(types)), uses)
    return beliefs, say[types.ids, None]


def _combined(
    task: Task, text: Corpus, beliefs: Floats, say: Floats, plain: Induced | None
) -> Floats:
    """A product of the two beliefs, each to a power that follows from the encoder's say."""
    product = (beliefs * _told(task, text)) ** say
    if plain and plain.projected:
        more = text.select(np.arange(len(task.target), len(text)))
        projected = np.concatenate([plain.projected.tag_weights, plain.tagger.probabilities(more)])
        product *= (normalized(projected) + FLOOR * say) ** (1 - (1 - LEAST_PROJECTION) * say**2)
    return normalized(product).astype(np.float32) + np.float32(1e-6)


def _told(task: Task, text: Corpus) -> Floats:
    """A factor for each tag of each word, from the user's tagged sentences and dictionary."""
    words = Corpus.join([text, task.gold.corpus] if task.gold else [text]).folded
    factors = np.ones((len(words.vocabulary), len(task.tags)), np.float32)
    if task.gold is not None:
        tagged = task.gold.weights_over(task.tags) * task.gold.word_weights[:, None]
        factors = sum_rows(words.ids[text.word_count :], tagged, len(factors)) + FLOOR
    allowed = task.dictionary.allowed(task.tags, words.vocabulary)
    factors = np.where(allowed.any(axis=1, keepdims=True), allowed, factors)
    return factors[words.ids[: text.word_count]]


def _findings(plain: Induced | None, trust: Trust, encoder: "Encoder") -> dict[str, Any]:
    found = plain.findings if plain else {}
    messages = [] if trust.is_doubtful else [trust.message(encoder.origin)]
    if plain and trust.overall:
        messages.append("The estimate below is for projection alone, to which the encoder adds.")
    return found | {
        "encoder": {"name": encoder.origin, **trust.findings()},
        "messages": [*messages, *found.get("messages", ())],
    }
