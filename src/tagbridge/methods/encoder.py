"""The default method with a pretrained encoder beside it, distilled into the same small CRF.

1. A linear head learns the source tags from the encoder's vectors.
2. It tags a little target text, and how well it predicts the votes sets the trust in it.
3. If it is trusted, it tags more, and its tags are weighed with the projected ones.
4. The CRF learns the outcome.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from tagbridge.encoders import XLM_R
from tagbridge.encoders.head import linear_head, train_head
from tagbridge.encoders.loading import read_encoder
from tagbridge.encoders.sources import lessons, retagged
from tagbridge.encoders.tagger import EncoderTagger
from tagbridge.encoders.trust import Trust
from tagbridge.errors import warn
from tagbridge.methods import default
from tagbridge.methods.contract import Induced, Task
from tagbridge.methods.supervised import corrected, supervised, without_supervision
from tagbridge.projection.training import trained
from tagbridge.projection.votes import Votes
from tagbridge.runtime.arrays import Floats, Ints, normalized, offsets_of, sum_rows
from tagbridge.runtime.threads import serial_algebra
from tagbridge.text.corpus import Corpus
from tagbridge.text.embeddings import Embeddings
from tagbridge.text.evidence import Evidence
from tagbridge.text.sampling import distinct, sample
from tagbridge.text.word_types import LETTERS, WordTypes

if TYPE_CHECKING:
    from tagbridge.encoders.network import Encoder

# No tag is ruled out by projection alone.
FLOOR = 0.01


@dataclass(frozen=True, eq=False)
class Distilled(Induced):
    """`teacher` is the encoder as it taught."""

    teacher: EncoderTagger | None = None


def induce(whole_task: Task) -> Distilled:
    task = without_supervision(whole_task)
    encoder, keep = read_encoder(task.encoder or XLM_R), task.keep_encoder
    settings = task.settings.encoder
    known = lessons(task)
    known_vectors = encoder.encode(known.corpus)
    teacher = EncoderTagger(task.tags, encoder, linear_head(known_vectors, known))
    trial = sample(task.target, settings.trial_words)
    vectors = encoder.encode(task.target.select(trial))
    trust, votes = _trust(task, task.target.positions(trial), teacher.head.probabilities(vectors))
    if trust.is_doubtful:
        warn(trust.message(encoder.origin))
    if trust.overall:
        share = settings.source_words // max(len(task.sources), 1)
        task = replace(task, sources=[retagged(each, teacher, share) for each in task.sources])
    plain = default.zero_resource(task) if task.sources else None
    findings = _findings(plain, trust, encoder)
    if plain and not trust.overall and not keep:
        distilled = Distilled(plain.tagger, plain.projected, findings, teacher=teacher)
        return supervised(whole_task, distilled)

    text, read = _reading(task)
    # Only the first vectors are held, for a head that is kept. The rest turn into tags at once.
    held = read[offsets_of(text.lengths[read])[:-1] < settings.parallel_words]
    vectors = np.concatenate([vectors, encoder.encode(text.select(held[len(trial) :]))])
    rest = teacher.probabilities(text.select(read[len(held) :]))
    marginals = np.concatenate([teacher.head.probabilities(vectors), rest])
    words = text.positions(read)
    voted = votes.weights if votes else marginals[:0]
    posteriors, say = _encoder_posteriors(text, words, marginals, voted, trust)
    weights = np.full(text.word_count, 1 - (1 - settings.unread) * trust.overall, np.float32)
    weights[words] = 1
    evidence = Evidence(text, task.tags, _combined(task, text, posteriors, say, plain), weights)
    with serial_algebra():
        embeddings = Embeddings.of(task.untagged, task.settings.embeddings)
    projected = evidence.select(np.arange(len(task.target))) if plain else None
    # The encoder's tags are clean enough to repay more epochs, with less dropout.
    longer = {"words": settings.training_words, "fewest_epochs": 3, "dropout": 0.25}
    schedule = replace(task.settings.training, **longer)  # type: ignore[arg-type]
    tagger = trained(task, evidence if plain else evidence.select(read), embeddings, schedule)
    distilled = supervised(whole_task, Distilled(tagger, projected, findings, teacher=teacher))
    if not keep:
        return distilled
    supervision = whole_task.supervision
    taught = [known, corrected(evidence.select(held), tagger, distilled.tagger)]
    inputs = [known_vectors, vectors]
    if gold := supervision.gold:
        weights = gold.word_weights * task.settings.supervision.gold_repeats
        taught.append(replace(gold, word_weights=weights))
        inputs.append(encoder.encode(gold.corpus))
    lesson = Evidence.join(taught)
    head = train_head(np.concatenate(inputs), lesson, task.seed)
    return replace(
        distilled, kept=EncoderTagger(lesson.tags, encoder, head, supervision.dictionary)
    )


def _trust(task: Task, words: Ints, marginals: Floats) -> tuple[Trust, Votes | None]:
    types = WordTypes.of(task.target)
    has_letters = types.kind[types.ids[words]] == LETTERS
    with serial_algebra():
        votes = Votes.of(task, types) if task.sources else None
    return Trust.of(words[has_letters], marginals[has_letters], votes, task.settings.encoder), votes


def _reading(task: Task) -> tuple[Corpus, Ints]:
    """The target with some of the other text, and the sentences of it that the encoder reads."""
    settings = task.settings.encoder
    read = sample(task.target, settings.parallel_words if task.sources else settings.text_words)
    if task.text is None:
        return task.target, read
    more = task.text.select(sample(task.text, settings.text_words))
    text = Corpus.join([task.target, more])
    read = np.concatenate([read, np.arange(len(task.target), len(text))])
    return text, read[distinct(text.select(read))[0]]


def _encoder_posteriors(
    text: Corpus, read: Ints, marginals: Floats, votes: Floats, trust: Trust
) -> tuple[Floats, Floats]:
    """Its posterior for each word, and its say. An unread word goes by its type's read uses."""
    types = WordTypes.of(text)
    by_type = sum_rows(types.ids[read], marginals, len(types))
    posteriors = normalized(by_type + 2 * FLOOR)[types.ids]
    posteriors[read] = marginals
    voted = types.ids[: len(votes)]
    uses = np.bincount(voted, minlength=len(types))
    say = trust.in_types(by_type, sum_rows(voted, votes, len(types)), uses)
    return posteriors, say[types.ids, None]


def _combined(
    task: Task, text: Corpus, posteriors: Floats, say: Floats, plain: Induced | None
) -> Floats:
    """A product of the two posteriors, each to a power that follows from the encoder's say."""
    product = posteriors**say
    if plain and plain.projected:
        more = text.select(np.arange(len(task.target), len(text)))
        projected = np.concatenate([plain.projected.tag_weights, plain.tagger.probabilities(more)])
        least = task.settings.encoder.least_projection
        product *= (normalized(projected) + FLOOR * say) ** (1 - (1 - least) * say**2)
    return normalized(product).astype(np.float32) + np.float32(1e-6)


def _findings(plain: Induced | None, trust: Trust, encoder: "Encoder") -> dict[str, Any]:
    found = plain.findings if plain else {}
    messages = [] if trust.is_doubtful else [trust.message(encoder.origin)]
    if plain and trust.overall:
        messages.append("The estimate below is for projection alone, to which the encoder adds.")
    return found | {
        "encoder": {"name": encoder.origin, **trust.findings()},
        "messages": [*messages, *found.get("messages", ())],
    }
