"""Keeps other sites out. Any page that a person visits can make their browser send requests to loopback."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pipeline.browser.refusals import Refusal

MOST_BYTES = 8_192
_ON_EVERY_ANSWER = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ON_EVERY_ANSWER)
            await send(message)

        try:
            self._check(scope, Headers(scope=scope))
        except Refusal as refusal:
            return await JSONResponse({"refusal": refusal.message}, refusal.status)(scope, receive, send_marked)
        await self._app(scope, receive, send_marked)

    def _check(self, scope: Scope, headers: Headers) -> None:
        if (host := headers.get("host", "").lower()) not in self._hosts:
            raise Refusal(421, f"This server answers only as http://{self._hosts[0]}. Open that address.")
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        # A link from elsewhere may open a page, which changes nothing.
        if headers.get("origin", f"http://{host}") != f"http://{host}" or (is_foreign and "/api/" in scope["path"]):
            raise Refusal(403, "This server answers only its own pages.")
        if "transfer-encoding" in headers:
            raise Refusal(411, "A request has to state its length.")
        if max(int(headers.get("content-length", 0)), len(scope["raw_path"] + scope["query_string"])) > MOST_BYTES:
            raise Refusal(413, f"A request may have {MOST_BYTES:,} bytes at most.")
        if scope["method"] == "POST" and headers.get("content-type", "").partition(";")[0] != "application/json":
            raise Refusal(415, "Send JSON, with the content type application/json.")
