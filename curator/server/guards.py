"""What every request must pass: its Host, its Origin, the token, and its size."""

import hmac

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from curator.text.phrases import printable

MAX_BODY = 1 << 20
_TOO_LARGE = f"A body has at most {MAX_BODY:,} bytes."
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def failure(status: int, field: str | None, message: str) -> JSONResponse:
    # Both may quote the request, and JSON can carry half a character, which UTF-8 cannot.
    return JSONResponse(
        {"error": printable(message), "field": printable(field) if field else None}, status
    )


class Guards:
    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app = app
        self._hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}
        self._token = f"Bearer {token}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MAX_BODY:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, counted, marked)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        if headers.get("host") not in self._hosts:
            return failure(403, "Host", "Use the address that `curator serve` printed.")
        if headers.get("origin") not in (None, *(f"http://{host}" for host in self._hosts)):
            return failure(403, "Origin", "Other sites may not call this server.")
        given = headers.get("authorization", "").encode()
        # The schema and the dashboard's own files hold nothing of the user's.
        is_public = scope["method"] in ("GET", "HEAD") and not scope["path"].startswith("/api/")
        if not is_public and not hmac.compare_digest(given, self._token):
            return failure(
                401, "Authorization", "Send `Bearer` and the token printed at the start."
            )
        length = headers.get("content-length", "0")
        return failure(413, "body", _TOO_LARGE) if int(length) > MAX_BODY else None
