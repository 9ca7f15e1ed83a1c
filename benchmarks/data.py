"""The tasks of `suites.toml`, in the folder that TAGBRIDGE_DATA names."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

DATA = Path(os.environ.get("TAGBRIDGE_DATA", Path(__file__).parents[2] / "shared" / "data"))
# Where `python -m training` keeps a combiner for each fold of languages.
FOLDER = Path(os.environ.get("TAGBRIDGE_FOLDS", Path(__file__).parents[1] / "build" / "combiner"))
FOLDS = 5


def fold_of(language: str) -> int:
    return crc32(language.encode()) % FOLDS


def combiner_without(language: str) -> Path:
    """The weights that never met a language, as every reported figure needs."""
    path = FOLDER / f"fold-{fold_of(language)}.safetensors"
    if not path.exists():
        raise SystemExit(f"{path} is missing; `python -m training` makes it")
    return path


@dataclass(frozen=True)
class Task:
    source: str
    target: str
    treebank: Path
    corpora: list[tuple[Path, Path]]
    test: Path
    dev: Path | None = None
    gold: Path | None = None
    text: Path | None = None

    @property
    def combiner(self) -> Path:
        return combiner_without(self.target)

    def inputs(self) -> dict[str, list[Path]]:
        """The files of a zero-resource run, as keywords of `tagbridge.induce`."""
        sources, targets = zip(*self.corpora, strict=True)
        return {
            "treebank": [self.treebank],
            "source": list(sources),
            "target": list(targets),
            "text": [self.text] if self.text else [],
        }


def as_options(inputs: dict[str, list[Path]]) -> list[str | Path]:
    return [
        word for name, paths in inputs.items() for path in paths for word in (f"--{name}", path)
    ]


def suite(name: str) -> list[Task]:
    suites = tomllib.loads((DATA / "suites.toml").read_text(encoding="utf-8"))
    if name not in suites:
        raise SystemExit(f"there is no suite {name!r}; choose from {', '.join(suites)}")
    return [
        Task(
            entry.pop("source"),
            entry.pop("target"),
            corpora=[(DATA / source, DATA / target) for source, target in entry.pop("corpora")],
            **{key: DATA / path for key, path in entry.items()},
        )
        for entry in suites[name]
    ]
