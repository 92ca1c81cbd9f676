"""slim, and the rules that the proxy reads at each start."""

from stopwatch import MCPW, REPLAY, Machine, corpus, race, show


def plan(machine: Machine) -> None:
    config = machine.replay_config(corpus())
    planned, scan = race(
        10,
        machine.runner([MCPW, "slim", "--config", config]),
        machine.runner([MCPW, "scan", "--config", config]),
    )
    show("slim's plan for the corpus, whole process", f"{planned:.1f} ms", f"scan: {scan:.1f} ms")


def permission_rules(machine: Machine) -> None:
    guarded = Machine(machine.home / "guarded")
    (guarded.home / ".claude").mkdir(parents=True)
    rules = [f"{kind}{n})" for n in range(100) for kind in ("Bash(run ", "mcp__hub__get_(")]
    hooks = [{"matcher": matcher} for matcher in ("Edit|Write", "Bash", "mcp__.*__delete.*")]
    guarded.write(
        ".claude/settings.json", {"permissions": {"allow": rules}, "hooks": {"PreToolUse": hooks}}
    )
    largest = max(corpus(), key=lambda path: path.stat().st_size)
    serve = [str(MCPW), "serve", "--name", "hub", "--", str(REPLAY), str(largest)]
    command = [str(MCPW), "scan", "--", *serve]
    ruled, bare = race(30, guarded.runner(command), machine.runner(command))
    show(
        "listing through the proxy, 200 rules and 3 hooks",
        f"{ruled:.1f} ms",
        f"none: {bare:.1f} ms",
    )


BENCHMARKS = [plan, permission_rules]
