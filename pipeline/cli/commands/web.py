"""`web`: serves the game's pages on loopback until it is stopped."""

from pathlib import Path

from pipeline.cli.serving import HOST, announce, listening
from pipeline.config.request import Request
from pipeline.output.preflight import check_folder
from pipeline.support.messages import note


def run(request: Request) -> None:
    settings = request.settings
    check_folder(Path(settings.collection), "collection")
    with listening(settings.port) as listener:
        from pipeline.browser.server import serve

        note(f"Games are kept in {settings.collection}. Ctrl-C stops the server.")
        serve(request, listener, lambda: announce(f"http://{HOST}:{settings.port}/"))
