"""The MCP server, through the SDK's own client over standard input and output."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters
from support import INBOX, entry, lessons, occurrences

from curator.text.tokens import count_tokens

PIN = "Pin the Docker base image by digest"


@asynccontextmanager
async def connected(repo):
    env = {**os.environ, **repo.clock(), "CLAUDE_PROJECT_DIR": str(repo.root)}
    server = StdioServerParameters(command=sys.executable, args=["-m", "curator", "mcp"], env=env)
    async with Client(server) as client:
        yield client


def test_an_agent_can_look_add_and_mark_but_not_rule(repo):
    many = "".join(entry(text, "s", body="Why: " + text * 5) for text in lessons(30))
    repo.write(INBOX, occurrences(PIN) + occurrences("Close every file handle", 2) + many)
    repo.run()

    async def work():
        async with connected(repo) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                assert not result.is_error, result.content
                assert count_tokens(result.content[0].text) <= arguments.get("budget", 2_000)
                return result.structured_content

            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            looking = {"recall", "search", "show", "list_pending", "health", "list_questions"}
            assert set(tools) == {*looking, "add", "mark_used", "answer_questions"}
            assert not {"session", "confidence"} & set(tools["add"].input_schema["properties"])
            assert PIN in (await client.read_resource("curator://summary")).contents[0].text
            best = (await call("search", query="docker image"))["results"][0]
            assert (best["statement"], best["freshness"], best["confidence"]) == (
                PIN,
                0.7,
                "speculative",
            )
            assert (await call("search", query="check fails", budget=300))["results"]
            await call("mark_used", id=best["id"])
            shown = await call("show", id=best["id"], budget=250)
            assert shown["freshness"] == 0.85 and shown["evidence"]
            assert (await call("list_pending"))["candidates"][0]["session_count"] == 2
            assert (await call("health"))["entries"] == 35
            for mark in ("", ".", " now"):
                added = await call(
                    "add", text=f"Seed the random generator in tests{mark}", session=mark
                )
            assert added["progress"] == "1 of 3 sessions"
            asked = await call("list_questions", limit=1, budget=20_000)
            answer = {"entry": asked["questions"][0]["entry"], "topics": [["digest"]]}
            taken = await call("answer_questions", answers=[answer, answer | {"code": ["("]}])
            assert (taken["accepted"], len(taken["refused"])) == ([answer["entry"]], 1)
            assert (await call("add", text="Keep money in cents", code=["price"]))["card"]
            missing = await client.call_tool("show", {"id": "no such thing"})
            assert missing.is_error and "No pattern has" in missing.content[0].text

    asyncio.run(work())
    assert repo.run()["patterns_confirmed"] == 0


def test_a_lesson_comes_in_three_ways_and_back_at_session_start(repo, real_models):
    repo.ok("add", "Use pnpm instead of npm to install packages", "--session", "cli")

    async def add():
        async with connected(repo) as client:
            await client.call_tool("add", {"text": "Install packages with pnpm, never with npm"})

    asyncio.run(add())
    with repo.served() as http:
        body = {"text": "Don't run npm install; this repo uses pnpm", "session": "http"}
        http.post("/api/memories", json=body).raise_for_status()
    assert repo.run()["patterns_confirmed"] == 1
    assert "pnpm" in repo.ok("hook", "session-start", "--agent", "claude")


def test_an_agent_is_told_that_a_cited_name_has_gone(repo):
    repo.write("laps.py", "def sum_laps(): ...\n")
    repo.commit(INBOX, entry("Add up lap times with `sum_laps` only", "s1"))
    repo.commit("laps.py", "def total(): ...\n")

    async def work():
        async with connected(repo) as client:
            found = await client.call_tool("search", {"query": "lap times"})
            (hit,) = found.structured_content["results"]
            shown = await client.call_tool("show", {"id": hit["id"]})
            note = "`sum_laps` is no longer in the repository"
            assert hit["outdated"] == shown.structured_content["outdated"] == note

    asyncio.run(work())


def test_recall(repo):
    repo.write(INBOX, "".join(entry(text, "s") for text in [*lessons(5), PIN]))

    async def work():
        async with connected(repo) as client:
            assert "`recall`" in client.instructions
            moments = [{"task": "pin the docker base image digest", "files": ["Dockerfile"]}, {}]
            return [(await client.call_tool("recall", m)).structured_content for m in moments]

    found, nothing = asyncio.run(work())
    assert [lesson["statement"] for lesson in found["lessons"]] == [PIN]
    assert nothing == {"lessons": []}


def test_one_session_counts_once_across_the_command_line_and_restarts(repo, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "3f2a9c1e-7b4d-4e8a-9c55-0d1e2f3a4b5c")
    repo.ok("add", PIN)

    async def add(text):
        async with connected(repo) as client:
            arguments = {"text": text, "commands": ["docker pull"], "correction": True}
            assert not (await client.call_tool("add", arguments)).is_error

    for text in (f"{PIN} too", f"{PIN} now"):
        asyncio.run(add(text))
    assert len({entry["session"] for entry in repo.ask("entries")}) == 1
    assert repo.run()["promoted"] == []
    assert PIN in repo.ok("recall", "--command", "docker pull node")


def test_no_session_is_told_to_recall_where_there_are_no_lessons(repo):
    repo.commit("README.md", "Hello\n")
    repo.ok("recall", "--task", "anything")  # builds the index

    async def work():
        async with connected(repo) as client:
            return client.instructions

    assert not asyncio.run(work())
