"""mcpw.aio in Python for Windows, whose event loop is a proactor."""

import asyncio

import test_python_aio as portable
from windows import Profile


class Connections(portable.Connections, Profile):
    @portable.runs
    async def test_the_event_loop_is_a_proactor(self):
        self.assertIsInstance(asyncio.get_running_loop(), asyncio.ProactorEventLoop)


class Callbacks(portable.Callbacks, Profile):
    pass


class Commands(portable.Commands, Profile):
    pass
