"""Serves one lesson's player on loopback, and redraws it when anything that it reads is saved."""

import errno
import gc
import json
import re
import secrets
import signal
import threading
import time
import webbrowser
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from platformdirs import user_cache_path

from linreg_viz.config import bundled
from linreg_viz.errors import LessonError
from linreg_viz.rendering import html
from linreg_viz.workflow.jobs import Job
from linreg_viz.workflow.studio import Place, Studio

POLL_SECONDS = 0.02
#: The value, the share of the beat, and its name.
PLACE = re.compile(r"(\d\d?),(\d\.\d+),(.*)")


def _secret(port: int) -> str:
    """Keeps out other users of this machine, and other sites in the browser.

    For a chosen port it is kept, so that an open tab finds the preview again after a restart.
    """
    fresh = secrets.token_urlsafe(12)
    with suppress(OSError):
        if port:
            path = user_cache_path("linreg-viz", ensure_exists=True) / f"preview-{port}"
            path.touch(0o600)
            if not re.fullmatch(rb"[\w-]{16}", path.read_bytes()):
                path.write_text(fresh)
            return path.read_text()
    return fresh


def _listen(port: int, handler: type[BaseHTTPRequestHandler]) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"is refused ({error.strerror})"
        raise LessonError(f"port {port} {cause}; choose another, or leave out --port") from None


def serve(job: Job, port: int, open_browser: bool) -> None:
    bundled.find_config(job.source)
    if not 0 <= port < 65536:
        raise LessonError(f"--port must be 0 to 65535, not {port}")
    studio, home = Studio(job), f"/{_secret(port)}/"
    page = html.page([], extra=Path(__file__).with_name("preview.html").read_text("utf-8"))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            route, _, query = self.path.partition("?")
            if route == home:
                self.reply("text/html", page.encode())
            elif route == home + "news":
                self.reply("application/json", json.dumps(studio.news_after(query)).encode())
            elif route == home + "place" and (found := PLACE.fullmatch(unquote(query))):
                studio.place = Place(int(found[1]), found[3], min(float(found[2]), 1))
                self.reply("text/plain", b"")
            else:
                self.send_error(404, explain="Open the address that linreg-viz preview printed")

        def reply(self, kind: str, body: bytes) -> None:
            with suppress(ConnectionError):  # The tab was closed while it waited.
                self.send_response(200)
                self.send_header("Content-Type", f"{kind}; charset=utf-8")
                self.send_header("Content-Length", str(len(body)))
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            """The terminal is for renders and their errors."""

    with _listen(port, Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}{home}"
        print(f"previewing at {address} (Ctrl-C stops)", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        _watch(studio)
        server.shutdown()


def _watch(studio: Studio) -> None:
    signals: list[int] = []

    def stop(number: int, _: object) -> None:
        signals.append(number)  # A library that is being imported may swallow the interrupt.
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    with suppress(KeyboardInterrupt):
        while not signals:
            studio.render()
            if not studio.is_stale():
                gc.collect()  # Now, rather than while the author waits for the next picture.
            while not (signals or studio.is_stale()):
                time.sleep(POLL_SECONDS)
            time.sleep(POLL_SECONDS)  # Editors empty a file, and then fill it.
