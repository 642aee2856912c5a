"""Puts the routes and the pages together, and turns every failure into plain words."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from pipeline.browser.guard import Guard
from pipeline.browser.refusals import UNFORESEEN, Refusal, Waiting
from pipeline.browser.routes import advice, collection, fleets, matches, menu, replays, reviews
from pipeline.browser.site import Site
from pipeline.errors import BadInput, RunFailed
from sim.errors import SettingError

_FILES = Path(__file__).with_name("pages")
_PAGES = ("/", "/advise", "/replay", "/layout", "/collect", "/review")


def application(site: Site, port: int) -> Guard:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.site = site
    for module in (advice, collection, fleets, matches, menu, replays, reviews):
        app.include_router(module.router, prefix="/api")
    for page in _PAGES:
        app.add_api_route(page, lambda: FileResponse(_FILES / "index.html"))
    app.mount("/files", StaticFiles(directory=_FILES))
    for kind in (Waiting, Refusal, BadInput, SettingError, RunFailed, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _in_words)
    return Guard(app, port)


async def _in_words(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, Waiting):
        return JSONResponse({"waiting": str(error)}, 202)
    refusal = _as_refusal(error)
    squares = {"squares": refusal.squares} if refusal.squares else {}
    return JSONResponse({"refusal": refusal.message.encode(errors="replace").decode(), **squares}, refusal.status)


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, BadInput | SettingError | RunFailed):
        return Refusal(422, str(error))
    if isinstance(error, RequestValidationError):
        return Refusal(422, _malformed(error.errors()[0]))
    if isinstance(error, HTTPException):
        return Refusal(error.status_code, f"{error.detail}. Start from the first page.")
    return Refusal(500, UNFORESEEN)


def _malformed(fault: dict[str, Any]) -> str:
    name = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "body")
    if name == "exponent":
        return "The exponent must be a number from 0 to 999999, or inf."
    if fault["loc"][0] in ("path", "query"):
        return "This link is cut off or mistyped. Copy the whole of it, or look for your game under Collect."
    if fault["type"] == "string_pattern_mismatch":
        return f"The request's {name[:40]} is not in the right form. Load the page again."
    return f"The request's {name[:40]} is not right. {fault['msg']}."
