"""Serve the page and its calls, on this computer only."""

import json
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route

from tagbridge.errors import InputError, UsageError
from tagbridge.workbench.asking import Asking
from tagbridge.workbench.desk import Desk, OutdatedError
from tagbridge.workbench.guard import HOST, Guard
from tagbridge.workbench.reading import Reading
from tagbridge.workbench.reviewing import Reviewing
from tagbridge.workbench.searching import Searching
from tagbridge.workspace.workspace import Workspace

STATIC = Path(__file__).parent / "static"
# Not left to the system's table: Windows often calls a script plain text, which browsers refuse.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_TYPES |= {".svg": "image/svg+xml"}


class Workbench:
    """It listens from the start, so `address` can be opened before `run` is called."""

    def __init__(self, work: Workspace, port: int = 0) -> None:
        self.desk = Desk(work)
        try:
            self._socket = socket.create_server((HOST, port))
        except (OSError, OverflowError) as error:
            raise UsageError(f"cannot listen on port {port}: {error}") from None
        port, token = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{HOST}:{port}/{token}/"
        app = Guard(Starlette(routes=[Mount(f"/{token}", routes=_routes(self.desk))]), token, port)
        quiet: dict[str, Any] = {"log_level": "error", "access_log": False, "proxy_headers": False}
        self._server = uvicorn.Server(uvicorn.Config(app, lifespan="off", ws="none", **quiet))

    def run(self) -> None:
        """Until `stop`, or an interrupt."""
        self.desk.trainer.start()
        try:
            self._server.run([self._socket])
        finally:
            self.desk.trainer.stop()
            self._socket.close()

    def stop(self) -> None:
        self._server.should_exit = True

    @contextmanager
    def opened_in_browser(self) -> Iterator[None]:
        """By way of a private file, since every user can read a command's arguments."""
        page = self.desk.work.folder / f"opening-{secrets.token_hex(4)}.html"
        with suppress(OSError):
            page.touch(0o600)
            page.write_text(f'<meta http-equiv="refresh" content="0; url={self.address}">')
            # Opening some browsers returns only once they are closed.
            threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        try:
            yield
        finally:
            with suppress(OSError):
                page.unlink()


def _routes(desk: Desk) -> list[Route]:
    ask, read, find, past = Asking(desk), Reading(desk), Searching(desk), Reviewing(desk)
    calls: list[Callable[..., Any]] = [
        *(desk.state, desk.rename, desk.show_source, ask.question, ask.answer, ask.split),
        *(read.parts, read.page, read.word, read.correct, read.everywhere),
        *(find.search, find.hits, find.retag, find.sheet),
        *(past.progress, past.history, past.undo, past.change),
    ]
    files = [path for path in STATIC.iterdir() if path.suffix in _TYPES]
    return [*map(_call, calls), *map(_file, files)]


def _file(path: Path) -> Route:
    def endpoint(_: Request) -> Response:
        return Response(path.read_bytes(), media_type=_TYPES[path.suffix])

    return Route("/" if path.name == "index.html" else f"/{path.name}", endpoint)


def _call(function: Callable[..., Any]) -> Route:
    """The function's arguments come as a JSON object."""

    async def endpoint(request: Request) -> Response:
        try:
            result = await run_in_threadpool(function, **json.loads(await request.body()))
        except OutdatedError as error:
            return JSONResponse({"error": str(error)}, 409)
        except (ValueError, TypeError) as error:
            return JSONResponse({"error": str(error)}, 400)
        except InputError as error:
            return JSONResponse({"error": str(error)}, 507)
        return Response(result) if isinstance(result, bytes) else JSONResponse(result)

    return Route(f"/api/{function.__name__}", endpoint, methods=["POST"])
