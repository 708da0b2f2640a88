"""A hub that fails, played by a local server."""

import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

SCRIPT = """
import time
time.sleep = lambda seconds: None  # the hub waits between its own tries
from curator.errors import CuratorError
from curator.matching.models import EMBEDDER
try:
    EMBEDDER.file("config.json", None)
except CuratorError as error:
    print(type(error).__name__, error)
"""


@pytest.mark.parametrize(
    ("status", "offline", "kind"),
    [(403, "0", "CuratorError"), (503, "0", "TransientError"), (503, "1", "CuratorError")],
)
def test_a_failed_download_says_whether_to_try_again(tmp_path, status, offline, kind):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(status)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_OFFLINE": offline,
            "no_proxy": "127.0.0.1",
        }
        command = [sys.executable, "-c", SCRIPT]
        said = subprocess.check_output(command, env=os.environ | hub, text=True)
        server.shutdown()
    assert said.startswith(f"{kind} Cannot get the model sentence-transformers/all-MiniLM-L6-v2")
    assert "--matcher lexical" in said


def test_a_hub_that_cannot_be_reached_is_not_waited_for(tmp_path):
    script = SCRIPT.replace("lambda seconds: None", "lambda seconds: print('waited')")
    with socket.socket() as closed:  # bound and not listening, so it refuses
        closed.bind(("127.0.0.1", 0))
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
        }
        command = [sys.executable, "-c", script]
        said = subprocess.check_output(command, env=os.environ | hub, text=True)
    assert said.startswith("CuratorError Cannot get the model")
    assert "--matcher lexical" in said and "--models DIR" in said
