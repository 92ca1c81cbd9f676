"""Results so large that the proxy trims them on a worker."""

import json
import signal
from pathlib import Path

from harness import wait_until
from session import Proxying, open_tool, text_of

ROWS = 100_000
EVENT = "notifications/example"


class Large(Proxying):
    def begin(self, client, rows=ROWS, **orders):
        return client.begin("tools/call", {"name": "do", "arguments": {"rows": rows, **orders}})

    def trimming(self, calls=1, **orders):
        """A client whose proxy has a worker running, and the ids of its calls."""
        client = self.serve({"a": self.puppet(open_tool("do"))})
        threads = Path(f"/proc/{client.process.pid}/task")
        if not threads.exists():
            self.skipTest("only /proc shows the worker")
        client.call("do")
        idle = len(list(threads.iterdir()))
        numbers = [self.begin(client, **orders) for _ in range(calls)]
        while len(list(threads.iterdir())) == idle:
            self.assertTrue(client.lines.empty(), "the result came without a worker")
        return client, numbers

    def assertTrimmed(self, reply):
        text = text_of(reply)
        self.assertLess(len(text), 50_000)
        stored = self.path(text.rsplit("ref: ", 1)[1].strip()).read_text()
        self.assertEqual(len(json.loads(stored)), ROWS)

    def test_a_ping_overtakes_the_result_and_a_later_notification_does_not(self):
        client, (number,) = self.trimming(afterwards=[EVENT, {"n": 1}])
        client.request("ping")
        self.assertEqual(client.unclaimed, [])
        self.assertTrimmed(client.reply_to(number))
        self.assertEqual(client.unclaimed, [])
        self.assertEqual(client.notice(EVENT)["params"], {"n": 1})

    def test_cancelled_calls_get_no_answer_and_lose_no_notification(self):
        client, numbers = self.trimming(3, afterwards=[EVENT, {}])
        client.send(method="notifications/cancelled", params={"requestId": numbers[0]})
        for number in numbers[1:]:
            self.assertTrimmed(client.reply_to(number))
        for _ in numbers:
            client.notice(EVENT)
        self.assertEqual(client.unclaimed, [])

    def test_a_client_that_hangs_up_still_gets_the_result(self):
        client, (number,) = self.trimming()
        self.assertEqual(client.close(), 0)
        self.assertTrimmed(client.reply_to(number))

    def test_a_signal_ends_the_proxy_cleanly(self):
        client, _ = self.trimming(3)
        client.process.send_signal(signal.SIGTERM)
        wait_until(lambda: client.process.poll() is not None)
        self.assertIn(client.close(), (0, -signal.SIGTERM, 128 + signal.SIGTERM), self.log())
