"""A stand-in for the Messages API on loopback, with its documented replies and errors."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKENS = 120  # of each reply
ERRORS = {
    400: "invalid_request_error",
    401: "authentication_error",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}


def message(content, stop_reason="end_turn"):
    text = content if isinstance(content, str) else json.dumps(content)
    return 200, {
        "id": "msg_01",
        "type": "message",
        "role": "assistant",
        "model": "claude-sonnet-5-6",
        "content": [{"type": "text", "text": text}] if text else [],
        "stop_reason": stop_reason,
        "stop_sequence": None,
        "usage": {"input_tokens": 100, "output_tokens": 20},
    }


def error(status):
    return status, {"type": "error", "error": {"type": ERRORS[status], "message": "No."}, "request_id": "req_01"}


def shape_of(request):
    return request["output_config"]["format"]["schema"]["title"]


def subject_of(request):
    return json.loads(request["messages"][0]["content"])


def answering(**replies):
    """A script with a reply, or a function of the subject, for each shape. The others get one that proposes nothing."""
    nothing = {
        "FamilyAdvice": {"columns": []},
        "TypesAdvice": {"types": []},
        "LinksAdvice": {"links": []},
        "RouteAdvice": {"schema_name": ""},
        "Verdict": verdict(confidence=0),
    }

    def script(request):
        reply = (nothing | replies)[shape_of(request)]
        return message(reply(subject_of(request)) if callable(reply) else reply)

    return script


def verdict(**changes):
    return {"same": True, "confidence": 0.9, "reason": "One metal.", "name": "lead_metal", "factor": 1} | changes


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.heard.append(request)
        if (reply := self.server.script(request)) is None:  # the connection drops
            return
        status, body = reply
        self.send_response(status)
        self.send_header("content-type", "text/html" if isinstance(body, str) else "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 32


@contextmanager
def serving():
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.heard, server.script, server.url = [], answering(), f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
