"""Results in the shapes of well-known services, made up. Each gives a payload and its facts."""

import json
import random
import uuid

import github

WORDS = ["cache", "login", "export", "queue", "invoice", "search", "upload", "report", "session"]
VERBS = ["Fix", "Add", "Remove", "Speed up", "Document", "Retry", "Split"]


class Maker:
    def __init__(self):
        self.random = random.Random(1)

    def title(self):
        return " ".join([self.random.choice(VERBS), *self.random.sample(WORDS, 3)])

    def prose(self, words=80):
        return " ".join(self.random.choices(WORDS, k=words)) + "."

    def uuid(self):
        return str(uuid.UUID(int=self.random.getrandbits(128)))

    def sha(self):
        return f"{self.random.getrandbits(160):040x}"

    def time(self):
        return f"2026-0{self.random.randint(1, 9)}-1{self.random.randint(0, 9)}T10:00:00.000Z"

    def person(self):
        number = self.random.randint(1, 4)
        return {
            "self": f"https://example.com/user/{number}",
            "accountId": f"5b10a2844c20165700ede21{number}",
            "avatarUrls": {
                size: f"https://example.com/a/{number}?s={size}" for size in ("16", "48")
            },
            "displayName": f"User {number}",
            "active": True,
        }


def whole(rows):
    """Narrow rows are shown with every column, however few of them then fit."""
    return [str(value) for row in rows for value in row.values()]


def tickets(m):
    issues = [
        {
            "expand": "operations,changelog",
            "id": str(10000 + n),
            "self": f"https://example.com/rest/api/3/issue/{10000 + n}",
            "key": f"OPS-{200 + n}",
            "fields": {
                **{f"customfield_{10000 + field}": None for field in range(30)},
                "assignee": m.person(),
                "status": {"id": "3", "name": m.random.choice(["To Do", "Done"])},
                "description": m.prose(),
                "summary": m.title(),
                "created": m.time(),
                "labels": m.random.sample(WORDS, 2),
            },
        }
        for n in range(40)
    ]
    facts = [fact for issue in issues for fact in (issue["key"], issue["fields"]["summary"])]
    return {"startAt": 0, "total": 812, "issues": issues}, [*facts, "812"]


def chat(m):
    messages = [
        {
            "type": "message",
            "client_msg_id": m.uuid(),
            "user": f"U0{n % 3}ABCDEF",
            "text": m.title(),
            "ts": f"17000{n:05}.000200",
            "blocks": [{"type": "rich_text", "elements": [{"type": "text", "text": m.prose(20)}]}],
        }
        for n in range(30)
    ]
    payload = {
        "ok": True,
        "messages": messages,
        "response_metadata": {"next_cursor": "bmV4dF90czox"},
    }
    return payload, ["bmV4dF90czox", *(item[key] for item in messages for key in ("ts", "text"))]


def pages(m):
    titles = [m.title() for _ in range(20)]
    results = [
        {
            "object": "page",
            "id": m.uuid(),
            "created_time": m.time(),
            "created_by": {"object": "user", "id": m.uuid()},
            "properties": {
                "Status": {"id": "a%3D", "type": "select", "select": {"id": "1", "name": "Done"}},
                "Notes": {"id": "b", "type": "rich_text", "rich_text": [{"plain_text": m.prose()}]},
                "Task": {
                    "id": "title",
                    "type": "title",
                    "title": [{"type": "text", "text": {"content": title}, "plain_text": title}],
                },
            },
            "url": f"https://example.com/{m.uuid()}",
        }
        for title in titles
    ]
    payload = {"object": "list", "results": results, "has_more": False}
    return payload, [*titles, *(page["id"] for page in results)]


def pods(m):
    items = [
        {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {
                "annotations": {"example.com/last-applied": m.prose()},
                "labels": {"app.kubernetes.io/name": WORDS[n % 9]},
                "name": f"{WORDS[n % 9]}-7d9f8b6c5-{m.uuid()[:5]}",
                "namespace": "prod",
                "uid": m.uuid(),
            },
            "spec": {"containers": [{"name": "app", "image": f"app:1.{n % 3}"}], "nodeName": "n1"},
            "status": {
                "conditions": [{"type": kind, "status": "True"} for kind in ("Ready", "Scheduled")],
                "phase": "Pending" if n == 7 else "Running",
            },
        }
        for n in range(40)
    ]
    return {"kind": "List", "items": items}, ["Pending", *(i["metadata"]["name"] for i in items)]


def edges(m):
    nodes = [
        {"id": m.uuid(), "identifier": f"ENG-{n}", "title": m.title(), "description": m.prose()}
        for n in range(40)
    ]
    connection = {
        "edges": [{"cursor": m.uuid(), "node": node} for node in nodes],
        "pageInfo": {"hasNextPage": True, "endCursor": "Y3Vyc29yOjQw"},
    }
    facts = [node[key] for node in nodes for key in ("identifier", "title")]
    return {"data": {"team": {"issues": connection}}}, [*facts, "Y3Vyc29yOjQw"]


def sql_rows(m):
    rows = [[9000 + n, m.title(), m.prose(), n * 1.5] for n in range(40)]
    facts = [str(cell) for row in rows for cell in row[:2]]
    return {"columns": ["id", "label", "notes", "amount"], "rows": rows}, [*facts, "amount"]


def keyed(m):
    users = {f"u{700 + n}": {"name": m.title(), "bio": m.prose(), "age": n} for n in range(40)}
    return users, [*users, *(user["name"] for user in users.values())]


def scalars(m):
    paths = [f"src/{m.random.choice(WORDS)}/file{n}.c" for n in range(3000)]
    return {"files": paths}, [*paths[:50], "3000"]


def json_lines(m):
    rows = [
        {"id": 500 + n, "level": "warn", "msg": m.title(), "trace": m.prose()} for n in range(50)
    ]
    facts = [str(row[key]) for row in rows for key in ("id", "msg")]
    return "\n".join(map(json.dumps, rows)), facts


def one_document(m):
    page = {"id": "98304", "body": {"storage": {"value": m.prose(20000)}}, "title": m.title()}
    return page, ["98304", page["title"], page["body"]["storage"]["value"][:1000]]


def several_arrays(m):
    payload = {
        kind: [{"id": f"{kind[0]}{n}", "name": m.title(), "about": m.prose()} for n in range(count)]
        for kind, count in (("people", 25), ("teams", 3), ("channels", 20))
    }
    return payload, [i[key] for items in payload.values() for i in items for key in ("id", "name")]


def foreign(m):
    rows = [
        {"番号": 300 + n, "本文": "これは長い説明です。" * 20 + str(n), "件名": f"請求書の修正{n}"}
        for n in range(30)
    ]
    return rows, [str(row[key]) for row in rows for key in ("番号", "件名")]


def within_a_string(m):
    payload, facts = tickets(m)
    return {"statusCode": 200, "body": json.dumps(payload)}, facts


def after_prose(m):
    payload, facts = edges(m)
    text = f"Found 40 issues:\n```json\n{json.dumps(payload, indent=2)}\n```\nAsk for page 2."
    return text, [*facts, "Found 40 issues", "Ask for page 2."]


def mail(m):
    subjects = [m.title() for _ in range(25)]
    messages = [
        {
            "id": m.uuid()[:13],
            "snippet": m.prose(30),
            "payload": {
                "headers": [
                    {"name": "Received", "value": m.prose(30)},
                    {"name": "From", "value": f"user{n % 4}@example.com"},
                    {"name": "Subject", "value": subject},
                ]
            },
        }
        for n, subject in enumerate(subjects)
    ]
    return messages, [*subjects, *(message["id"] for message in messages)]


def web_search(m):
    hits = [
        {"url": f"https://example.com/{m.uuid()[:8]}", "content": m.prose(300), "title": m.title()}
        for _ in range(10)
    ]
    return {"results": hits}, [hit[key] for hit in hits for key in ("url", "title")]


def commits(m):
    log = [
        {
            "sha": (m.uuid() + m.uuid()).replace("-", "")[:40],
            "node_id": m.uuid(),
            "commit": {
                "author": {"name": f"User {n % 3}", "date": m.time()},
                "message": f"{m.title()}\n\n{m.prose()}",
                "tree": {"sha": m.uuid()},
            },
        }
        for n in range(15)
    ]
    return log, [fact for c in log for fact in (c["sha"], c["commit"]["message"].split("\n")[0])]


def calendar(m):
    events = [
        {
            "etag": m.uuid(),
            "id": m.uuid()[:13],
            "description": m.prose(),
            "summary": m.random.choice(["Standup", "Lunch"]),
            "start": {"dateTime": m.time()},
        }
        for _ in range(25)
    ]
    return {"items": events}, [event[key] for event in events for key in ("id", "summary")]


def many_commits(m):
    log = [
        {
            "sha": m.sha(),
            "commit": {
                "author": {"name": f"User {n}", "date": m.time()},
                "committer": {"name": f"User {n % 4}", "date": m.time()},
                "message": f"{m.title()}\n\n{m.prose()}",
            },
            "parents": [{"sha": m.sha()}],
        }
        for n in range(50)
    ]
    # Fifty whole hashes do not fit into 1,000 tokens, and none may be cut.
    return log, [f for c in log[:20] for f in (c["sha"], c["commit"]["message"].split("\n")[0])]


def machines(m):
    instances = [
        {
            "ImageId": f"ami-{m.sha()[:17]}",
            "InstanceId": f"i-{m.sha()[:17]}",
            "StateTransitionReason": m.prose(30),
            "Tags": [{"Key": "env", "Value": "prod"}, {"Key": "Name", "Value": f"web-{n}"}],
        }
        for n in range(30)
    ]
    reservations = [{"ReservationId": f"r-{m.sha()[:17]}", "Instances": [i]} for i in instances]
    facts = [fact for i in instances for fact in (i["InstanceId"], i["Tags"][1]["Value"])]
    return {"Reservations": reservations}, facts


def bucket(m):
    keys = [f"logs/{m.random.choice(WORDS)}/{n}.gz" for n in range(90)]
    contents = [
        {"Key": key, "LastModified": f"2026-01-01T10:{n // 9:02}:0{n % 9}Z", "ETag": m.sha()}
        for n, key in enumerate(keys)
    ]
    token = m.sha() * 2
    return {"Contents": contents, "NextContinuationToken": token}, [*whole(contents[:15]), token]


def series(m):
    hosts = [f"{m.random.choice(WORDS)}-{n}:9090" for n in range(25)]
    result = [
        {"metric": {"instance": host}, "values": [[t, str(m.random.random())] for t in range(30)]}
        for host in hosts
    ]
    return {"data": {"resultType": "matrix", "result": result}}, hosts


def long_ids(m):
    logs = [
        {"id": "AQ" + m.sha() + m.sha(), "attributes": {"message": m.title()}} for _ in range(40)
    ]
    after = m.sha() * 4
    facts = [fact for log in logs[:12] for fact in (log["id"], log["attributes"]["message"])]
    return {"data": logs, "meta": {"page": {"after": after}}}, [*facts, after]


def timings(m):
    rows = [{"duration": m.random.random(), "name": f"test {WORDS[n % 9]} {n}"} for n in range(120)]
    return rows, whole(rows[:60])


SHAPES = [
    *(tickets, chat, pages, pods, edges, sql_rows, keyed, scalars, json_lines, one_document),
    *(several_arrays, foreign, within_a_string, after_prose, mail, web_search, commits, calendar),
    *(many_commits, machines, bucket, series, long_ids, timings),
    *github.SHAPES,
]


def each():
    """The name, text and facts of each shape."""
    for shape in SHAPES:
        payload, facts = shape(Maker())
        text = payload if isinstance(payload, str) else json.dumps(payload, ensure_ascii=False)
        yield shape.__name__, text, facts
