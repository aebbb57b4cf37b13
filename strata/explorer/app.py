"""The explorer as a web application."""

import inspect
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from strata.asking import Refusal
from strata.explorer.api import Explorer
from strata.explorer.gate import COOKIE, LOOPBACK, Gate, presented_token
from strata.explorer.rows import NotFoundError
from strata_resources.errors import StrataError
from strata_resources.store import KnowledgeBase

LARGEST_REQUEST = 1_000_000  # bytes, uploads aside
SHORTEST_TOKEN = 16
JSON = msgspec.json.Encoder(decimal_format="number", enc_hook=str)
READS = ("activity", "status", "model", "versions", "diff", "source", "page", "tables", "table", "review")
POSTS = ("rows", "lines", "download", "lineage", "ask", "values", "decide", "quarantine", "rerun", "run")


def create_app(kb: Path | str, token: str | None = None) -> Starlette:
    """Without a token, it answers only requests that name a loopback address."""
    explorer = Explorer(KnowledgeBase.open(kb))

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        explorer.close()

    async def upload(request: Request) -> Response:
        return _json(await explorer.upload(request.query_params.get("name", ""), request.stream()))

    return Starlette(
        routes=[
            *(Route(f"/api/{name}", _endpoint(getattr(explorer, name))) for name in READS),
            *(Route(f"/api/{name}", _endpoint(getattr(explorer, name)), methods=["POST"]) for name in POSTS),
            Route("/api/upload", upload, methods=["PUT"]),
            Route("/api/session", _open_session, methods=["POST"]),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        middleware=[Middleware(Gate, token=token)],
        exception_handlers=dict.fromkeys((StrataError, Refusal, msgspec.DecodeError), _explain),
        lifespan=lifespan,
    )


def _endpoint(method: Callable[..., object]) -> Callable[[Request], Awaitable[Response]]:
    """Checks a request against the method's own signature."""
    parameters = inspect.signature(method).parameters.values()
    fields: list[Any] = [
        (one.name, one.annotation) + (one.default,) * (one.default is not one.empty) for one in parameters
    ]
    arguments = msgspec.defstruct("Arguments", fields, forbid_unknown_fields=True)

    async def respond(request: Request) -> Response:
        given = msgspec.json.decode(await _body(request)) if request.method == "POST" else dict(request.query_params)
        checked = msgspec.structs.asdict(msgspec.convert(given, arguments, strict=False))
        reply = await run_in_threadpool(method, **checked)
        return reply if isinstance(reply, Response) else _json(reply)

    return respond


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_REQUEST:
            raise StrataError(f"The request is over the limit of {LARGEST_REQUEST:,} bytes.")
    return bytes(body)


async def _open_session(request: Request) -> Response:
    """The gate has checked the token by now."""
    response = _json({})
    response.set_cookie(COOKIE, presented_token(request), httponly=True, samesite="strict")
    return response


async def _explain(_: Request, error: Exception) -> Response:
    return _json({"error": str(error)}, 404 if isinstance(error, NotFoundError) else 400)


def _json(content: object, status: int = 200) -> Response:
    return Response(JSON.encode(content), status, media_type="application/json")


def serve(kb: Path | str, host: str = "127.0.0.1", port: int = 8000, token: str | None = None) -> None:
    """Serves the explorer until it is interrupted."""
    import uvicorn

    if host not in LOOPBACK and len(token or "") < SHORTEST_TOKEN:
        raise StrataError(
            f"Listening on {host} needs a token of {SHORTEST_TOKEN} characters or more. Set STRATA_TOKEN."
        )
    uvicorn.run(create_app(kb, token), host=host, port=port, log_level="warning")
