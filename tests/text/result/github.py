"""Made-up lists with all the fields of GitHub's REST API. Each gives a payload and its facts."""

import base64

API = "https://api.github.com"
REPO = f"{API}/repos/acme/widget"
WEB = "https://github.com/acme/widget"
LOGINS = ["mona", "hubot", "octo-dev", "release-bot", "tester7"]
USER_LINKS = "followers following gists starred subscriptions organizations repos events"
REPO_LINKS = (
    "forks keys collaborators teams hooks issue_events events assignees branches tags blobs "
    "git_tags git_refs trees statuses languages stargazers contributors subscribers subscription "
    "commits git_commits comments issue_comment contents compare merges archive downloads issues "
    "pulls milestones notifications labels releases deployments"
)
REACTIONS = ["total_count", "+1", "-1", "laugh", "hooray", "confused", "heart", "rocket", "eyes"]


def links(base, names):
    return {f"{name}_url": f"{base}/{name}" for name in names.split()}


def ids(kind, number):
    return {"id": number, "node_id": base64.b64encode(f"012:{kind}{number}".encode()).decode()}


def times(m, *events):
    return {f"{event}_at": m.time() for event in events}


def slug(m):
    return "-".join(m.prose(3)[:-1].split())


def facts(items, *paths):
    found = []
    for item in items:
        for path in paths:
            value = item
            for key in path.split("."):
                value = value[key]
            found.append(str(value).splitlines()[0][:30])
    return found


def user(m, login=None):
    login = login or m.random.choice(LOGINS)
    number = sum(login.encode()) * 977
    return {
        "login": login,
        **ids("User", number),
        "avatar_url": f"https://avatars.githubusercontent.com/u/{number}?v=4",
        "gravatar_id": "",
        "url": f"{API}/users/{login}",
        "html_url": f"https://github.com/{login}",
        **links(f"{API}/users/{login}", USER_LINKS),
        "type": "User",
        "user_view_type": "public",
        "site_admin": False,
    }


def repository(m, name):
    return {
        **ids("Repository", sum(name.encode()) * 104729),
        "name": name,
        "full_name": f"acme/{name}",
        "private": False,
        "owner": user(m, "acme"),
        "html_url": f"https://github.com/acme/{name}",
        "description": f"The {name} service, and the tools that go with it",
        "fork": False,
        "url": f"{API}/repos/acme/{name}",
        **links(f"{API}/repos/acme/{name}", REPO_LINKS),
    }


def issue_comments(m):
    items = [
        {
            "url": f"{REPO}/issues/comments/{n}",
            "html_url": f"{WEB}/issues/7#issuecomment-{n}",
            "issue_url": f"{REPO}/issues/7",
            **ids("IssueComment", n),
            "user": user(m),
            **times(m, "created", "updated"),
            "author_association": m.random.choice(["MEMBER", "NONE"]),
            "body": m.prose(m.random.randint(5, 60))
            + m.random.choice(["", "\r\n\r\n" + m.prose()]),
            "reactions": {"url": f"{REPO}/{n}/reactions", **dict.fromkeys(REACTIONS, 0)},
            "performed_via_github_app": None,
        }
        for n in range(2100000000, 2100030000, 1000)
    ]
    return items, facts(items, "id", "user.login", "body")


def reviews(m):
    items = [
        {
            **ids("PullRequestReview", n),
            "user": user(m),
            "body": m.random.choice(["", "", "LGTM", m.prose(40)]),
            "state": m.random.choice(["APPROVED", "COMMENTED", "CHANGES_REQUESTED"]),
            "html_url": f"{WEB}/pull/7#pullrequestreview-{n}",
            "pull_request_url": f"{REPO}/pulls/7",
            "author_association": "MEMBER",
            "_links": {"html": {"href": f"{WEB}/pull/7#{n}"}, "pull_request": {"href": REPO}},
            **times(m, "submitted"),
            "commit_id": m.sha(),
        }
        for n in range(1800000000, 1800030000, 1000)
    ]
    return items, facts(items, "id", "user.login", "state")


def check(m, n, sha):
    return {
        **ids("CheckRun", n),
        "head_sha": sha,
        "url": f"{REPO}/check-runs/{n}",
        "html_url": f"{WEB}/actions/runs/9/job/{n}",
        "status": "completed",
        "conclusion": "failure" if n % 17 == 0 else "success",
        **times(m, "started", "completed"),
        "name": f"test ({slug(m)}, 3.{n % 13})",
    }


def check_runs(m):
    sha = m.sha()
    app = {**ids("App", 15368), "slug": "github-actions", "owner": user(m, "github")}
    app |= {"name": "GitHub Actions", "description": m.prose(9), "events": m.prose(30).split()}
    items = [
        {
            **check(m, n, sha),
            "external_id": m.uuid(),
            "details_url": f"{WEB}/actions/runs/9/job/{n}",
            "output": {"title": None, "summary": None, "text": None, "annotations_count": n % 3},
            "check_suite": {"id": 5000 + n % 4},
            "app": app,
            "pull_requests": [{"id": 99, "number": 7, "head": {"ref": "topic", "sha": sha}}],
        }
        for n in range(31000000000, 31000030000, 1000)
    ]
    return {"total_count": 30, "check_runs": items}, facts(items, "id", "name", "conclusion")


def workflow_jobs(m):
    sha = m.sha()
    steps = ["Set up job", "Run actions/checkout@v4", "Build", "Test", "Complete job"]
    items = [
        {
            **check(m, n, sha),
            "run_id": 9,
            "workflow_name": "CI",
            "head_branch": "main",
            "run_attempt": 1,
            "steps": [
                {"name": name, "status": "completed", "conclusion": "success", "number": number}
                | times(m, "started", "completed")
                for number, name in enumerate(steps, 1)
            ],
            "labels": ["ubuntu-latest"],
            "runner_id": n % 997,
            "runner_name": f"GitHub Actions {n % 997}",
            "runner_group_id": 2,
            "runner_group_name": "GitHub Actions",
        }
        for n in range(31000000000, 31000030000, 1000)
    ]
    return {"total_count": 30, "jobs": items}, facts(items, "id", "name", "conclusion")


def releases(m):
    items = [
        {
            "url": f"{REPO}/releases/{n}",
            **links(f"{REPO}/releases/{n}", "assets upload"),
            "html_url": f"{WEB}/releases/tag/v3.{n}.0",
            "author": user(m),
            **ids("Release", 150000000 + n * 7919),
            "tag_name": f"v3.{n}.0",
            "target_commitish": "main",
            "name": m.random.choice(["", m.title()]),
            "draft": False,
            "prerelease": n % 9 == 0,
            **times(m, "created", "published"),
            "assets": [
                {**ids("Asset", n), "name": f"widget-3.{n}.0.tgz", "label": "", "uploader": user(m)}
                | {"state": "uploaded", "size": n * 4099, **links(WEB, "browser_download")}
            ],
            **links(f"{REPO}/v3.{n}.0", "tarball zipball"),
            "body": f"## What's Changed\r\n* {m.title()}\r\n* {m.prose()}",
        }
        for n in range(30)
    ]
    return items, facts(items, "id", "tag_name")


def repositories(m):
    items = [
        {
            **repository(m, f"{slug(m)}{n}"),
            **times(m, "created", "updated", "pushed"),
            "homepage": None,
            **{key: m.random.randint(0, 9999) for key in ("size", "stargazers_count", "forks")},
            "language": m.random.choice(["C", "Go", None]),
            **{f"has_{what}": True for what in ("issues", "projects", "wiki", "pages")},
            "archived": False,
            "license": {"key": "mit", "name": "MIT License", "spdx_id": "MIT"},
            "topics": m.prose(3).split(),
            "visibility": "public",
            "default_branch": "main",
            "permissions": {"admin": False, "push": True, "pull": True},
        }
        for n in range(30)
    ]
    return items, facts(items, "full_name")


def branches(m):
    items = [
        {
            "name": f"feature/{slug(m)}-{n}",
            "commit": {"sha": (sha := m.sha()), "url": f"{REPO}/commits/{sha}"},
            "protected": n == 3,
            "protection": {"enabled": n == 3, "required_status_checks": {"contexts": []}},
            "protection_url": f"{REPO}/branches/{n}/protection",
        }
        for n in range(60)
    ]
    return items, facts(items, "name")


def labels(m):
    items = [
        {
            **ids("Label", 4000000000 + n * 7919),
            "url": f"{REPO}/labels/{n}",
            "name": f"area: {slug(m)}" if n % 2 else slug(m),
            "color": m.sha()[:6],
            "default": n < 5,
            "description": m.prose(7),
        }
        for n in range(100)
    ]
    return items, facts(items, "name")


def deployments(m):
    items = [
        {
            "url": f"{REPO}/deployments/{n}",
            **ids("Deployment", n),
            "task": "deploy",
            "original_environment": (place := m.random.choice(["production", "staging", "qa"])),
            "environment": place,
            "description": None,
            **times(m, "created", "updated"),
            **links(f"{REPO}/deployments/{n}", "statuses repository"),
            "creator": user(m),
            "sha": m.sha(),
            "ref": m.random.choice(["main", slug(m)]),
            "payload": {},
            "transient_environment": False,
            "production_environment": place == "production",
            "performed_via_github_app": None,
        }
        for n in range(1500000000, 1500030000, 1000)
    ]
    return items, facts(items, "id", "environment", "ref")


def code_search(m):
    items = [
        {
            "name": (name := m.random.choice(["index.ts", f"{slug(m)}.ts"])),
            "path": f"src/{slug(m)}/{name}",
            "sha": (sha := m.sha()),
            "url": f"{API}/repositories/1/contents/{name}?ref={sha}",
            "git_url": f"{API}/repositories/1/git/blobs/{sha}",
            "html_url": f"{WEB}/blob/{sha}/{name}",
            "repository": repository(m, m.random.choice(["widget", "gadget", "portal", "site"])),
            "score": 1.0,
        }
        for _ in range(30)
    ]
    payload = {"total_count": 412, "incomplete_results": False, "items": items}
    return payload, facts(items, "path", "repository.full_name")


SHAPES = [
    *(issue_comments, reviews, check_runs, workflow_jobs, releases),
    *(repositories, branches, labels, deployments, code_search),
]
