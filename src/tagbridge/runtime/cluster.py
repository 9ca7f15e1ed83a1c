"""Run independent jobs here, on a local Dask cluster, or through a running Dask scheduler."""

import logging
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar, cast
from uuid import uuid4

from tagbridge.errors import InputError, InputWarning, UsageError, warn
from tagbridge.runtime.progress import track
from tagbridge.runtime.threads import thread_count, use_threads

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
_LOOPBACK = "127.0.0.1"
# Warnings are caught for a whole process, and a job brings threads of its own.
_ONE_JOB_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Outcome(Generic[Result]):
    """What a job gave or raised, and the warnings that it has yet to show."""

    value: Result | None = None
    error: BaseException | None = None
    warnings: Sequence[str] = ()

    def result(self) -> Result:
        for message in self.warnings:
            warn(message)
        if self.error is not None:
            raise self.error
        return cast(Result, self.value)


class Workers:
    """Jobs run one after another in this process."""

    def share(self, function: Callable[..., object], *arguments: object) -> object:
        """Compute once what many jobs need. The handle is for `run`."""
        return Outcome(function(*arguments))

    def run(
        self, label: str, function: Callable[..., Result], items: Sequence[Item], *shared: Any
    ) -> Iterator[tuple[Item, Outcome[Result]]]:
        """Call `function(item, *shared)` for each item. Outcomes come as the jobs finish."""
        for item in track(label, items):
            yield item, _attempt(function, item, *shared)


@dataclass(frozen=True)
class _DaskWorkers(Workers):
    client: Any
    threads: int | None

    def share(self, function: Callable[..., object], *arguments: object) -> object:
        # As a job, it is computed again if the workers that hold it die.
        future = self._submit(_call, (function, arguments))
        self.client.submit(_without_value, future).result().result()
        return future

    def run(
        self, label: str, function: Callable[..., Result], items: Sequence[Item], *shared: Any
    ) -> Iterator[tuple[Item, Outcome[Result]]]:
        from distributed import KilledWorker, as_completed

        waiting = {self._submit(function, item, *shared): item for item in items}
        finished = as_completed(waiting, loop=self.client.loop)
        for _ in track(label, items):
            future = next(finished)
            try:
                outcome = future.result()
            except KilledWorker:
                outcome = Outcome(error=InputError("each worker that took this job died"))
            except CancelledError:
                raise InputError("the Dask scheduler stopped before the work was done") from None
            yield waiting.pop(future), outcome
            future.release()

    def _submit(self, function: Callable[..., object], item: object, *shared: object) -> Any:
        # Inside a `partial`, Dask does not search the item for keys and tasks of its own.
        job = partial(_on_worker, self.threads, function, item)
        return self.client.submit(job, *shared, key=f"tagbridge-{uuid4().hex}")


def _call(job: tuple[Callable[..., object], Sequence[object]]) -> object:
    return job[0](*job[1])


def _attempt(function: Callable[..., Result], item: object, *shared: Any) -> Outcome[Result]:
    try:
        return Outcome(function(item, *(each.value for each in shared)))
    except Exception as error:  # the caller decides whether the other jobs go on
        return Outcome(error=error)


def _on_worker(threads: int | None, function: Callable[..., Any], *arguments: Any) -> Outcome[Any]:
    with _ONE_JOB_AT_A_TIME, warnings.catch_warnings(record=True) as caught, use_threads(threads):
        warnings.simplefilter("always", InputWarning)
        outcome = _attempt(function, *arguments)
    messages = [str(each.message) for each in caught if each.category is InputWarning]
    return Outcome(outcome.value, outcome.error, messages)


def _without_value(outcome: Outcome[Any]) -> Outcome[Any]:
    return Outcome(None, outcome.error, outcome.warnings)


@contextmanager
def open_workers(
    scheduler: str | None, count: int | None, threads: int | None
) -> Iterator[Workers]:
    """Those of a `scheduler`, or `count` new processes, or else this one. A job gets `threads`."""
    if scheduler and count:
        raise UsageError("give --scheduler or --workers, but not both")
    if count is not None and count < 1:
        raise UsageError(f"workers must be at least 1, not {count}")
    with use_threads(threads), ExitStack() as stack:
        if count:
            client = _connect(stack, stack.enter_context(_local_cluster(count)))
            yield _DaskWorkers(client, threads or max(thread_count() // count, 1))
        else:
            yield _DaskWorkers(_connect(stack, scheduler), threads) if scheduler else Workers()


def _distributed() -> Any:
    try:
        import distributed
    except ImportError:
        raise UsageError(
            "--scheduler and --workers need Dask; run `pip install 'tagbridge[cluster]'`"
        ) from None
    return distributed


def _local_cluster(count: int) -> Any:
    return _distributed().LocalCluster(
        n_workers=count,
        threads_per_worker=1,
        host=_LOOPBACK,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0"},
        memory_limit=None,
        silence_logs=logging.ERROR,
    )


def _connect(stack: ExitStack, scheduler: Any) -> Any:
    connect = _distributed().Client
    try:
        client = connect(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError("no Dask scheduler answers at this address", str(scheduler)) from None
    return stack.enter_context(client)
