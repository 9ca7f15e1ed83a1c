"""The default method with a pretrained encoder beside it, distilled into the same small CRF.

1. A linear head learns the source tags from the encoder's vectors.
2. It tags a little target text, and how well it predicts the votes sets the trust in it.
3. If it is trusted, it tags the most informative sentences, and is weighed with projection.
4. A CRF learns the outcome, and is averaged with the default one.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from tagbridge.encoders import XLM_R
from tagbridge.encoders.choosing import informative
from tagbridge.encoders.head import linear_head, train_head
from tagbridge.encoders.loading import read_encoder
from tagbridge.encoders.sources import lessons
from tagbridge.encoders.tagger import EncoderTagger
from tagbridge.encoders.trust import Trust
from tagbridge.encoders.weighing import averaged, pooled, spread
from tagbridge.errors import warn
from tagbridge.methods import default
from tagbridge.methods.contract import Induced, Task
from tagbridge.methods.supervised import corrected, supervised, without_supervision
from tagbridge.projection.training import trained
from tagbridge.projection.votes import Votes
from tagbridge.runtime.arrays import Floats, Ints, normalized
from tagbridge.runtime.threads import serial_algebra
from tagbridge.taggers.adjusting import tempered
from tagbridge.taggers.contract import Tagger
from tagbridge.taggers.crf import CrfTagger
from tagbridge.text.corpus import Corpus
from tagbridge.text.embeddings import Embeddings
from tagbridge.text.evidence import Evidence
from tagbridge.text.sampling import sample
from tagbridge.text.word_types import LETTERS, WordTypes

if TYPE_CHECKING:
    from tagbridge.encoders.network import Encoder

# A CRF drifts to the commonest tags unless its evidence is surer than is warranted.
SHARPNESS = 2.5
# A head that learns that evidence is too sure in turn.
KEPT_INVERSE_TEMPERATURE = 0.7


@dataclass(frozen=True, eq=False)
class Distilled(Induced):
    """`teacher` is the encoder as it taught."""

    teacher: EncoderTagger | None = None


def induce(whole_task: Task) -> Distilled:
    task, settings = without_supervision(whole_task), whole_task.settings.encoder
    exact = read_encoder(task.encoder or XLM_R)
    encoder, known = exact.quantized(), lessons(task)
    known_vectors = encoder.encode(known.corpus)
    head = linear_head(known_vectors, known)
    trial = sample(task.target, settings.trial_words)
    vectors = encoder.encode(task.target.select(trial))
    trust = _trust(task, task.target.positions(trial), head.probabilities(vectors))
    if trust.is_doubtful:
        warn(trust.message(encoder.origin))
    plain = default.zero_resource(task) if task.sources else None
    findings, teacher = _findings(plain, trust, encoder), EncoderTagger(task.tags, encoder, head)
    taught = [(known_vectors, known)]
    if plain and not trust.overall:
        tagger, projected = plain.tagger, plain.projected
    else:
        text = _text(task)
        read = informative(text, settings.target_words, trial)
        vectors = np.concatenate([vectors, encoder.encode(text.select(read[len(trial) :]))])
        evidence = _weighed(task, text, read, head.probabilities(vectors), plain, trust)
        tagger = _student(task, evidence if plain else evidence.select(read), plain, trust)
        projected = _on_target(task, evidence, tagger) if plain else None
        taught.append((vectors, evidence.select(read)))
    distilled = supervised(whole_task, Distilled(tagger, projected, findings, teacher=teacher))
    if not task.keep_encoder:
        return distilled
    taught[1:] = [(rows, corrected(each, tagger, distilled.tagger)) for rows, each in taught[1:]]
    return replace(distilled, kept=_kept(whole_task, exact, taught, distilled.tagger, trust))


def _trust(task: Task, words: Ints, marginals: Floats) -> Trust:
    types = WordTypes.of(task.target)
    has_letters = types.kind[types.ids[words]] == LETTERS
    with serial_algebra():
        votes = Votes.of(task, types) if task.sources else None
    return Trust.of(words[has_letters], marginals[has_letters], votes, task.settings.encoder)


def _text(task: Task) -> Corpus:
    """The target, then as much of the other text as is worth choosing from."""
    if task.text is None:
        return task.target
    more = task.text.select(sample(task.text, task.settings.encoder.text_words))
    return Corpus.join([task.target, more])


def _weighed(
    task: Task, text: Corpus, read: Ints, marginals: Floats, plain: Induced | None, trust: Trust
) -> Evidence:
    posteriors, weights = spread(text, text.positions(read), marginals, trust.settings.unread)
    if plain and plain.projected:
        more = plain.tagger.probabilities(text.select(np.arange(len(task.target), len(text))))
        projected = np.concatenate([plain.projected.tag_weights, more])
        posteriors = pooled(posteriors, projected, trust.share)
    return Evidence(text, task.tags, normalized(posteriors**SHARPNESS) + np.float32(1e-6), weights)


def _student(task: Task, evidence: Evidence, plain: Induced | None, trust: Trust) -> CrfTagger:
    settings = task.settings.encoder
    with serial_algebra():
        embeddings = Embeddings.of(task.untagged, task.settings.embeddings)
    # The encoder's tags are clean enough to repay more epochs, with less dropout.
    schedule = replace(
        task.settings.training, words=settings.training_words, fewest_epochs=3, dropout=0.25
    )
    student = tempered(trained(task, evidence, embeddings, schedule), settings.inverse_temperature)
    if plain is None:
        return student
    assert isinstance(plain.tagger, CrfTagger)
    return averaged(student, plain.tagger, trust.share)


def _on_target(task: Task, evidence: Evidence, tagger: Tagger) -> Evidence:
    """A word that the encoder has not read takes the tagger's marginals."""
    found = evidence.select(np.arange(len(task.target)))
    is_read = found.word_weights[:, None] == 1
    weights = np.where(is_read, found.tag_weights, tagger.probabilities(task.target) + 1e-6)
    return replace(found, tag_weights=weights, word_weights=np.ones(len(weights), np.float32))


def _kept(
    task: Task,
    encoder: "Encoder",
    taught: list[tuple[Floats, Evidence]],
    crf: Tagger,
    trust: Trust,
) -> EncoderTagger:
    """A head that has learned the outcome too, with the CRF's opinion beside its own."""
    if gold := task.supervision.gold:
        weights = gold.word_weights * task.settings.supervision.gold_repeats
        taught = [*taught, (encoder.encode(gold.corpus), replace(gold, word_weights=weights))]
    vectors, parts = zip(*taught, strict=True)
    lesson = Evidence.join(parts)
    head = train_head(np.concatenate(vectors), lesson, task.seed).tempered(KEPT_INVERSE_TEMPERATURE)
    assert isinstance(crf, CrfTagger)
    return EncoderTagger(lesson.tags, encoder, head, task.supervision.dictionary, crf, trust.share)


def _findings(plain: Induced | None, trust: Trust, encoder: "Encoder") -> dict[str, Any]:
    found = plain.findings if plain else {}
    messages = [] if trust.is_doubtful else [trust.message(encoder.origin)]
    if plain and trust.overall:
        messages.append("The estimate below is for projection alone, to which the encoder adds.")
    return found | {
        "encoder": {"name": encoder.origin, **trust.findings()},
        "messages": [*messages, *found.get("messages", ())],
    }
