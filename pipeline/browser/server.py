"""Serves the pages until it is interrupted."""

import socket
import time
from collections.abc import Callable
from contextlib import closing

import uvicorn

from pipeline.browser.app import application
from pipeline.browser.collection import Collection
from pipeline.browser.menu import Menus
from pipeline.browser.site import Site
from pipeline.browser.stock import Stock
from pipeline.browser.workers import Workers
from pipeline.config.request import Request
from pipeline.errors import RunFailed
from pipeline.support.messages import note
from pipeline.support.paths import user_path
from pipeline.support.waiting import aside, finishes
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.rules import Rules

_MOST_CONNECTIONS = 200
_QUIET_SECONDS = 3


def serve(request: Request, listener: socket.socket, announce: Callable[[], None]) -> None:
    settings = request.settings
    if not finishes(compiling := aside(_compile_dealer), _QUIET_SECONDS):
        note("Compiling the code that places fleets.")
        finishes(compiling)
    with closing(Workers()) as workers:
        collection = Collection(user_path(settings.collection, "collection"))
        site = Site(Menus(request), collection, Stock(settings.store), workers, settings.effort)
        config = uvicorn.Config(
            application(site, settings.port),
            log_config=None,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=2,
        )
        server = uvicorn.Server(config)
        running = aside(lambda: server.run([listener]))  # A notebook's own thread has an event loop already.
        try:
            while not (server.started or running.done()):
                time.sleep(0.02)
            announce()
            finishes(running)
        finally:
            server.should_exit = True
            finishes(running, 5)
        raise RunFailed(f"The server stopped: {running.exception()}. Start it again; the games are kept.")


def _compile_dealer() -> None:
    """This is all the compiled code that the server itself runs."""
    dealt(Rules())(stream("compiling"), 0, 1)
