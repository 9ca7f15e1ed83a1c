"""Refit behind the page, so that no answer waits for training."""

import logging
import threading
from contextvars import copy_context
from typing import NamedTuple

from tagbridge.errors import InputError, UsageError
from tagbridge.runtime.threads import use_threads
from tagbridge.workspace.fitting import Fit
from tagbridge.workspace.questions import Question
from tagbridge.workspace.workspace import Workspace

QUESTIONS_AHEAD = 40
# So often it looks for changed inputs and for answers from elsewhere, and saves the model if idle.
SECONDS_BETWEEN_LOOKS = 5


class Trained(NamedTuple):
    """`revision` is that of the answers that it has learned."""

    fit: Fit
    questions: list[Question]
    revision: int


class Trainer:
    """The page reads `latest`. If training fails, that stays, and `problem` says why."""

    def __init__(self, work: Workspace) -> None:
        self.work, self.problem = work, ""
        self.latest = self._trained(None)
        self._woken, self._stopped = threading.Event(), False

    def start(self) -> None:
        threading.Thread(target=copy_context().run, args=[self._run], daemon=True).start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopped = True
        self.wake()

    def _run(self) -> None:
        while True:
            is_idle = not self._woken.wait(SECONDS_BETWEEN_LOOKS)
            self._woken.clear()
            if self._stopped:
                return
            try:
                self.latest, self.problem = self._trained(self.latest), ""
                if is_idle:
                    self.work.model()
            except (InputError, UsageError) as error:
                self.problem = str(error)
            except Exception as error:  # answering must go on whatever befalls training
                if self.problem != repr(error):
                    logging.getLogger("tagbridge").exception("training failed: %r", error)
                self.problem = repr(error)

    def _trained(self, before: Trained | None) -> Trained:
        revision, fit = self.work.log.revision(), self.work.fit()
        if before and before.fit is fit:
            return before._replace(revision=revision)
        with use_threads(self.work.threads):
            # Both are cached, and too slow for a request to be the first to ask.
            _ = fit.predicted, fit.base.texts.glosses("")
            return Trained(fit, fit.questions(QUESTIONS_AHEAD, fit.entries), revision)
