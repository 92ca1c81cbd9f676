"""An MCP server in Python that keeps notes. Try it with: mcpw tools -- python3 notes_server.py"""

import asyncio
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Literal

import mcpw

server = mcpw.ToolServer("notes")


@dataclass
class Note:
    text: str
    priority: Literal["low", "high"] = "low"
    due: Annotated[date | None, "The day by which it must be done."] = None
    tags: set[str] = field(default_factory=set)


notes: list[Note] = []


@server.tool()
def add_note(note: Note) -> str:
    """Keep a note."""
    notes.append(note)
    return f"That is note {len(notes)}."


@server.tool(annotations={"readOnlyHint": True})
def find_notes(word: str = "", limit: int = 10) -> dict[str, list[Note]]:
    """Find notes, the oldest first.

    Args:
        word: A word that the text must contain.
        limit: The most notes to return.
    """
    return {"notes": [note for note in notes if word in note.text][:limit]}


@server.tool(annotations={"readOnlyHint": True})
async def wait_for_note(seconds: int = 30) -> Note | str:
    """Wait until a note is added, and return it."""
    known = len(notes)
    for waited in range(seconds):
        server.progress(waited, seconds)
        await asyncio.sleep(1)
        if len(notes) > known:
            return notes[known]
    return "No note was added."


if __name__ == "__main__":
    server.run()
