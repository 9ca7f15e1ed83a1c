"""Rebuild the combiner's weights, and those of each fold, which the benchmarks use.

What is already in the folder is used again; empty it after a change to projection.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch

from benchmarks.data import FOLDER, FOLDS, fold_of
from tagbridge.projection.combiner.network import WEIGHTS, Network
from training.examples import save_examples
from training.fitting import Examples, Recipe, fit
from training.scoring import outcome, regressions
from training.tasks import lessons


def save(network: Network, path: Path) -> None:
    """In half precision, where that loses nothing."""
    halves = {
        name: array.astype(np.float16)
        for name, array in network.arrays.items()
        if name != "vocabulary"
    }
    exact = {name: half for name, half in halves.items() if (half == network.arrays[name]).all()}
    arrays = {name: np.ascontiguousarray(array) for name, array in (network.arrays | exact).items()}
    path.write_bytes(safetensors.numpy.save(arrays))


def train(fold: int) -> None:
    """Without the languages of one fold. Past the last fold, with all."""
    torch.set_num_threads(1)
    kept = [lesson for lesson in lessons() if lesson.is_outside(fold)]
    data = Examples([dict(np.load(FOLDER / f"{lesson.name}.npz")) for lesson in kept])
    save(fit(data, [lesson.target for lesson in kept], Recipe()), FOLDER / f"network-{fold}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=2)
    jobs = parser.parse_args().jobs
    FOLDER.mkdir(parents=True, exist_ok=True)
    paths = {lesson: FOLDER / f"{lesson.name}.npz" for lesson in lessons()}
    folds = {fold: FOLDER / f"network-{fold}" for fold in range(FOLDS + 1)}
    with ProcessPoolExecutor(jobs) as pool:
        list(pool.map(save_examples, [job for job in paths.items() if not job[1].exists()]))
        list(pool.map(train, [fold for fold, path in folds.items() if not path.exists()]))
    networks = [
        Network(
            {
                k: v if k == "vocabulary" else v.astype(np.float32)
                for k, v in safetensors.numpy.load_file(path).items()
            }
        )
        for path in folds.values()
    ]
    outcomes = {
        lesson: outcome(networks[fold_of(lesson.target)], dict(np.load(path)))
        for lesson, path in paths.items()
        if not lesson.text  # all of whose gold words count as known
    }
    for fold, network in enumerate(networks):
        kept = [lesson for lesson in outcomes if lesson.is_outside(fold)]
        linear = regressions([outcomes[each] for each in kept], [each.target for each in kept])
        path = FOLDER / f"fold-{fold}.safetensors" if fold < FOLDS else WEIGHTS
        save(Network(network.arrays | linear), path)
    print(f"Saved {WEIGHTS}, and the folds in {FOLDER}")


if __name__ == "__main__":
    main()
