"""`whowrote serve`: the web page and the HTTP API."""

import socket
from typing import Annotated

import typer

from whowrote.cli.options import DEFAULT_RATE, ModelOption, RateOption
from whowrote.errors import UsageError, WhowroteError

_WARM_UP = (
    "The first text that is judged compiles the code, and no visitor should wait for it. " * 9
)


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(help="The address to listen on; beyond loopback it needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(envvar="WHOWROTE_TOKEN", help="A secret that requests must carry.")
    ] = None,
    model: ModelOption = "default",
    false_positive_rate: RateOption = DEFAULT_RATE,
) -> None:
    """Serve a web page and an HTTP API on this computer."""
    import uvicorn

    from whowrote.detector import Detector
    from whowrote.server.app import create_app
    from whowrote.server.detectors import Detectors
    from whowrote.server.guard import is_loopback

    if not token and not is_loopback(host):
        raise UsageError(
            f"Other computers could reach {host or 'that address'}, so it needs a token. "
            "Set WHOWROTE_TOKEN to a long secret, or give --token."
        )
    if token and not (token.isascii() and token.isprintable() and token == token.strip()):
        raise UsageError("The token must be printable ASCII, with no space at either end.")
    detector = Detector.load(model, false_positive_rate)
    with _listen(host, port) as listener:
        detector.check(_WARM_UP).to_dict()
        app = create_app(Detectors(model, detector), token)
        address = f"{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        typer.echo(f"Open http://{address}/ in your browser. Press Ctrl+C to stop.")
        config = uvicorn.Config(app, log_level="warning", access_log=False, server_header=False)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as fault:
        raise WhowroteError(
            f"Cannot listen on {host}, port {port}: {fault.strerror}. Try another --port."
        ) from fault
    # Otherwise each small reply waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
