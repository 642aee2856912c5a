"""What the commands that serve pages share."""

import os
import socket
import sys
import webbrowser

from pipeline.errors import BadInput

HOST = "127.0.0.1"


def listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause, other = os.strerror(error.errno or 0), port + 1 if 1024 <= port < 65535 else 8000
        raise BadInput(f"Can't listen on port {port}: {cause}. Choose another, such as port={other}.") from None


def announce(link: str) -> None:
    print(link, flush=True)
    if sys.stdout.isatty() and (sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()):
        webbrowser.open(link)
