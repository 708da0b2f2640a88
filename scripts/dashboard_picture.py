"""Draw docs/dashboard.png and docs/review.png, from model-written lessons and code.

It needs the `test` extra, and Chromium or Chrome.
"""

import datetime as dt
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from curator import Curator

DOCS = Path(__file__).parents[1] / "docs"
START = dt.date(2026, 3, 2)
# A lesson, its reason, and the weeks in which a session wrote it down.
LESSONS = [
    ("Use `pnpm`, not `npm`", "npm writes a second lock file", [0, 1, 2]),
    ("Never edit a migration that has shipped", "Production has already run it", [0, 3, 4]),
    ("Store prices as whole cents", "Floats lost a cent in the basket total", [1, 4, 11]),
    ("Give every charge an idempotency key", "A retry billed one order twice", [2, 6, 8]),
    ("Freeze the clock in tests of discounts", "They failed around midnight", [5, 7, 10]),
    ("Retry a failed webhook 3 times", "The provider gives up after a minute", [3, 5, 9]),
    ("Retry a failed webhook 5 times", "Three were too few during a deploy", [11]),
    ("Stop the dev server before `pnpm seed`", "It holds a lock on the database", [7, 11]),
    ("Resize product photos on upload", "Originals made the catalogue slow", [8, 10]),
    ("Keep card numbers out of the logs", "Logs go to an outside service", [9]),
    ("Sort search results by relevance, then id", "Ties made pages overlap", [10]),
    ("Send receipts from the job queue", "A slow mail server blocked checkout", [11]),
]
CARDS = {
    "Store prices as whole cents": {
        "rule": "Store prices as whole cents, never as a float.",
        "files": ["shop/**/*.py"],
        "topics": [["price", "round"]],
        "wrong": [r"float\(\w*price"],
    },
    "Resize product photos on upload": {"topics": [["photo", "upload"]]},
    "Send receipts from the job queue": {"code": [r"send_receipt\("]},
    "Keep card numbers out of the logs": {"always": True},
}
COMMITS = [
    ("Add up the basket", "shop/basket.py", "total = sum(float(price) for price in prices)"),
    ("List the catalogue", "shop/catalogue.py", "products = Product.objects.all()"),
    ("Refund one item", "shop/refunds.py", "amount = float(unit_price) * count"),
]


def build(root: Path) -> dt.date:
    """Replay the weeks, with a run after each. Gives the last day."""
    subprocess.run(["git", "init", "-q", str(root)], check=True)
    for week in sorted({week for *_, weeks in LESSONS for week in weeks}):
        today = START + dt.timedelta(weeks=week)
        curator = Curator(root, today=today)
        for text, why, weeks in LESSONS:
            if week in weeks:
                curator.add(text, why=why, session=f"week-{week}")
        curator.run()
    curator.install_hooks("claude")
    for session in ("checkout", "search"):
        curator.used(LESSONS[0][0], session=session)
    (root / "shop").mkdir()
    for subject, path, code in COMMITS:
        (root / path).write_text(f"{code}\n")
        for arguments in (["add", path], ["commit", "-qm", subject, path]):
            subprocess.run(["git", "-C", str(root), *arguments], check=True)
    ids = {entry.statement: entry.id for entry in curator.entries()}
    curator.answer([{"entry": ids[text], **card} for text, card in CARDS.items()])
    return today


def photograph(link: str) -> None:
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(viewport={"width": 1100, "height": 730})
        expect.set_options(timeout=60_000)
        busy = page.locator("[aria-busy=true]")
        page.goto(link)
        expect(busy).to_have_count(0)
        page.screenshot(path=DOCS / "dashboard.png")
        page.get_by_role("link", name="Open Review").click()
        page.get_by_role("button", name="Confirm").first.click()
        expect(busy).to_have_count(0)
        page.set_viewport_size({"width": 1100, "height": 900})
        page.evaluate("scrollTo(0, 0)")
        page.screenshot(path=DOCS / "review.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CURATOR_HOME"] = f"{folder}/home"  # so that no lesson of yours is shown
        for role in ("AUTHOR", "COMMITTER"):
            os.environ[f"GIT_{role}_NAME"] = "Sample"
            os.environ[f"GIT_{role}_EMAIL"] = "sample@example.com"
        root = Path(folder, "sample-shop")
        os.environ["CURATOR_TODAY"] = str(build(root))
        command = [sys.executable, "-m", "curator", "-C", str(root), "serve", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            try:
                photograph(server.stdout.readline().split()[1])
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
