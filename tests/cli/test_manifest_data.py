"""Pages, the cache and downloads."""

import base64
import gzip
import hashlib
import json
import os
import signal
import threading
import time
import unittest
from pathlib import Path

from harness import wait_until
from rest_api import Api, Calling, param, reply

CURSOR = {"style": "cursor", "param": "after", "next": "meta.next", "items": "data"}
OFFSET = {"style": "offset", "param": "start", "items": "data"}


def page(items, cursor=None):
    return {"data": items, "meta": {"next": cursor}}


class Pages(Calling):
    def paged(self, pagination, **operation):
        params = {"after": param("query"), "start": param("query", "integer")}
        self.declare(**{"pagination": pagination, "params": params, **operation})

    def test_links(self):
        self.paged({"style": "link"})
        first = '</z>; title="a, <b>; rel=next"; rel="last", </p?ids=1,2>; REL="prefetch next"'
        self.api.play(
            reply(b"[0.1, 12345678901234567890]", Link=first),
            reply(b"[ ]", Link=f"<{self.api.url}/q>;rel=next"),
            reply(b'[{"a":1}]', Link='</p>; rel="prev"'),
        )
        self.assertEqual(self.call(), '[0.1, 12345678901234567890,{"a":1}]')
        self.assertEqual(self.api.paths, ["/things", "/p?ids=1,2", "/q"])

    def test_a_folded_header(self):
        self.paged({"style": "link"})
        self.api.play(reply([1], Link="</1>; rel=first,\r\n\t</2>;\r\n rel=next"), [2])
        self.assertEqual(self.call(), "[1,2]")

    def test_a_link_in_the_body(self):
        self.paged({"style": "link", "items": "value", "next": "@odata.nextLink"})
        self.api.play({"value": [1], "@odata.nextLink": self.api.url + "/2"}, {"value": [2]})
        self.assertEqual(json.loads(self.call()), {"value": [1, 2]})

    def test_a_link_to_another_origin_is_not_followed(self):
        other = Api(self)
        self.paged({"style": "link"})
        self.api.play(reply([1], Link=f"<{other.url}/2>; rel=next"))
        self.assertRegex(self.call(), r"^\[1\]\n\[Incomplete list: .* leaves the API's origin")
        self.assertEqual(other.asked, [])

    def test_cursors(self):
        self.paged(CURSOR)
        self.api.play(page([1], "a&b"), page(None, 7), page([2, 3]))
        self.assertEqual(json.loads(self.call()), page([1, 2, 3]))
        self.assertEqual(self.api.paths, ["/things", "/things?after=a%26b", "/things?after=7"])

    def test_a_cursor_in_the_body_of_a_search(self):
        search = {"method": "POST", "readOnly": True, "params": {"after": param("body")}}
        self.paged({**CURSOR, "more": "more"}, **search)
        self.api.play({**page([1], "a"), "more": True}, {**page([2], "b"), "more": False})
        self.assertEqual(json.loads(self.call())["data"], [1, 2])
        self.assertEqual([each.body for each in self.api.asked], [b"{}", b'{"after":"a"}'])

    def test_offsets(self):
        def window(request):
            start = int(request.query.get("start", 0))
            return {"start": start, "data": list(range(5))[start : start + 2], "all": 5}

        for pagination, requests in [(OFFSET, 3), ({**OFFSET, "total": "all"}, 2)]:
            self.paged(pagination)
            self.api.play(window)
            self.assertHas(json.loads(self.call("--start=1")), start=1, data=[1, 2, 3, 4])
            self.assertEqual(len(self.api.asked), requests)

    def test_a_list_that_ends_early_says_so(self):
        loop = [page([1], "a"), page([2], "b"), page([3], "a")]
        cases = [
            ({**CURSOR, "maxPages": 2}, loop, [1, 2], 'call again with "after": "b"'),
            (CURSOR, loop, [1, 2, 3], "3 items in 3 pages, because the API leads back"),
            ({**OFFSET, "total": "n"}, [{"data": d, "n": 3} for d in ([1], [])], [1], "counts 3"),
            (OFFSET, [page([1])], [1], "the same page again"),
            (CURSOR, [page([1], "a"), reply(status=500)], [1], 'HTTP 500.*"after": "a"'),
            (CURSOR, [page([1], "a"), {"ok": False, "error": "slow"}], [1], 'slow.*"after": "a"'),
            (CURSOR, [page([1], "a"), {"data": None, "errors": ["down"]}], [1], "failed.*down"),
            (CURSOR, [page([1], "a"), {"note": "quota"}], [1], "failed.*quota"),
            ({**CURSOR, "next": "nxt"}, loop, [1], 'has "next", but no next page'),
            ({**CURSOR, "next": "meta"}, loop, [1], "names an object"),
            (CURSOR, [page([1], "a"), b"<html>"], [1], "no JSON array"),
            ({**CURSOR, "items": "wrong"}, loop, [1], "no JSON array"),
            ({**OFFSET, "items": "wrong"}, loop, [1], "no JSON array"),
            ({**CURSOR, "more": "more"}, [{**page([1]), "more": True}], [1], "does not say where"),
        ]
        for pagination, script, items, reason in cases:
            with self.subTest(reason):
                self.paged(pagination)
                self.api.play(*script)
                text, note, warning = self.call().splitlines()
                self.assertRegex(warning, "^mcpw: this result is partial")
                self.assertEqual(json.loads(text)["data"], items)
                self.assertRegex(note, rf"^\[Incomplete list: .*{reason}")

    def test_a_cursor_from_the_last_item(self):
        self.paged({**CURSOR, "next": "data[-1].id"})
        self.api.play(*({"data": [{"id": n} for n in ids]} for ids in ("ab", "c", "")))
        self.assertEqual(len(json.loads(self.call())["data"]), 3)
        self.assertEqual(self.api.paths, ["/things", "/things?after=b", "/things?after=c"])

    def test_a_last_page_may_leave_things_out(self):
        self.paged(CURSOR)
        for script in [{"data": [1]}], [page([1], "a"), {}], [page([1], "a"), reply(status=204)]:
            self.api.play(*script)
            joined = json.loads(self.call())
            self.assertEqual((joined["data"], joined.get("meta", {})), ([1], {}))

    def test_the_other_members_hold_for_the_whole(self):
        self.paged({**OFFSET, "total": "all"})
        same = {"all": 4, "count": 2, "version": 2, "columns": ["id"]}
        first = {"start": 0, "isLast": False, "nextUrl": "/2", "errors": ["down"], "late": True}
        last = {"start": 2, "isLast": True, "prev": "/1", "errors": None, "late": False}
        self.api.play(
            {"data": [1, 2], "with": {"users": ["a"], "x": 1}, **same, **first},
            {"data": [3, 4], "with": {"users": ["b"], "y": 2}, **same, **last},
        )
        whole = {"data": [1, 2, 3, 4], "with": {"users": ["a", "b"], "x": 1, "y": 2}, **same}
        whole |= {"count": 4, "start": 0, "isLast": True, "errors": ["down"], "late": [True, False]}
        self.assertEqual(json.loads(self.call()), whole)

    def test_a_list_with_a_bad_page_is_not_cached(self):
        self.paged(CURSOR, cacheKey=["start"])
        for script in [
            [page([1], "a"), {"ok": False}],
            [{**page([1], "a"), "errors": ["down"]}, page([2])],
            [reply(page([1], "a"), Cache_Control="no-store"), page([2])],
        ]:
            self.api.play(*script)
            self.call("--start=0")
            self.assertEqual(len(self.api.asked), 2)
        self.assertFalse(self.path("~/.cache/mcpw/responses").exists())

    def test_keep_works_on_the_joined_pages(self):
        self.paged({**CURSOR, "maxPages": 2}, keep=["data.id"])
        self.api.play(*(page([{"id": n, "noise": "x" * 999}], f"c{n}") for n in (1, 2)))
        text = self.call()
        self.assertIn('{"data":[{"id":1},{"id":2}]}', text)
        self.assertIn("Incomplete list", text)


class Cache(Calling):
    def setUp(self):
        super().setUp()
        params = {"id": param("query"), "v": param("query"), "lang": param("header")}
        self.declare(
            {"headers": {"Authorization": "${TOKEN}"}}, params=params, cacheKey=["id", "v"]
        )
        self.env["TOKEN"] = "first-token"
        self.api.play(lambda _: [len(self.api.asked)])

    def entries(self):
        return list(self.path("~/.cache/mcpw/responses").glob("[0-9a-f]*"))

    def test_an_entry_is_for_one_request_and_one_credential(self):
        calls = [["--id=a", "--v=1"], ["--id=a", "--v=2"], ["--id=a", "--v=1", "--lang=fr"]]
        self.assertEqual([self.call(*words) for words in calls * 2], ["[1]", "[2]", "[3]"] * 2)
        self.env["TOKEN"] = "other-token"
        self.assertEqual(self.call(*calls[0]), "[4]")
        self.assertEqual({entry.stat().st_mode & 0o777 for entry in self.entries()}, {0o600})

    def test_a_write_makes_earlier_entries_stale(self):
        remove = {"name": "remove", "method": "DELETE", "path": "/things"}
        self.declare(others=[remove], params={"id": param("query")}, cacheKey=["id"])
        for expected in ("[1]", "[3]", "[5]"):
            self.assertEqual([self.call("--id=a"), self.call("--id=a")], [expected] * 2)
            self.mcpw("call", "--manifest", "api.json", "api.remove")

    def test_a_read_without_its_version_is_not_cached(self):
        self.assertEqual([self.call("--id=a"), self.call("--id=a")], ["[1]", "[2]"])

    def test_only_a_final_answer_is_cached(self):
        self.api.play(reply(status=404), reply(b"pending", 202), b"done", b"later")
        outputs = [self.call("--id=a", "--v=1", status=status) for status in (1, 0, 0, 0)]
        self.assertEqual(outputs[1:], ["pending", "done", "done"])

    def test_an_error_with_status_200_is_not_cached(self):
        errors = [{"errors": [{}], "data": None}, {"success": False}, {"status": "ERROR"}]
        fine = {"errors": [], "error": None, "ok": True}
        self.api.play(*errors, reply({}, Cache_Control="private, No-Store"), fine, b"later")
        outputs = [json.loads(self.call("--id=a", "--v=1")) for _ in range(6)]
        self.assertEqual(outputs, [*errors, {}, fine, fine])

    def test_a_damaged_entry_or_no_room_is_a_miss(self):
        self.call("--id=a", "--v=1")
        [entry] = self.entries()
        entry.write_text(entry.read_text().replace("[1]", "[7]"))
        self.assertEqual(self.call("--id=a", "--v=1"), "[2]")
        self.env["XDG_CACHE_HOME"] = str(self.write("a file", ""))
        self.assertEqual(self.call("--id=a", "--v=1"), "[3]")

    def test_the_cache_is_bounded(self):
        with self.write("~/.cache/mcpw/responses/0", "").open("r+b") as large:
            large.truncate(300 << 20)
        # A file that was used in the last hour is spared.
        os.utime(large.name, (time.time() - 7200,) * 2)
        self.call("--id=a", "--v=1")
        self.assertEqual([len(entry.name) for entry in self.entries()], [64])


class Downloads(Calling):
    def setUp(self):
        super().setUp()
        self.folder = self.path("got")
        self.declare(path="/files/caf%C3%A9.txt", download={"folder": "got"})

    def names(self):
        return sorted(path.name for path in self.folder.glob("*"))

    def fetch(self, *words):
        return json.loads(self.call(*words))

    def stall(self):
        over = threading.Event()
        self.addCleanup(over.set)

        def body():
            yield b"start"
            over.wait()

        self.api.play(lambda _: reply(body()))

    def wait_for_a_part(self):
        wait_until(lambda: any(path.stat().st_size for path in self.folder.glob(".*")))

    def test_a_checksum_is_verified(self):
        digest = hashlib.sha256(b"data")
        self.api.play(b"data")
        self.assertIn("the file was discarded", self.call("--sha256=" + "0" * 64, status=1))
        self.assertIn("64 hexadecimal digits", self.call("--sha256=0", status=1))
        header = f"sha-256=:{base64.b64encode(digest.digest()).decode()}:"
        self.api.play(reply(b"evil", Repr_Digest=header))
        self.assertIn("not what Repr-Digest says", self.call(status=1))
        self.assertEqual(self.names(), [])
        self.api.play(b"data", b"data", reply(b"data", Content_Digest=header))
        expected = {"path": str(self.folder / "café.txt"), "bytes": 4, "sha256": digest.hexdigest()}
        self.assertHas(self.fetch(), **expected, verified=False)
        self.assertHas(self.fetch("--sha256", digest.hexdigest().upper()), verified=True)
        self.assertHas(self.fetch(), **expected, verified=True)
        self.assertEqual(self.names(), ["café.txt"])

    def test_a_name_cannot_leave_the_folder(self):
        cases = {
            'filename="../../up.txt"': "up.txt",
            'filename="..\\\\win.txt"': "win.txt",
            "filename=..": "download",
            "filename=.bashrc": "bashrc",
            'filename="a;b.txt"': "a;b.txt",
            "filename=x; filename*=UTF-8''..%2F%C3%A9%00%1B%E2%80%AE.txt": "é___.txt",
            f"filename={'n' * 999}.pdf": "n" * 164 + ".pdf",
        }
        for header, name in cases.items():
            self.api.play(reply(b"", Content_Disposition=f"attachment; {header}"))
            self.assertEqual(self.fetch()["path"], str(self.folder / name))
        self.assertEqual(self.names(), sorted(cases.values()))

    def test_another_file_is_never_replaced(self):
        mine = self.write("got/café.txt", "mine")
        short = hashlib.sha256(b"data").hexdigest()[:8]
        (self.folder / f"{short}-café.txt").symlink_to(self.path("elsewhere"))
        self.api.play(b"data")
        self.assertEqual(Path(self.fetch()["path"]).read_text(), "data")
        self.assertEqual((mine.read_text(), self.path("elsewhere").exists()), ("mine", False))

    def test_a_file_is_not_unpacked(self):
        packed = gzip.compress(b"data")
        self.api.play(reply(packed, Content_Encoding="gzip"))
        self.assertEqual(Path(self.fetch()["path"]).read_bytes(), packed)

    def test_a_redirect_elsewhere_takes_no_credential(self):
        store = Api(self, b"data")
        self.env["TOKEN"] = "first-token"
        self.declare({"headers": {"X-Key": "${TOKEN}"}, "query": {"k": "${TOKEN}"}}, download={})
        self.api.play(reply(b"moved", 302, Location=store.url + "/signed"))
        self.assertEqual(self.fetch()["path"], str(self.path("~/.cache/mcpw/downloads/things")))
        self.assertEqual((store.paths, store.asked[0].headers["X-Key"]), (["/signed"], None))

    def test_a_broken_download_starts_again(self):
        self.api.play(reply(iter([b"da"]), Content_Length=4), b"data")
        self.assertEqual(Path(self.fetch()["path"]).read_text(), "data")
        self.assertEqual(self.names(), ["café.txt"])

    def test_a_failure_leaves_no_file(self):
        self.declare({"timeoutMs": 500}, download={"folder": "got", "maxBytes": 9})
        self.api.play(reply(b"No", 404), b"x" * 10)
        self.assertIn("HTTP 404: No", self.call(status=1))
        self.assertIn("limit of 9 bytes", self.call(status=1))
        self.stall()
        self.assertIn("within 500 ms", self.call(status=1))
        self.assertEqual(self.names(), [])

    def test_only_the_whole_file_is_a_download(self):
        for response, reason in [
            (reply(b"preparing", 202), "HTTP 202: preparing (it is not ready"),
            (reply(status=204), "no file"),
            (reply(b"abc", 206, Content_Range="bytes 0-2/9"), "only a part"),
        ]:
            self.api.play(response)
            self.assertIn(reason, self.call(status=1))
        self.assertEqual(self.names(), [])
        self.api.play(reply(b"abc", 206, Content_Range="bytes 0-2/3"))
        self.assertEqual(self.fetch()["bytes"], 3)

    def test_the_part_of_a_killed_download_is_removed_by_the_next(self):
        self.stall()
        process = self.start("call", "--manifest", "api.json", "api.op")
        self.wait_for_a_part()
        [part] = self.folder.glob(".*")
        for path in part, self.write("got/mine.part", ""):
            os.utime(path, (0, 0))
        self.api.play(b"data")
        self.fetch()
        self.assertTrue(part.exists())
        process.kill()
        process.wait(20)
        self.fetch()
        self.assertEqual(self.names(), ["café.txt", "mine.part"])

    def test_a_signal_leaves_no_file(self):
        self.stall()
        process = self.start("call", "--manifest", "api.json", "api.op")
        self.wait_for_a_part()
        process.send_signal(signal.SIGTERM)
        process.wait(20)
        self.assertEqual(self.names(), [])

    def test_a_cancelled_call_leaves_no_file(self):
        self.stall()
        session = self.serve()
        session.send("tools/call", {"name": "op"}, id="doomed")
        self.wait_for_a_part()
        session.send("notifications/cancelled", {"requestId": "doomed"})
        wait_until(lambda: not self.names(), 20)

    @unittest.skipUnless(Path("/proc/self/status").exists(), "needs /proc")
    def test_memory_does_not_grow_with_the_file(self):
        session = self.serve()

        def peak_after(megabytes):
            self.api.play(reply(b"x" * (1 << 20) for _ in range(megabytes)))
            summary = json.loads(session.call("op")["content"][0]["text"])
            self.assertEqual(summary["bytes"], megabytes << 20)
            status = Path(f"/proc/{session.process.pid}/status").read_text()
            return int(status.partition("VmHWM:")[2].split()[0]) / 1024

        small = peak_after(1)
        self.assertLess(peak_after(64) - small, 8)


if __name__ == "__main__":
    unittest.main()
