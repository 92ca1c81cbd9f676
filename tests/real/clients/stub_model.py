"""usage: stub_model.py JOB.json

The first process in a command's namespaces. It mounts the scratch /etc, serves a scripted model on
loopback and runs the command. When it exits, the kernel ends all that the command started.
"""

import fcntl
import json
import re
import socket
import struct
import subprocess
import sys
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from logging_server import receipt
from model_apis import APIS, Call, Json, shown_to_model, texts, tool_names

PORT = 8400  # The network is new, so any port is free.
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
TRIES = 2  # In `brief`, the first call of a writing tool only returns its definition.

# A server, its tool, and the arguments.
Task = tuple[str, str, Json]


class Model:
    def __init__(self, tasks: list[Task]) -> None:
        self.requests: list[Json] = []
        self.answered: list[str] = []
        self.finished = False
        self.script = self.work(tasks)

    def reply(self, request: Json) -> Call | None:
        if not tool_names(request):  # An aside, such as asking for a title.
            return None
        self.requests.append(request)
        step = next(self.script, None)
        return Call(f"call_{len(self.requests):024}", *step) if step else None

    def work(self, tasks: list[Task]) -> Iterator[tuple[str, Json]]:
        deferred = re.findall(r"^mcp__\S+$", "\n".join(texts(self.requests[0])), re.MULTILINE)
        if tasks and deferred:
            yield "ToolSearch", {"query": f"select:{','.join(deferred)}"}
        for server, tool, arguments in tasks:
            for step in self.routes(server, tool, arguments):
                yield step
                if receipt(tool) in json.dumps(self.requests[-1]):
                    self.answered.append(tool)
                    break
        self.finished = True

    def routes(self, server: str, tool: str, arguments: Json) -> list[tuple[str, Json]]:
        """Each offered way to a tool: its own name, then the proxy's `call_tool`."""
        ways = {tool: arguments, "call_tool": {"name": tool, "arguments": arguments}}
        return [
            (name, given)
            for way, given in ways.items()
            for name in tool_names(self.requests[-1])
            if re.fullmatch(rf"(mcp_+)?{server}[-_/]+{way}", name)
            for _ in range(TRIES)
        ]

    def record(self) -> Json:
        return {"first": shown_to_model(self.requests[0]), "answered": self.answered}


def serve(model: Model) -> None:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            path = self.path.partition("?")[0]
            api = next((api for end, api in APIS.items() if path.endswith(end)), None)
            if not api:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in api(model.reply(request)):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()


def main(job: Json) -> int:
    subprocess.run(["mount", "--no-mtab", "--bind", job["etc"], "/etc"], check=True)
    model = Model(job["tasks"])
    serve(model)
    status = subprocess.run(job["command"], env=job["env"]).returncode
    if model.finished:
        Path(job["record"]).write_text(json.dumps(model.record()))
    return status


if __name__ == "__main__":
    sys.exit(main(json.loads(Path(sys.argv[1]).read_text())))
