"""Every tuned number of the default method. Models record them, and caches are keyed by them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields, replace
from difflib import get_close_matches
from math import inf, isfinite
from typing import Any

from tagbridge.errors import UsageError
from tagbridge.settings import projection
from tagbridge.settings.encoder import EncoderSettings
from tagbridge.settings.supervision import SupervisionSettings


@dataclass(frozen=True)
class Settings:
    """A setting's name is its group and its field, as in `votes.certainty`."""

    votes: projection.VoteSettings = field(default_factory=projection.VoteSettings)
    consensus: projection.ConsensusSettings = field(default_factory=projection.ConsensusSettings)
    neighbours: projection.NeighbourSettings = field(default_factory=projection.NeighbourSettings)
    embeddings: projection.EmbeddingSettings = field(default_factory=projection.EmbeddingSettings)
    treebank: projection.TreebankSettings = field(default_factory=projection.TreebankSettings)
    training: projection.TrainingSettings = field(default_factory=projection.TrainingSettings)
    combiner: projection.CombinerSettings = field(default_factory=projection.CombinerSettings)
    estimate: projection.EstimateSettings = field(default_factory=projection.EstimateSettings)
    supervision: SupervisionSettings = field(default_factory=SupervisionSettings)
    encoder: EncoderSettings = field(default_factory=EncoderSettings)

    @staticmethod
    def of(changes: "Changes") -> "Settings":
        """The defaults, changed by a dict, flat or nested, or by strings such as `NAME=VALUE`."""
        settings, known = Settings(), Settings().described()
        for name, value in Settings.changes(changes).items():
            if name not in known:
                (nearest,) = get_close_matches(name, known, 1, 0)
                raise UsageError(f"there is no setting {name!r}; the nearest is {nearest}")
            group, own = name.split(".")
            changed = {own: _number(name, value, known[name])}
            settings = replace(settings, **{group: replace(getattr(settings, group), **changed)})
        return settings

    @staticmethod
    def changes(given: "Changes") -> dict[str, Any]:
        """In any of those forms, as one flat dict."""
        return given.values() if isinstance(given, Settings) else dict(_pairs(given or ()))

    def described(self) -> dict[str, Field[Any]]:
        groups = vars(self).items()
        return {f"{name}.{each.name}": each for name, group in groups for each in fields(group)}

    def values(self) -> dict[str, float]:
        return dict(_pairs({name: vars(group) for name, group in vars(self).items()}))


Changes = Settings | Mapping[str, Any] | str | Sequence[str] | None


def _pairs(changes: Mapping[str, Any] | Sequence[str]) -> Iterator[tuple[str, Any]]:
    if not isinstance(changes, Mapping):
        for change in [changes] if isinstance(changes, str) else changes:
            name, equals, value = change.partition("=")
            if not equals:
                raise UsageError(f"--set takes NAME=VALUE, found {change!r}")
            yield name.strip(), value
        return
    for name, value in changes.items():
        if isinstance(value, Mapping):
            yield from ((f"{name}.{inner}", number) for inner, number in _pairs(value))
        else:
            yield name, value


def _number(name: str, value: Any, described: Field[Any]) -> float:
    least, most = described.metadata["range"]
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = inf
    is_whole = described.type is int
    if not (isfinite(number) and least <= number <= most) or (is_whole and number % 1):
        kind = "a whole number" if is_whole else "a number"
        limits = f"from {least:g} to {most:g}" if most < inf else f"of at least {least:g}"
        raise UsageError(f"{name} must be {kind} {limits}, not {value!r}")
    return int(number) if is_whole else number
