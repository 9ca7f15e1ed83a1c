"""Train the network, through the very CRF that it will correct."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from tagbridge.projection.combiner.features import Translations
from tagbridge.projection.combiner.network import Network
from tagbridge.projection.combiner.offsets import FEWEST_USES_AS_CONTEXT
from tagbridge.projection.measures import Measures
from tagbridge.text.tagset import UNTAGGED, UPOS

TAGS = len(UPOS)
WINDOW = 12
EMBEDDING = 16
IMPOSSIBLE = -30.0


@dataclass(frozen=True)
class Recipe:
    steps: int = 2200
    windows: int = 128
    hidden: int = 160
    rate: float = 4e-3
    decay: float = 0.3
    dropout: float = 0.3
    input_dropout: float = 0.1
    language_noise: float = 1.0
    damping: float = 0.6
    vocabulary: int = 700
    seed: int = 0


class Examples:
    """Several tasks' arrays, end to end."""

    def __init__(self, tasks: Sequence[Mapping[str, np.ndarray]]) -> None:
        def joined(name):
            return np.concatenate([task[name] for task in tasks])

        def renumbered(name, table):
            bases = np.cumsum([0, *(len(task[table]) for task in tasks)])
            parts = (np.where(t[name], t[name] + b, 0) for t, b in zip(tasks, bases, strict=False))
            return np.concatenate(list(parts))

        self.tasks = tasks
        self.types, self.groups, self.uses = map(joined, ("types", "groups", "uses"))
        self.scores, self.starts, self.labels = map(joined, ("scores", "starts", "labels"))
        self.translations = Translations(*map(joined, Translations._fields))
        self.type_of, self.groups_of = (
            renumbered("type_of", "types"),
            renumbered("groups_of", "groups"),
        )
        self.language, self.transitions, self.has_tag = (
            np.stack([task[name] for task in tasks])
            for name in ("language", "transitions", "has_tag")
        )
        sizes = [len(task["labels"]) for task in tasks]
        self.firsts, self.task_of = np.cumsum([0, *sizes]), np.repeat(np.arange(len(tasks)), sizes)

    def span(self, task: int, split: str) -> np.ndarray:
        return self.firsts[task] + self.tasks[task][f"split.{split}"]


def corrected(network, data, source_words, words, language, random=None, recipe=None):
    """The scores and transitions for windows of `words`, with a row of `language` for each.

    They are what `offsets.corrected` makes of the CRF. With `random`, inputs are dropped out.
    """

    def mask(shape, rate):
        return torch.from_numpy(
            (random.integers(0, 256, shape, np.uint8) >= 256 * rate) / np.float32(1 - rate)
        )

    def inputs(name, numbers):
        used, first, places = np.unique(numbers, return_index=True, return_inverse=True)
        rows = network.standardized(name, torch.from_numpy(getattr(data, name)[used]).float())
        own = language[first // (numbers.size // len(numbers))]
        hidden = 1
        if random:
            rows = rows * mask(rows.shape, recipe.input_dropout)
            hidden = mask((len(used), len(network.arrays[f"{name}.input.bias"])), recipe.dropout)
        return used, torch.from_numpy(places.reshape(numbers.shape)), rows, own, hidden

    type_of, tasks = data.type_of[words], data.task_of[words[:, 0]]
    used, places, rows, own, hidden = inputs("types", type_of)
    linked, shares = (torch.from_numpy(each[used]) for each in source_words)
    if random:
        shares = shares * mask((len(used), 1), recipe.dropout).sign()
    by_type = network.of_types(rows, own, linked, shares, hidden)
    lends = data.uses[used] >= FEWEST_USES_AS_CONTEXT
    by_type = by_type * torch.from_numpy(np.column_stack([used > 0, lends, lends]).repeat(TAGS, 1))
    itself, to_next, to_last = by_type[places].split(TAGS, dim=2)

    groups_of = data.groups_of[words]
    groups_of[type_of > 0, 1:] = 0  # affixes speak only for unknown words
    used, places, rows, own, hidden = inputs("groups", groups_of)
    by_group = network.of_groups(rows, own, hidden) * torch.from_numpy(used > 0)[:, None]

    on_weights, on_moves = network.inverse_temperatures(language).T[:, :, None, None]
    joins = torch.from_numpy(~data.starts[words[:, 1:], None])
    scores = (
        on_weights * torch.from_numpy(data.scores[words]).clip(-60)
        + itself
        + by_group[places].sum(2)
    )
    scores = scores + torch.nn.functional.pad(to_next[:, :-1] * joins, (0, 0, 1, 0))
    scores = scores + torch.nn.functional.pad(to_last[:, 1:] * joins, (0, 0, 0, 1))
    scores = torch.where(torch.from_numpy(data.has_tag[tasks, None]), scores, IMPOSSIBLE)
    moves = on_moves * torch.from_numpy(data.transitions[tasks]) + network.arrays["transitions"]
    return scores, moves, joins


def marginal_loss(scores, moves, joins, labels, weights):
    """The mean of -log P(gold tag), by forward-backward."""
    potentials, steps = scores.softmax(dim=2).unbind(1), moves.exp()
    links = joins.float().unbind(1)

    def sweep(potentials, links, steps):
        messages = [torch.ones_like(potentials[0])]
        for potential, link in zip(potentials, links, strict=False):
            arrived = torch.bmm((messages[-1] * potential)[:, None], steps)[:, 0]
            messages.append(arrived / arrived.sum(1, keepdim=True) * link + (1 - link))
        return messages

    forward = torch.stack(sweep(potentials, links, steps), 1)
    backward = torch.stack(sweep(potentials[::-1], links[::-1], steps.transpose(1, 2))[::-1], 1)
    logs = (scores + (forward * backward + 1e-20).log()).log_softmax(dim=2)
    weights = torch.from_numpy(weights / weights.sum())
    return -(logs.gather(2, torch.from_numpy(labels.clip(0))[..., None])[..., 0] * weights).sum()


def fit(data: Examples, languages: Sequence[str], recipe: Recipe) -> Network:
    """`languages` has the target language of each task."""
    random = np.random.default_rng(recipe.seed)
    spans = np.array([data.span(task, "gold") for task in range(len(languages))])
    # A language counts for more if it has more lessons and more words, but not in proportion.
    siblings = Counter(languages)
    chances = np.sqrt(np.minimum(np.diff(spans)[:, 0], 8000) / [*map(siblings.get, languages)])
    chances /= chances.sum()

    def windows(count):
        starts, ends = spans[random.choice(len(spans), count, p=chances)].T
        return random.integers(starts, ends - WINDOW)[:, None] + np.arange(WINDOW)

    # Common words would otherwise be learned by heart, though they are few.
    repeats = np.bincount(data.type_of)[data.type_of] * (data.type_of > 0)
    weights = (1 + repeats / 10).astype(np.float32) ** -recipe.damping
    weights *= (data.labels != UNTAGGED) & data.has_tag[data.task_of, data.labels]
    fixed = _statistics(data, windows(5000).ravel())
    fixed["vocabulary"] = _vocabulary(data, spans, languages, recipe.vocabulary)
    source_words = Network(fixed).source_words(data.translations)
    learned = _initial(data, len(fixed["vocabulary"]), recipe.hidden, random)
    network = Network(learned | {k: torch.from_numpy(v) for k, v in fixed.items() if "." in k})
    by_task = network.standardized("language", torch.from_numpy(data.language))
    decayed = [value for name, value in learned.items() if "bias" not in name]
    free = [value for name, value in learned.items() if "bias" in name]
    groups = [{"params": decayed}, {"params": free, "weight_decay": 0}]
    optimizer = torch.optim.AdamW(groups, recipe.rate, weight_decay=recipe.decay, fused=True)
    for step in range(recipe.steps):
        words = windows(recipe.windows)
        tasks = data.task_of[words[:, 0]]
        # Without noise, it would tell the languages apart and learn each one's conventions.
        noise = random.normal(0, recipe.language_noise, by_task[tasks].shape).astype(np.float32)
        language = by_task[tasks] + torch.from_numpy(noise)
        found = corrected(network, data, source_words, words, language, random, recipe)
        optimizer.zero_grad()
        marginal_loss(*found, data.labels[words], weights[words]).backward()
        for group in optimizer.param_groups:
            group["lr"] = recipe.rate * min((step + 1) / 50, 1 - step / recipe.steps)
        optimizer.step()
    return Network(
        fixed
        | {k: v.detach().numpy().astype(np.float16).astype(np.float32) for k, v in learned.items()}
    )


def _statistics(data: Examples, words: np.ndarray) -> dict[str, np.ndarray]:
    types, groups = data.type_of[words], data.groups_of[words].ravel()
    samples = {"types": data.types[types[types > 0]], "groups": data.groups[groups[groups > 0]]}
    found = {}
    for name, rows in (samples | {"language": data.language}).items():
        rows = rows.astype(np.float32)
        found |= {f"{name}.mean": rows.mean(axis=0), f"{name}.scale": 1 / (rows.std(axis=0) + 0.05)}
    measures = (data.language - found["language.mean"]) * found["language.scale"]
    measures = measures[:, : len(Measures._fields)]
    precision = np.linalg.inv(np.cov(measures.T) + 0.05 * np.eye(measures.shape[1]))
    usual = np.quantile((measures @ precision * measures).sum(axis=1), 0.9)
    return found | {"language.precision": (precision / usual).astype(np.float32)}


def _vocabulary(data: Examples, spans: np.ndarray, languages: list[str], size: int) -> np.ndarray:
    """The source words and endings that are linked most, in many languages."""
    scores = defaultdict(Counter)
    for (start, end), language in zip(spans, languages, strict=True):
        types = data.type_of[start:end]
        words, endings, shares = (each[types[types > 0]] for each in data.translations)
        keys, places = np.unique(np.stack([words, endings]), return_inverse=True)
        sums = np.bincount(places.ravel(), np.tile(shares.ravel(), 2)) / (end - start)
        for key, share in zip(keys[sums > 1e-4].tolist(), sums[sums > 1e-4].tolist(), strict=True):
            scores[key][language] = max(scores[key][language], share**0.5)
    ranked = sorted(scores.keys() - {0}, key=lambda key: -scores[key].total())
    return np.sort(np.array(ranked[:size], np.uint64))


def _initial(data: Examples, words: int, hidden: int, random) -> dict[str, torch.Tensor]:
    def normal(*shape, size=1.0):
        return random.normal(0, size / shape[0] ** 0.5, shape)

    width = data.language.shape[1]
    arrays = {
        "temperature": np.zeros((width, 2)),
        "temperature.bias": np.full(2, 0.35),
        "transitions": np.zeros((TAGS, TAGS)),
        "types.embeddings": np.zeros((words + 1, EMBEDDING)),
        "types.linked": normal(EMBEDDING, hidden, size=2),
    }
    for name, size, outputs in (("types", hidden, 3 * TAGS), ("groups", hidden // 2, TAGS)):
        arrays |= {
            f"{name}.input": normal(getattr(data, name).shape[1], size),
            f"{name}.language": np.zeros((width, size)),
            f"{name}.input.bias": np.zeros(size),
            f"{name}.inner": normal(size, size),
            f"{name}.inner.bias": np.zeros(size),
            f"{name}.output": np.zeros((size, outputs)),
            f"{name}.output.bias": np.zeros(outputs),
        }
    return {k: torch.tensor(v, dtype=torch.float32, requires_grad=True) for k, v in arrays.items()}
