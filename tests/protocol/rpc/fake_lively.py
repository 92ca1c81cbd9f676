"""A stdio server that speaks up by itself: fake_lively.py [modern-only]. A tool's name says how."""

import json
import sys
import time

from fake_mcp import HABITS, META, answer, frame, log

MODERN = "modern-only" in HABITS
FORM = {"method": "elicitation/create", "params": {"message": "Who?", "requestedSchema": {}}}
ROOTS = {"method": "roots/list"}
CAPABILITIES = {
    "tools": {"listChanged": True},
    "resources": {"subscribe": True},
    "prompts": {},
    "logging": {},
}
RESULTS = {
    "resources/list": {"resources": [{"uri": "note:1", "name": "note", "mimeType": "text/plain"}]},
    "resources/read": {"contents": [{"uri": "note:1", "blob": "AP8="}]},
    "resources/subscribe": {},
    "logging/setLevel": {},
    "prompts/list": {"prompts": [{"name": "greet", "arguments": [{"name": "who"}]}]},
    "prompts/get": {"messages": [{"role": "user", "content": {"type": "text", "text": "Hello"}}]},
}
subscriptions = []


def send(**members):
    print(frame(**members), flush=True)


def notify(name, **params):
    send(method="notifications/" + name, params=params)


def receive():
    line = sys.stdin.readline()
    log(line.strip())
    return json.loads(line) if line else sys.exit()


def done(value):
    return {"content": [{"type": "text", "text": "done"}], "structuredContent": value}


def needs(**members):
    return {"resultType": "input_required", **members}


def ask(params, questions):
    if MODERN and "inputResponses" in params:
        return done(params["inputResponses"])
    if MODERN:
        return needs(inputRequests=questions, requestState="opaque")
    for key, question in questions.items():
        send(id=key, **question)
    replies = [receive() for _ in questions]
    return done({reply.get("id"): reply.get("result", reply.get("error")) for reply in replies})


def call(name, params):
    """The result, or None to stay silent."""
    if name == "work":
        for step in range(params["arguments"]["steps"]):
            notify("progress", progressToken=params["_meta"]["progressToken"], progress=step)
            time.sleep(params["arguments"].get("pause", 0))
    if name == "change" and (subscriptions or not MODERN):
        notify("tools/list_changed")
    if name == "end-subscription":
        notify("cancelled", requestId=subscriptions.pop())
    if name == "withdraw":
        send(id=7, **FORM)
        receive()
        notify("cancelled", requestId=7)
    if name in ("ask", "ask-two"):
        return ask(params, {"form": FORM, **({"roots": ROOTS} if name == "ask-two" else {})})
    if name == "insist":
        return needs(requestState="again")
    return None if name == "hang" else done(params["arguments"])


def serve(message):
    method, params = message.get("method"), message.get("params", {})
    if method == "subscriptions/listen":
        subscriptions.append(message["id"])
        meta = {META + "subscriptionId": message["id"]}
        notify("subscriptions/acknowledged", notifications=params["notifications"], _meta=meta)
    elif method == "tools/call":
        if result := call(params["name"], params):
            send(id=message["id"], result=result)
    elif method in RESULTS:
        send(id=message["id"], result=RESULTS[method])
    elif reply := json.loads(answer(message) or "{}"):
        if "capabilities" in reply.get("result", {}):
            reply["result"]["capabilities"] = CAPABILITIES
        send(**reply)


while True:
    serve(receive())
