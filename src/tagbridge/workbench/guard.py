"""Let in only the page that was opened with this run's secret address."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_REFUSAL = "Open the whole address that `tagbridge workbench` printed. It is new on each start."


@dataclass(frozen=True)
class Guard:
    """The token starts every path. A cookie would also go to other servers on this computer."""

    app: ASGIApp
    token: str
    port: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self.app if self._admits(scope) else PlainTextResponse(_REFUSAL, 403)
        await app(scope, receive, with_headers)

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host, given = headers.get("host"), scope["path"].removeprefix("/").partition("/")[0]
        return (
            host in (f"{HOST}:{self.port}", f"localhost:{self.port}")
            and headers.get("origin") in (None, f"http://{host}")
            and secrets.compare_digest(given.encode(), self.token.encode())
        )
