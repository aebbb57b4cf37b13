import socket
import threading
import time
from contextlib import ExitStack

import pytest
import uvicorn

from strata.explorer.app import create_app


@pytest.fixture
def serve():
    """Starts the real server on a KB, and gives its address."""
    with ExitStack() as running:

        def start(kb, token=None):
            listening = running.enter_context(socket.create_server(("127.0.0.1", 0)))
            server = uvicorn.Server(uvicorn.Config(create_app(kb, token), log_level="warning"))
            thread = threading.Thread(target=server.run, args=([listening],))
            thread.start()
            running.callback(thread.join)
            running.callback(setattr, server, "should_exit", True)
            while not server.started:
                assert thread.is_alive()
                time.sleep(0.01)
            return f"http://127.0.0.1:{listening.getsockname()[1]}"

        yield start
