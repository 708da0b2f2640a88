"""What a session set out to do, which files it changed, and where the work stands at its end."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from curator.agents.conversation import Turn
from curator.compress import cues
from curator.compress.model import PATH, Sentence
from curator.shell.commands import Command, parse
from curator.shell.files import touched
from curator.text.phrases import shorten, word_set

_FIRST_PROMPTS = 8
_ENOUGH_WORDS = 4
_MOST_WORDS = 14
_SHORTEST_PLAN = 8  # sentences
_RETYPED = 0.6  # of the words
_CLOSING_SENTENCES = 3
_STALE = 4  # exchanges; the agent's "next steps" are soon overtaken, a person's are not
_TEST_RUNNERS = ("pytest", "jest", "vitest", "rspec", "tox")
_TASK_RUNNERS = word_set("go cargo npm pnpm yarn bun make mise mvn dotnet deno gradle gradlew")
_LONGEST_COMMAND = 100
_FAILED = re.compile(r"(?m)^(?:--- )?FAIL|\b[1-9]\d* (?:failed|fail|failing)\b")
_PULL_REQUEST = re.compile(r"https://\S{1,200}/(?:pull|merge_requests)/\d+")
_COMMIT = re.compile(r"(?m)^\[([^\s\]]{1,100}) ([0-9a-f]{7,12})\] (.{1,120})$")
_DELETED = re.compile(r"(?i)\b(?:deleted|removed) (?:the )?`?$")


def mark_goal(turns: list[list[Sentence]]) -> None:
    prompts = [[s for s in said if not s.pasted] for said in turns if said[0].by_user]
    goal = _approved_plan(turns) or _first_wishes(prompts, turns)
    for sentence in goal or [s for said in prompts for s in said if len(s.words) > 1][:1]:
        sentence.section, sentence.weight = "goal", 3.0


def _first_wishes(prompts: list[list[Sentence]], turns: list[list[Sentence]]) -> list[Sentence]:
    """The first prompts that say what is wanted. An opening question is often only a way in."""
    goal: list[Sentence] = []
    for said in prompts[:_FIRST_PROMPTS]:
        for sentence in said[:4]:
            if _states_a_wish(sentence, opening=said is prompts[0]) and _size(goal) < _MOST_WORDS:
                for old in [old for old in goal if _is_retyped(old, sentence)]:
                    goal.remove(old)
                    old.section = None
                goal.append(sentence)
        ticket = _ticket_as_read_out(goal, turns)
        if ticket or (_size(goal) >= _ENOUGH_WORDS and not _tickets(goal)):
            goal += ticket
            break
        if _size(goal) >= _MOST_WORDS:
            break
    return goal


def _approved_plan(turns: list[list[Sentence]]) -> list[Sentence]:
    """A session may open with a plan that the agent wrote earlier. Its steps are decided."""
    if not turns or turns[0][0].by_user or len(turns[0]) < _SHORTEST_PLAN:
        return []
    for sentence in turns[0]:
        if sentence.section:
            sentence.section, sentence.weight = "decision", min(sentence.weight, 0.8)
    return [sentence for sentence in turns[0] if len(sentence.words) > 2 and not sentence.listed][
        :3
    ]


def _states_a_wish(sentence: Sentence, opening: bool) -> bool:
    if not sentence.words or (sentence.text.endswith(":") and len(sentence.words) < 3):
        return False
    if opening and sentence.section == "constraint":  # "We need to support SSO"
        return sentence.place == 0 and not cues.FORBIDS.search(sentence.text)
    wished = sentence.section in ("decision", "problem") and not cues.FOR_NOW.search(sentence.text)
    return wished and (sentence.weight > 1 or opening or bool(_tickets([sentence])))


def _is_retyped(old: Sentence, new: Sentence) -> bool:
    return old.turn is not new.turn and len(old.words & new.words) >= _RETYPED * len(old.words)


def _tickets(goal: list[Sentence]) -> set[str]:
    return {name for sentence in goal for name in sentence.names if re.search(r"[#-]\d+$", name)}


def _ticket_as_read_out(goal: list[Sentence], turns: list[list[Sentence]]) -> list[Sentence]:
    """A ticket's number says little until the agent has read the ticket."""
    replies = (sentence for said in turns[:12] for sentence in said if not sentence.by_user)
    return [
        sentence
        for sentence in replies
        if sentence.names & _tickets(goal) and len(sentence.words) > 4
    ][:1]


def _size(sentences: list[Sentence]) -> int:
    return sum(len(sentence.words) for sentence in sentences)


def mark_state(sentences: Sequence[Sentence]) -> None:
    """The last word on the checks, on each way of shipping, and the agent's last report."""
    if not sentences:
        return
    _drop_old_tasks(sentences)
    replies = [s for s in sentences if not (s.by_user or s.retired or s.section in (None, "goal"))]
    reports = [s for s in replies if not (cues.NARRATION.match(s.text) or s.text.endswith(":"))]
    for sentence in [*_last_words(reports), *_last_report(reports)]:
        sentence.section, sentence.weight = "state", 2.0
    # However the work has drifted from its goal, this is what it was last about.
    for sentence in [s for s in sentences if s.by_user and _is_request(s)][-1:]:
        sentence.essential = True
    _mark_unanswered(sentences)


def _drop_old_tasks(sentences: Sequence[Sentence]) -> None:
    for task in sentences:
        is_old = task.section == "task" and sentences[-1].exchange - task.exchange > _STALE
        if is_old and (not task.by_user or re.search(r"(?i)\bnext\b", task.text)):
            task.section = None


def _last_words(reports: list[Sentence]) -> Iterator[Sentence]:
    facts = [sentence for sentence in reports if not cues.UNREAL.search(sentence.text)]
    for cue in (cues.CHECKS, *cues.SHIPPED.values()):
        found = [sentence for sentence in facts if cue.search(sentence.text)]
        yield from found[-1:]
        for old in found[:-1]:
            if cue is cues.CHECKS and old.section != "problem" and not old.names:
                old.section = None  # "all tests pass" held only then


def _last_report(reports: list[Sentence]) -> list[Sentence]:
    last = [sentence for sentence in reports if sentence.turn is reports[-1].turn]
    for task in [s for s in last if s.section == "task"][:_CLOSING_SENTENCES]:
        task.weight = 2.0
    weighty = [s for s in last if s.weight >= 1 or (s is last[0] and not s.listed)] or last
    return [s for s in weighty if s.section != "task"][:_CLOSING_SENTENCES]


def _is_request(sentence: Sentence) -> bool:
    return sentence.section == "decision" and sentence.weight > 1


def _mark_unanswered(sentences: Sequence[Sentence]) -> None:
    """A session that stops in mid-work leaves its last request, or the agent's question, open."""
    end = sentences[-1]
    asked = [s for s in sentences if s.by_user and s.exchange == end.exchange]
    if end.by_user or (cues.NARRATION.match(end.text) and len(end.turn.text) < 300):
        for sentence in (*asked[:3], end):
            asks = sentence.text.endswith("?") and len(sentence.words) > 1
            if _is_request(sentence) or asks or not sentence.by_user:
                sentence.section, sentence.weight = "task", 2.0
                sentence.lead = "(the session ends here)" if sentence is end else sentence.lead
    elif end.text.endswith("?") and len(end.words) > 2:
        end.section, end.weight = "task", 2.0


def command_sentences(turns: Sequence[Turn], after: Sequence[Sentence]) -> Iterator[Sentence]:
    """The last test run, commit and new pull request. These few sentences are curator's own."""
    last: dict[str, tuple[Turn, str]] = {}
    edited = max((turn.index for turn in turns if turn.files), default=-1)
    for turn in turns:
        if not turn.command:
            continue
        commands = parse(turn.command.line)
        commit = _COMMIT.search(turn.text) if "commit" in turn.command.line else None
        tests = next(filter(None, map(_test_run, commands)), "")
        if tests:
            failed = _FAILED.search(turn.text) or (turn.command.failed and not commit)
            outcome = "failed" if failed else "showed no failure"
            since = "; files were edited after it" if edited > turn.index else ""
            last["tests"] = turn, f"The last test run, `{tests}`, {outcome}{since}."
        if commit:
            last["commit"] = turn, f"Last commit seen: {commit[2]} on {commit[1]}, “{commit[3]}”."
        if any(each.words[:2] in (["pr", "create"], ["mr", "create"]) for each in commands):
            link = _PULL_REQUEST.search(turn.text)
            if link and not any(link[0] in n.text for n in after if n.section == "state"):
                last["pull request"] = turn, f"Pull request opened: {link[0]}"
    exchange = after[-1].exchange if after else 0
    for place, (turn, text) in enumerate(last.values(), len(after)):
        yield Sentence(turn, text, exchange, place, section="state", weight=2.0)


def _test_run(command: Command) -> str:
    """The command without its wrappers, if it runs tests."""
    tasks = [word.partition(":")[0] for word in command.words if word != "run"]
    is_task = command.program in _TASK_RUNNERS and "test" in tasks[: command.subcommand_within]
    if not is_task and command.program not in _TEST_RUNNERS:
        return ""
    return shorten(" ".join([command.spelling, *command.arguments]), _LONGEST_COMMAND)


def changed_files(turns: Sequence[Turn], sentences: Sequence[Sentence]) -> list[str]:
    """The project's own first, and of those the most edited."""
    edits: Counter[str] = Counter()
    for turn in turns:
        edits.update(turn.files)
        if turn.command and not turn.command.failed:
            for each in touched(parse(turn.command.line)):
                path, old = (_joined(each.folder, name) for name in (each.path, each.moved_from))
                if each.moved_from and old in edits:
                    edits[path] += edits.pop(old)
                elif each.is_written and not each.moved_from and _is_plain_file(each.path):
                    edits[path] += 1
    if not any(turn.files for turn in turns):
        edits += _reported(sentences)
    return sorted(edits, key=lambda file: (file.startswith(("/", "~")), -edits[file]))


def _joined(folder: str, path: str) -> str:
    """An agent's `cd` to a whole path is, as a rule, to the project."""
    return posixpath.normpath(posixpath.join("" if folder.startswith("/") else folder, path))


def _is_plain_file(path: str) -> bool:
    """As against scratch files elsewhere, folders and globs."""
    return bool(re.fullmatch(r"[\w.][\w./-]*\.\w+", path))


def _reported(sentences: Sequence[Sentence]) -> Counter[str]:
    """A log without tool calls has only the agent's word for it."""
    edits: Counter[str] = Counter()
    for sentence in sentences:
        if sentence.by_user or not cues.DONE.search(sentence.text):
            continue
        for match in PATH.finditer(sentence.text):
            path = next((p for p in edits if p.endswith(f"/{match[0]}")), match[0])
            if _DELETED.search(sentence.text[: match.start()]):
                edits.pop(path, None)
            elif "/" in path or not sentence.retired:
                edits[path] += 1
    return edits
