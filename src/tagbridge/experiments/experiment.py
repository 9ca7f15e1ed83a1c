"""Read an experiment file, and find its faults before anything is trained."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from tagbridge.errors import UsageError
from tagbridge.experiments.jobs import Job, Verb, fits, option_types
from tagbridge.formats.textfile import PathLike, TextFile
from tagbridge.methods.contract import METHODS
from tagbridge.pipeline.arguments import check_choice, listed, located
from tagbridge.pipeline.inputs import names_files
from tagbridge.settings import Settings
from tagbridge.taggers.contract import TAGGERS
from tagbridge.taggers.learning import MIXES

_VERBS = ("train", "induce")
_SHARED = {"test": str, "baseline": str, "seeds": list[int]} | dict.fromkeys(_VERBS, dict)
_TOP = _SHARED | {"data": str, "system": list[dict]}  # type: ignore[type-arg]
_SYSTEM = _SHARED | {"name": str, "published": float, "model": str}
_CHOICES: dict[str, Iterable[str]] = {"tagger": TAGGERS, "method": METHODS, "mix": MIXES}


@dataclass(frozen=True)
class System:
    """`test` is the test file as the experiment names it. There is a job for each seed."""

    name: str
    test: str
    jobs: list[Job]
    baseline: str | None
    published: float | None


def read_experiment(
    file: TextFile,
    data: PathLike | None,
    general: Mapping[str, Any],
    verbs: Mapping[str, Verb],
    seeds: int | None = None,
) -> list[System]:
    """Files are found from the folder `data`. `general` options hold where the file is silent."""
    try:
        top = tomllib.loads("\n".join(file.lines))
    except tomllib.TOMLDecodeError as error:
        raise file.error(f"is not valid TOML: {error}") from None
    try:
        top = _checked(top, _TOP)
        top |= {verb: _checked(top.get(verb, {}), option_types(verbs[verb])) for verb in _VERBS}
    except UsageError as error:
        raise file.error(str(error)) from None
    if seeds:
        top["seeds"] = list(range(general["seed"], general["seed"] + seeds))
    if not top.get("system"):
        raise file.error("lists no [[system]]")
    folder = Path(data or _within(top.get("data", ""), Path(file.path).parent))
    systems: dict[str, System] = {}
    for number, entry in enumerate(top["system"], 1):
        try:
            system = _system(_checked(entry, _SYSTEM), top, folder, general, verbs)
            if systems.setdefault(system.name, system) is not system:
                raise UsageError("an earlier system has this name")
        except UsageError as error:
            raise file.error(f"system {entry.get('name', number)!r}: {error}") from None
    for system in systems.values():
        if system.baseline is not None and system.baseline not in systems:
            raise file.error(f"the baseline {system.baseline!r} is not the name of a system")
        if system.baseline and systems[system.baseline].jobs[0]["test"] != system.jobs[0]["test"]:
            cause = f"its baseline {system.baseline!r} has another test file; give it its own"
            raise file.error(f"system {system.name!r}: {cause}")
    return list(systems.values())


def _system(
    entry: dict[str, Any],
    top: dict[str, Any],
    folder: Path,
    general: Mapping[str, Any],
    verbs: Mapping[str, Verb],
) -> System:
    named = [verb for verb in verbs if verb in entry]
    if len(named) != 1:
        raise UsageError("needs either `train` or `induce`, or a saved `model`")
    verb, types = named[0], option_types(verbs[named[0]])
    if verb == "model":
        options, seeds = {**general, "model": entry[verb]}, []
    else:
        options = {**general, **top[verb], **_checked(entry[verb], types)}
        seeds = entry.get("seeds", top.get("seeds", []))
    test = entry.get("test", top.get("test"))
    if not entry.get("name") or not test:
        raise UsageError("needs a `name` and a `test` file")
    if verb == "induce":
        shared, own = (_checked(each[verb], types).get("settings") for each in (top, entry))
        options["settings"] = Settings.changes(shared) | Settings.changes(own)
        Settings.of(options["settings"])
    for name, value in options.items():
        if name in _CHOICES:
            check_choice(name, value, list(_CHOICES[name]))
        elif names_files(types.get(name)):
            paths = [_within(path, folder) for path in listed(value)]
            options[name] = paths if isinstance(value, list) else paths[0]
    seeds = list(dict.fromkeys(seeds)) or [options.get("seed", 0)]
    if min(seeds) < 0:
        raise UsageError("`seed` cannot be negative")
    gold = _within(located(test), folder)
    jobs = [Job(verb=verb, options=options | {"seed": seed}, test=gold) for seed in seeds]
    baseline = entry.get("baseline", top.get("baseline"))
    published = float(entry["published"]) if "published" in entry else None
    return System(entry["name"], test, jobs, baseline, published)


def _within(name: str, folder: Path) -> str:
    return str((folder / Path(name).expanduser()).absolute())


def _checked(table: dict[str, Any], types: Mapping[str, Any]) -> dict[str, Any]:
    """The table with its keys spelt as in Python; the command line's hyphens will do too."""
    spelt = {key.replace("-", "_"): value for key, value in table.items()}
    if "set" in spelt and "settings" in types:
        spelt["settings"] = spelt.pop("set")
    for key, value in spelt.items():
        if key not in types:
            near = get_close_matches(key, types, 1)
            hint = f"did you mean `{near[0]}`?" if near else f"choose from {', '.join(types)}"
            raise UsageError(f"there is no setting `{key}`; {hint}")
        if not fits(value, types[key]):
            raise UsageError(f"`{key}` cannot be {value!r:.60}")
    return spelt
