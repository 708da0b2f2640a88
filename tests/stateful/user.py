"""What a person does to a repository between curator's commands.

Each move returns a few words on what it did. Git may refuse a move, as it would a person's.
"""

import random
import re
import shutil
import string
from dataclasses import dataclass, field

from support import INBOX, MEMORY, SUMMARY, Repo, entry, later, lessons

AGENTS = "AGENTS.md"
CODE = "src/app.txt"
STAMP = "stamp.txt"  # staged by a commit hook
LESSONS = lessons(5)
JOURNAL = "learnings.md"
IN_JOURNAL = lessons(3, seed=1)  # the lessons that the user may take back
IGNORED, UNTRACKED = "docs/learnings.md", "tasks/lessons.md"  # journals that stay out of git
SETTINGS = "curator.toml"
IN_REGION = "a region"  # in place of a path: curator may move such text to MEMORY.md
INBOXES = (INBOX, "context/learnings/ann.md")
EDITED = (INBOX, MEMORY, AGENTS, CODE)
FOREIGN = (
    "memory/notes.md",
    "memory/curator/.env",
    "memory/curator/logs/mine.txt",
    "archive/2019-report.md",
    "archive/daily/2024/03/01.md",
    "archive/learnings/2024/plans.md",
    "archive/assets/2024/accounts.md",
    "context/diagram.txt",
    "context/learnings/draft.txt",
)
CASE_CLASHES = ("memory/memory.md", "memory/memory_summary.md", "agents.md", "Archive/old.md")
CONFLICT_MARKER = re.compile(rb"^(<{7} .*|={7}|>{7} .*)\r?\n", re.MULTILINE)


@dataclass
class User:
    repo: Repo
    chance: random.Random
    texts: dict = field(default_factory=dict)  # a text that is like no other: the path it went to
    deleted: set = field(default_factory=set)  # texts that the user took out again
    secrets: list = field(default_factory=list)
    private: list = field(default_factory=list)  # words that only files outside git have
    rejected: dict = field(default_factory=dict)  # a lesson: the ledger pages that reject it
    count: int = 0

    def git(self, *arguments):
        return self.repo.git(*arguments, check=False)

    def pick(self, *choices):
        return self.chance.choice(choices)

    def marker(self):
        self.count += 1
        return f"mark{self.count}z"

    def exists(self, path):
        return (self.repo.root / path).is_file()

    def write(self, path, lesson=None, age=None):
        """Add a new text to the end of a file, with the file's line ends."""
        marker = self.marker()
        if path in INBOXES or path.startswith("context/daily/"):
            day = later(-(self.pick(0, 0, 45, 200) if age is None else age), self.repo.today)
            text = entry(lesson or self.pick(*LESSONS), f"s{self.count}", day, f"Seen in {marker}.")
        else:
            text = f"A note on {marker}.\n"
        self.texts[text.strip()] = path
        self.append(path, f"\n{text}")

    def append(self, path, text):
        is_crlf = self.exists(path) and "\r\n" in self.repo.read(path)
        self.repo.append(text.replace("\n", "\r\n") if is_crlf else text, path)

    def keep(self, path):
        """Leave a changed file as it is, or stage it, or commit it."""
        how = self.pick("unstaged", "unstaged", "staged", "committed")
        if how != "unstaged":
            self.git("add", "--", path)
        if how == "committed":
            self.git("commit", "-qnm", "Work", "--", path)
        return f"{path}, {how}"

    def commit(self):
        for path in self.git("diff", "--name-only", "--diff-filter=U").splitlines():
            if self.exists(path):  # keep both sides
                content = (self.repo.root / path).read_bytes()
                self.repo.write(path, CONFLICT_MARKER.sub(b"", content))
        self.git("add", "-A", "--", ".", f":!{UNTRACKED}")
        self.git("commit", "-qnm", "Work")


def write_lessons(user):
    path = user.pick(*INBOXES, INBOX, f"context/daily/{user.repo.today}.md")
    lesson = user.pick(*LESSONS)
    for _ in range(user.pick(1, 3)):
        user.write(path, lesson)
    return user.keep(path)


def write_note(user):
    path = user.pick(MEMORY, MEMORY, AGENTS, AGENTS, SUMMARY, CODE)
    user.write(path)
    return user.keep(path)


def write_foreign_file(user):
    path = user.pick(*FOREIGN)
    user.write(path)
    if user.pick(True, False):
        return user.keep(path)
    user.repo.append(f"/{path}\n", ".git/info/exclude")
    return f"{path}, ignored"


def write_private_lesson(user):
    path, marker = user.pick(IGNORED, UNTRACKED), user.marker()
    user.repo.append(f"/{IGNORED}\n", ".git/info/exclude")
    user.private.append(marker)
    lesson = user.pick(f"Never page {marker} before noon", user.pick(*LESSONS))
    for number in range(3):
        user.append(path, entry(lesson, f"{marker}-{number}", user.repo.today, correction="true"))
    return path


def delete_lesson(user):
    lesson = user.pick(*IN_JOURNAL)
    if not user.exists(JOURNAL):
        return "nothing"
    entries = re.split(r"(?m)^(?=### )", user.repo.read(JOURNAL))
    user.repo.write(JOURNAL, "".join(each for each in entries if lesson not in each))
    return user.keep(JOURNAL)


def exclude_journal(user):
    user.repo.write(SETTINGS, f'exclude = ["{JOURNAL}"]\n')
    return user.keep(SETTINGS)


def edit_region(user):
    """Add a rule among curator's lines, or delete one of those."""
    path = user.pick(AGENTS, AGENTS, SUMMARY)
    text = user.repo.read(path) if user.exists(path) else ""
    lines = re.findall(r"(?m)^- Check the .*\n", text)
    if not lines:
        return "nothing"
    line, rule = user.pick(*lines), f"Tell {user.marker()} about each release"
    if user.pick(True, False):
        user.repo.replace(path, line, "")
        return f"deleted in {user.keep(path)}"
    user.texts[rule] = IN_REGION
    user.repo.replace(path, line, f"{line}- {rule}\n")
    return f"added in {user.keep(path)}"


def write_case_clash(user):
    path = user.pick(*CASE_CLASHES)
    user.write(path)
    return user.keep(path)


def write_secret(user):
    path = user.pick(INBOX, INBOX, MEMORY, AGENTS, "memory/curator/.env")
    secret = "ghp_" + "".join(user.chance.choices(string.ascii_letters + string.digits, k=36))
    user.secrets.append(secret)
    line = f"Deploy with the token {secret}"
    user.append(path, "\n" + (entry(line, "leak") if path == INBOX else f"{line}\n"))
    return user.keep(path)


def delete_text(user):
    text, path = user.pick(*user.texts.items())
    if not user.exists(path) or text not in user.repo.read(path):
        return "nothing"
    user.repo.replace(path, text, "")
    user.deleted.add(text)
    return user.keep(path)


def ignore_folder(user):
    pattern = user.pick("archive/", "context/", "*.log", "logs/", "*.gz", AGENTS)
    user.repo.append(f"{pattern}\n", ".git/info/exclude")
    return pattern


def stage_only(user):
    path = user.pick(*EDITED)
    if not user.exists(path):
        return "nothing"
    before = user.repo.read(path)
    user.write(path)
    user.git("add", "--", path)
    user.repo.write(path, before)
    return path


def intend_to_add(user):
    path = user.pick(INBOXES[1], "src/new.txt", *FOREIGN[:4])
    user.write(path)
    user.git("add", "--intent-to-add", "--", path)
    return path


def hide_changes(user):
    path, flag = user.pick(*EDITED, SUMMARY), user.pick("--skip-worktree", "--assume-unchanged")
    user.git("update-index", flag, "--", path)
    if user.pick(True, False):
        return f"{path} {flag}"
    user.write(path)
    return f"{path} {flag}, edited"


def check_out_sparsely(user):
    folders = user.chance.sample(["memory", "context", "archive"], user.pick(0, 2, 2, 3))
    user.git("sparse-checkout", "set", "src", *folders)
    return " ".join(["src", *folders])


def pop_conflicting_stash(user):
    path = user.pick(*EDITED)
    user.commit()
    user.write(path)
    user.git("stash", "-q")
    user.write(path)
    user.commit()
    user.git("stash", "pop")
    return path


def start_conflicting_operation(user):
    path, operation = user.pick(*EDITED), user.pick("merge", "rebase", "cherry-pick")
    user.commit()
    user.git("checkout", "-qB", "theirs")
    user.write(path)
    user.commit()
    user.git("checkout", "-q", "-")
    user.write(path)
    user.commit()
    user.git(operation, "theirs")
    return f"{operation} in {path}"


def _other_branch(user):
    return "main" if user.git("branch", "--show-current").strip() == "side" else "side"


def switch_branch(user):
    user.commit()
    branch = _other_branch(user)
    user.git("checkout", "-q", branch)
    return branch


def merge_branch(user):
    user.commit()
    branch = _other_branch(user)
    user.git("merge", "--no-edit", "--no-verify", branch)
    user.commit()
    return branch


def start_joining_branches(user):
    """Whatever git stops on is there for the next command to meet."""
    user.commit()
    operation = user.pick(["merge", "--no-edit"], ["merge", "--squash"], ["rebase"])
    user.git(*operation, _other_branch(user))
    return " ".join(operation)


def revert_commit(user):
    user.commit()
    added = user.git("log", "--format=%h", "--no-merges", "--", JOURNAL).split()
    commit = user.pick("HEAD", "HEAD^", *added[:2])
    user.git("revert", "--no-edit", commit)
    return commit


def squash_commits(user):
    user.commit()
    user.git("reset", "-q", "--soft", f"HEAD~{user.pick(2, 3)}")
    user.commit()


def detach_head(user):
    user.git("checkout", "-q", "--detach")


def commit_everything(user):
    user.commit()


def hold_index_lock(user):
    user.repo.write(".git/index.lock", "")


def add_commit_hook(user):
    name, script = user.pick(
        ("pre-commit", "exit 1"),
        ("commit-msg", "exit 1"),
        ("pre-commit", f"echo {user.marker()} > {STAMP}; git add {STAMP}"),
    )
    user.repo.hook(name, script)
    return f"{name}: {script}"


def make_submodule(user):
    folder = user.pick("context", "archive", "memory", "vendor")
    user.commit()
    user.repo.write(f"{folder}/README.txt", "A repository of its own.\n")
    inner = Repo(user.repo.root / folder, user.repo.today)
    inner.git("init", "-q")
    inner.commit()
    user.git("rm", "-rq", "--cached", folder)
    user.commit()
    return folder


def link_claude_file(user):
    if not (user.repo.root / "CLAUDE.md").is_symlink() and not user.exists("CLAUDE.md"):
        (user.repo.root / "CLAUDE.md").symlink_to(AGENTS)
        user.commit()


def work_in_clone(user):
    option = user.pick(
        "--depth=1", "--filter=blob:none", "-ccore.symlinks=false", "-ccore.autocrlf=true"
    )
    # Never clone a clone: for a partial clone of a shallow one, git starts fetches without end.
    if user.git("remote"):
        return "nothing"
    if "symlinks" in option:
        link_claude_file(user)
    user.commit()
    user.git("config", "uploadpack.allowFilter", "true")
    origin, user.repo = user.repo, user.repo.clone(user.marker(), option)
    user.git("branch", "side")
    shutil.rmtree(origin.root)  # so a partial clone cannot fetch what it lacks
    return option


def save_with_crlf(user):
    path = user.pick(*EDITED, SUMMARY)
    if not user.exists(path):
        return "nothing"
    user.repo.write(path, user.repo.read(path).replace("\r\n", "\n").replace("\n", "\r\n"))
    return user.keep(path)


def move_clock(user):
    user.repo.today = later(user.pick(1, 35, 100, 400, -2), user.repo.today)
    return user.repo.today


def clear_obstacles(user):
    """What a person does after a refusal, so that an episode does not stay stuck."""
    for name in ("index.lock", "hooks/pre-commit", "hooks/commit-msg"):
        (user.repo.root / ".git" / name).unlink(missing_ok=True)
    if (user.repo.root / ".git/rebase-merge").exists():
        user.commit()
        user.git("-c", "core.editor=true", "rebase", "--continue")
        user.git("rebase", "--abort")  # if it has stopped again
    if user.exists(".git/info/sparse-checkout"):
        user.git("sparse-checkout", "disable")
    for row in user.git("ls-files", "-v").splitlines():
        if row[0] in "Ssh":
            user.git("update-index", "--no-skip-worktree", "--", row[2:])
            user.git("update-index", "--no-assume-unchanged", "--", row[2:])
    user.commit()


# Each move, with how often it is chosen.
MOVES = {
    write_lessons: 10,
    write_note: 6,
    write_foreign_file: 6,
    write_private_lesson: 5,
    delete_lesson: 4,
    exclude_journal: 1,
    edit_region: 5,
    write_case_clash: 1,
    write_secret: 2,
    delete_text: 2,
    ignore_folder: 2,
    stage_only: 3,
    intend_to_add: 2,
    hide_changes: 3,
    check_out_sparsely: 2,
    pop_conflicting_stash: 1,
    start_conflicting_operation: 1,
    switch_branch: 4,
    merge_branch: 4,
    start_joining_branches: 5,
    revert_commit: 3,
    squash_commits: 2,
    detach_head: 1,
    commit_everything: 2,
    hold_index_lock: 1,
    add_commit_hook: 2,
    make_submodule: 1,
    link_claude_file: 1,
    work_in_clone: 3,
    save_with_crlf: 2,
    move_clock: 6,
}
