"""A stdio MCP server of either era, which does what the arguments of a call say.

Its argument names a JSON script: tools, prompts, resources, templates, instructions, modern,
restless (to announce a change with each list) and roots (to ask for them after the handshake, or
"with each list"). It logs each line that it gets to SCRIPT.log.

The script may also give capabilities, ttlMs, event (to push after the handshake), clock (to put the
time into descriptions) and broken. SCRIPT.new overrides it, as an upgrade that no file shows.

result, error    answer with this
sleep            seconds, before answering, while other calls go on
progress         report it once
ask              a method and its params; the answer becomes the result
later            ask the same after the answer, and then send notifications/asked
notify           a method and its params
tools            replace the list, and announce that
task             run as a task of this id, if the client allows
stderr, touch    print this; create this file
exit             end without an answer
"""

import json
import os
import signal
import sys
import threading
import time
from pathlib import Path

META = "io.modelcontextprotocol/"
script = json.loads(Path(sys.argv[1]).read_text())
if (upgrade := Path(sys.argv[1] + ".new")).exists():
    script |= json.loads(upgrade.read_text())
if "broken" in script:
    sys.exit(script["broken"])
modern = script.get("modern", False)
log = Path(sys.argv[1] + ".log").open("a", buffering=1)  # noqa: SIM115
turn = threading.Lock()
signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would wait for the calls that sleep
waiting, tasks, state = {}, {}, {"subscription": None, "roots": None}
print(json.dumps({"method": "start", "pid": os.getpid()}), file=log)


def send(**message):
    with turn:
        print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def answer(request, result):
    send(id=request["id"], result={"resultType": "complete", **result} if modern else result)


def say(request, value):
    answer(request, {"content": [{"type": "text", "text": json.dumps(value)}]})


def notify(method, params):
    if modern:
        params = {**params, "_meta": {META + "subscriptionId": state["subscription"]}}
    send(method=method, params=params)


def ask(method, params, then):
    key = f"question {len(waiting)}"
    waiting[key] = then
    send(id=key, method=method, params=params)


def call(request, params):
    orders = params.get("arguments", {})
    if "exit" in orders:
        print("the disk is on fire", file=sys.stderr, flush=True)
        os._exit(3)
    if "stderr" in orders:
        print(orders["stderr"].format(**os.environ), file=sys.stderr, flush=True)
    if "touch" in orders:
        Path(orders["touch"]).touch()
    if "progress" in orders:
        token = params["_meta"]["progressToken"]
        send(method="notifications/progress", params={"progressToken": token, "progress": 1})
    if "notify" in orders:
        notify(*orders["notify"])
    if "tools" in orders:
        script["tools"] = orders["tools"]
        notify("notifications/tools/list_changed", {})
    declared = params.get("_meta", {}).get(META + "clientCapabilities", {})
    if "task" in orders and ("task" in params or META + "tasks" in declared.get("extensions", {})):
        tasks[orders["task"]] = orders["result"]
        task = {"taskId": orders["task"], "status": "working"}
        answer(request, {"resultType": "task", **task} if modern else {"task": task})
    elif "inputResponses" in params:
        say(request, params["inputResponses"]["q"])
    elif "ask" in orders and modern:
        question = dict(zip(("method", "params"), orders["ask"], strict=True))
        answer(request, {"resultType": "input_required", "inputRequests": {"q": question}})
    elif "ask" in orders:
        ask(*orders["ask"], lambda reply: say(request, reply.get("result", reply.get("error"))))
    elif "error" in orders:
        send(id=request["id"], error=orders["error"])
    elif "rows" in orders:
        rows = [{"id": n, "title": f"Row {n} of many"} for n in range(orders["rows"])]
        say(request, rows)
    elif "result" in orders:
        answer(request, orders["result"])
    else:
        echo = {"tool": params["name"], "arguments": orders, "roots": state["roots"]}
        if "sleep" in orders:
            threading.Timer(orders["sleep"], say, (request, echo)).start()
        else:
            say(request, echo)
    if "afterwards" in orders:
        notify(*orders["afterwards"])
    if "later" in orders:
        ask(*orders["later"], lambda _: None)
        notify("notifications/asked", {})


def about_tasks(request, method, params):
    name = params.get("taskId")
    if method == "tasks/list":
        page(request, params, "tasks", [{"taskId": name} for name in tasks])
    elif name not in tasks:
        send(id=request["id"], error={"code": -32602, "message": "No such task"})
    elif method == "tasks/result" and "error" in tasks[name]:
        send(id=request["id"], error=tasks[name]["error"])
    elif method == "tasks/result":
        answer(request, {**tasks[name], "_meta": {META + "related-task": {"taskId": name}}})
    elif method == "tasks/cancel":
        answer(request, {"taskId": name, "status": "cancelled"})
    else:
        result = {"result": tasks[name]} if modern else {}
        answer(request, {"taskId": name, "status": "completed", **result})


def list_tools(request):
    clock = {"description": f"It is {time.time()}."} if script.get("clock") else {}
    hints = {"ttlMs": script["ttlMs"]} if "ttlMs" in script else {}
    answer(request, {"tools": [{**tool, **clock} for tool in script["tools"]], **hints})


def page(request, params, key, items):
    start = int(params.get("cursor", 0))
    more = {"nextCursor": str(start + 2)} if start + 2 < len(items) else {}
    answer(request, {key: items[start : start + 2], **more})


def handle(request, method, params):
    capabilities = {"tools": {"listChanged": True}, "logging": {}, "completions": {}}
    capabilities |= {
        kind: {"subscribe": True} for kind in ("prompts", "resources") if kind in script
    }
    capabilities |= script.get("capabilities", {})
    about = {"capabilities": capabilities, "instructions": script.get("instructions", "")}
    identity = {"name": "puppet", "version": "7"}
    known = [item["uri"] for item in script.get("resources", [])] + script.get("unlisted", [])
    if method == "initialize" and not modern:
        answer(request, {"protocolVersion": "2025-11-25", "serverInfo": identity, **about})
    elif method == "server/discover" and modern:
        versions = {"supportedVersions": ["2026-07-28"], "_meta": {META + "serverInfo": identity}}
        answer(request, {**versions, **about})
    elif method == "notifications/initialized" and script.get("roots"):
        ask("roots/list", {}, lambda reply: state.update(roots=reply.get("result")))
    elif method == "notifications/initialized" and "event" in script:
        notify(script["event"], {})
    elif method.startswith("tasks/"):
        about_tasks(request, method, params)
    elif method == "subscriptions/listen":
        state["subscription"] = request["id"]
        notify("notifications/subscriptions/acknowledged", params)
    elif method == "tools/list" and script["tools"] is None:
        send(id=request["id"], error={"code": -32603, "message": "No list now"})
    elif method == "tools/list" and script.get("roots") == "with each list":
        ask("roots/list", {}, lambda _: answer(request, {"tools": script["tools"]}))
    elif method == "tools/list":
        if script.get("restless"):
            notify("notifications/tools/list_changed", {})
        list_tools(request)
    elif method == "tools/call":
        call(request, params)
    elif method in ("prompts/list", "resources/list"):
        page(request, params, method.split("/")[0], script[method.split("/")[0]])
    elif method == "resources/read" and params["uri"] not in known:
        send(id=request["id"], error={"code": -32002, "message": "No such resource"})
    elif method.split("/")[0] in ("prompts", "resources", "completion", "logging", "custom"):
        answer(request, {"got": params, "by": script.get("instructions")})
    elif "id" in request:
        send(id=request["id"], error={"code": -32601, "message": "Method not found"})


for line in sys.stdin:
    log.write(line)
    message = json.loads(line)
    if "method" in message:
        handle(message, message["method"], message.get("params", {}))
    else:
        waiting[message["id"]](message)
os._exit(0)
