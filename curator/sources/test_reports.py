"""The failures in a test report: JUnit XML or pytest's output."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from curator.errors import RefusedError

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_SUMMARY = re.compile(r"^(?:\S+Z )?(?:FAILED|ERROR) (\S+?)(?:\[.*?\])?(?: - (.*))?$", re.MULTILINE)
_PYTEST = re.compile(r"\b\d+ (?:passed|failed|errors?|skipped)\b|no tests ran")
_VARYING = re.compile(r"0x[0-9a-f]+|/tmp/\S+|\d+(?:\.\d+)?")
_LONGEST = 160


class Failure(NamedTuple):
    test: str
    message: str

    @property
    def identity(self) -> str:
        """The same for one fault in different runs."""
        return f"{self.test} {_VARYING.sub('#', self.message)[:60]}"


def failures_in(report: str) -> list[Failure]:
    report = report.lstrip("\ufeff \r\n")
    found = _junit(report) if report.startswith("<") else _pytest(report)
    brief = (
        Failure(test, " ".join(message.partition("\n")[0].split())[:_LONGEST])
        for test, message in found
    )
    return list({failure.identity: failure for failure in brief}.values())


def _junit(report: str) -> Iterator[Failure]:
    # Entities are how a small XML file expands without limit, or reads another file.
    if "<!ENTITY" in report:
        raise RefusedError("A test report needs no XML entities, and this one defines some.")
    try:
        root = ElementTree.fromstring(report)
    except ElementTree.ParseError as error:
        raise RefusedError(
            f"The report is not valid XML ({error}). Give the whole file."
        ) from error
    for case in root.iter("testcase"):
        name = ".".join(filter(None, (case.get("classname"), case.get("name")))).partition("[")[0]
        for fault in (child for child in case if child.tag in ("failure", "error", "flakyFailure")):
            yield Failure(name, (fault.get("message") or fault.text or "").strip())


def _pytest(report: str) -> Iterator[Failure]:
    text = _COLOUR.sub("", report).replace("\r\n", "\n")
    rows = _SUMMARY.findall(text)
    if not rows and not _PYTEST.search(text):
        raise RefusedError("That is neither JUnit XML nor pytest's output. Give one of those.")
    for test, message in rows:
        # As JUnit XML names it, so that both kinds of report agree.
        yield Failure(
            re.sub(r"\.py(?=::|$)", "", test).replace("::", ".").replace("/", "."), message
        )
