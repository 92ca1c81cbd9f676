"""A fake MCP server on pipes: fake_stdio.py [HABIT...].

Besides the habits, its methods let a test script it: `say` writes any bytes, with $ID standing for
the request's id, `log` writes to stderr, and `run` runs a Python statement.
"""

import json
import os
import signal
import subprocess
import sys
import time

from fake_mcp import HABITS, answer, error, frame, log

held = []


def write(text):
    sys.stdout.buffer.write(text.encode("utf-8", "surrogateescape"))
    sys.stdout.buffer.flush()


def start():
    log(f"start {os.getpid()}")
    if "crash" in HABITS:
        sys.exit(f"\x1b[31mdatabase is locked\x1b[0m (using {os.environ.get('API_TOKEN')})")
    if "stubborn" in HABITS:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if "notes-sigterm" in HABITS:
        signal.signal(signal.SIGTERM, lambda *_: (log("SIGTERM"), os._exit(0)))
    if "grandchild" in HABITS:
        sleeper = subprocess.Popen([sys.executable, "-Sc", "import time; time.sleep(60)"])
        log(f"grandchild {sleeper.pid}")
    if "banner" in HABITS:
        write('Server ready!\n\n{"level":"info","id":1,"method":"GET"}\n')
    if "noisy" in HABITS:
        sys.stderr.write("".join(f"noise {n}\n" for n in range(100_000)))
        sys.stderr.flush()
    while "deaf" in HABITS:
        time.sleep(60)


def upsets(method):
    """Whether the server takes `method` so badly that it does not answer."""
    if f"dies-on={method}" in HABITS:
        print(f"cannot {method}", file=sys.stderr)
        sys.exit(3)
    if f"dies-after={method}" in HABITS:
        sys.stdin.buffer.readline()
        sys.exit(1)
    return f"ignores={method}" in HABITS


def ask_client():
    write(frame(id=2, method="roots/list") + "\n" + frame(id="p", method="ping") + "\n")
    for _ in range(2):
        log(sys.stdin.buffer.readline().decode().strip())


def obey(method, params, message):
    """Run a scripting method, and return whether it was one."""
    if method == "say":
        for piece in params["pieces"]:
            write(piece.replace("$ID", str(message["id"])))
            time.sleep(params.get("pause", 0))
    elif method == "hold":
        held.append(frame(id=message["id"], result=params) + "\n")
    elif method in ("log", "run", "release"):
        sys.stderr.write(params.get("text", ""))
        sys.stderr.flush()
        exec(params.get("code", ""))
        write("".join(reversed(held)) + frame(id=message["id"], result={}) + "\n")
        held.clear()
    else:
        return False
    return True


def send(reply):
    if "content-length" in HABITS:
        ending = "\n" if "newline" in HABITS else ""
        write(f"Content-Length: {len(reply)}\r\n\r\n{reply}{ending}")
    else:
        write(reply + "\n")


def serve():
    while line := sys.stdin.buffer.readline().decode():
        log(line.strip()[:2000])
        message = json.loads(line)
        method = message.get("method")
        if upsets(method) or obey(method, message.get("params", {}), message):
            continue
        if method == "server/discover" and "slow-discovery" in HABITS:
            following = json.loads(sys.stdin.buffer.readline())
            send(answer(message))
            message = following
        if method == "tools/list" and "asks" in HABITS:
            ask_client()
        if "id" not in message and "answers-notifications" in HABITS:
            send(frame(**error(-32601, "Method not found")))
        if reply := answer(message):
            send(reply)
    if "slow-goodbye" in HABITS:
        time.sleep(0.1)
    log("EOF")
    while "lingers" in HABITS:
        time.sleep(60)


start()
serve()
