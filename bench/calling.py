"""tools and call."""

import json

from stopwatch import MCPW, Command, Machine, corpus, mcporter, race, show


def call(machine: Machine) -> None:
    config = machine.replay_config(corpus())
    ours: Command = [MCPW, "call", "--config", config, "filesystem.read_text_file", "--path=a"]
    with mcporter(machine, config) as porter:
        peer: Command = [*porter, "call", "filesystem.read_text_file", "path=a"]
        assert machine.output(ours).strip() == machine.output(peer).strip() == b"done"
        mine, theirs = race(30, machine.runner(ours), machine.runner(peer))
    show("call, against mcporter call", f"{theirs / mine:.0f}x", f"{mine:.1f} and {theirs:.0f} ms")


def search(machine: Machine) -> None:
    real = [tool for path in corpus() for tool in json.loads(path.read_text())["tools"]]
    tools = [
        {**real[i % len(real)], "name": f"{real[i % len(real)]['name']}_{i}"} for i in range(5000)
    ]
    config = machine.replay_config([machine.write("many.json", json.dumps({"tools": tools}))])
    listing: Command = [MCPW, "tools", "--config", config, "--limit", "10"]
    query = "how do I add a coment to an open pull request"
    listed, searched = race(
        15, machine.runner(listing), machine.runner([*listing, "--search", query])
    )
    show(
        "search of 5,000 tools, beyond listing them",
        f"{searched - listed:.0f} ms",
        f"{searched:.0f} ms in all",
    )


BENCHMARKS = [call, search]
