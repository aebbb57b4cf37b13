"""Keeps other websites, and strangers on the network, away from the KB."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = ("127.0.0.1", "localhost", "::1")
COOKIE = "strata_token"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Gate:
    app: ASGIApp
    token: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self.app
        await app(scope, receive, send_guarded)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        # A website can point its own name at loopback, but it cannot then send our name.
        if not self.token and request.url.hostname not in LOOPBACK:
            return 403, "Without a token, the explorer answers only at a loopback address."
        if not request.url.path.startswith("/api/"):
            return None
        origin = request.headers.get("origin")
        is_foreign = origin is not None and origin.partition("://")[2] != request.headers.get("host")
        if is_foreign or request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return 403, "Another website may not use this API."
        if self.token and not secrets.compare_digest(presented_token(request).encode(), self.token.encode()):
            return 401, "This explorer needs its token."
        return None


def presented_token(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ") or request.cookies.get(COOKIE, "")
