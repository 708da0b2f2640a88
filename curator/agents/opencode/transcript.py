"""OpenCode's sessions, in the shape that `opencode export` prints."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from curator.agents.messages import (
    Position,
    Record,
    Records,
    Transcript,
    record_of,
    records_of,
    text_of,
)
from curator.agents.places import Repository, agent_home
from curator.text.digest import digest

DATABASES = "opencode*.db"
_FEEDBACK = "with the following feedback: "


def find(repository: Repository) -> Iterator[Path]:
    """One database holds every repository's sessions, so they are told apart on reading."""
    return (agent_home("XDG_DATA_HOME", ".local/share") / "opencode").glob(DATABASES)


def is_line(record: Record) -> bool:
    return "directory" in record_of(record.get("info")) and "messages" in record


def read(records: Records, transcript: Transcript) -> object:
    """Add the export's turns, and give the session's id."""
    export = next(record for _, record in records if is_line(record))
    return add_session(export["info"], records_of(export["messages"]), transcript)


def add_session(session: Record, messages: Iterable[Record], transcript: Transcript) -> object:
    transcript.works_in(session.get("directory"))
    for number, message in enumerate(messages, 1):
        info, parts = record_of(message.get("info")), records_of(message.get("parts"))
        created = record_of(info.get("time")).get("created")
        # A fork gives its copies new ids, but keeps their times.
        id = digest(f"{created} {number}") if created else info.get("id")
        transcript.at(Position(transcript.source, message=number), created, id)
        if info.get("role") == "user":
            own = [part for part in parts if not (part.get("synthetic") or part.get("ignored"))]
            if not session.get("parentID"):
                transcript.person(_unquoted(text_of(own)))
            transcript.hook(text_of([part for part in parts if part.get("synthetic")]))
        elif info.get("summary") is True:
            transcript.skip("earlier summary")
        else:
            for part in parts:
                transcript.agent(text_of(part))
                if part.get("type") == "tool":
                    _add_call(part, transcript)
    return session.get("parentID") or session.get("id")


def _add_call(part: Record, transcript: Transcript) -> None:
    tool, state = part.get("tool"), record_of(part.get("state"))
    details, error = record_of(state.get("metadata")), text_of(state.get("error"))
    output = text_of(state.get("output"))
    # A plugin's words are not marked. They follow the tool's own, or are why it did not run.
    own = text_of(details.get("output")) if tool == "bash" else output.partition("\n\n")[0]
    told = error if tool == "bash" else ""
    if tool in ("bash", "edit", "write") and own and output.startswith(own):
        output, told = own, output.removeprefix(own)
    if error.startswith("The user rejected"):
        feedback, error, told = error.partition(_FEEDBACK)[2], "", ""
    else:
        feedback = ""
    ran = state.get("status") == "completed"
    transcript.call("call", tool, state.get("input"))
    transcript.result("call", output or error, failed=bool(details.get("exit")), ran=ran)
    transcript.person(feedback, "refusal")
    transcript.hook(told)


def _unquoted(text: str) -> str:
    """`opencode run` puts its argument in quotation marks."""
    inner = text.strip()[1:-1]
    quoted = text.strip() == f'"{inner}"' and '"' not in inner.replace('\\"', "")
    return inner.replace('\\"', '"') if quoted else text
