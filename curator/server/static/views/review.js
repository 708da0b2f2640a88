// All that waits for a decision.

import { addressOf } from "../address.js";
import { read } from "../api.js";
import { lessonCard } from "../cards/lesson.js";
import { CardList } from "../cards/list.js";
import { conflictCard, isPattern, matchCard } from "../cards/pairs.js";
import { candidateCard, flaggedCard } from "../cards/waiting.js";
import { readChanges } from "../commands.js";
import { fill, make } from "../dom.js";
import { hitsById } from "../hits.js";
import { counted, number } from "../text.js";

const STEP = 10;

function group(kind, title, hint, card) {
  const list = new CardList(card, STEP);
  const link = make("a.chip", { hidden: true, href: addressOf("review", { kind }) });
  const heading = [make("h2", title), make("p.quiet", hint)];
  const element = make("section.group", { ariaLabel: title, hidden: true }, heading, list.element);
  return { kind, title, list, link, element };
}

// Each `kind` is a key of what `readPending` gives.
const GROUPS = [
  group("conflicts", "Conflicts", "Opposite advice. Keeping a side confirms it.", conflictCard),
  group("candidates", "Candidates", "Confirm one to put it in MEMORY.md now.", candidateCard),
  group(
    "habits",
    "General habits",
    "Nothing can signal these, so recall never gives them. Confirm one to put it in the summary.",
    candidateCard,
  ),
  group(
    "new_cards",
    "New cards",
    "An agent wrote these lately, and recall uses them already. Open one to try or edit it.",
    lessonCard,
  ),
  group("matches", "Possible matches", "Merging adds their sessions together.", matchCard),
  group(
    "flagged",
    "Flagged entries",
    "Graded c by their author, so they never count.",
    flaggedCard,
  ),
];
const all = make("a.chip", { href: "#review" }, "All");
const empty = make("p.empty", { hidden: true }, "Nothing waits for a decision.");
const rest = make("p.more");

export const element = make(
  "section",
  make(
    "nav.chips",
    { ariaLabel: "Kinds" },
    all,
    GROUPS.map(({ link }) => link),
  ),
  GROUPS.map((each) => each.element),
  empty,
  rest,
);

export async function load({ kind }) {
  const [pending, changes] = await Promise.all([readPending(), readChanges()]);
  const chosen = GROUPS.find((each) => each.kind === kind);
  return (afresh) => {
    all.ariaCurrent = chosen ? null : "true";
    for (const each of GROUPS) {
      const items = pending[each.kind];
      const total = each.kind === "new_cards" ? pending.new_count : items.length;
      each.list.show(items, { afresh, changes, total });
      // The overview counts habits among the candidates.
      const isChosen = !chosen || each === chosen || (kind === "candidates" && each.kind === "habits");
      each.element.hidden = !each.list.size || !isChosen;
      each.link.hidden = !each.list.size && each !== chosen;
      each.link.ariaCurrent = each === chosen ? "true" : null;
      fill(each.link, each.title, make("b", number(total)));
    }
    empty.hidden = GROUPS.some((each) => !each.element.hidden);
    const others = pending.single_sightings;
    const href = addressOf("lessons", { status: "candidate" });
    fill(
      rest,
      others > 0 && make("a.link", { href }, `${counted(others, "lesson")} seen only once`),
    );
  };
}

async function readPending() {
  const { candidates, new_cards, ...rest } = await read("pending");
  const pending = {
    ...rest,
    candidates: candidates.filter(({ habit }) => !habit),
    habits: candidates.filter(({ habit }) => habit),
    new_cards,
  };
  await addHits(pending);
  const hits = new_cards.flatMap(({ hit }) => hit ?? []); // only as many as the page needs
  return { ...pending, new_cards: hits, new_count: new_cards.length };
}

/** Gives each lesson on the page its `hit`, which has its status, reason and dates. */
async function addHits(pending) {
  // A step more than is shown, since a decision may reorder those that are left.
  const near = GROUPS.flatMap(({ kind, list }) => pending[kind].slice(0, list.limit + STEP));
  const lessons = near.flatMap((item) => item.sides ?? item).filter(({ id }) => isPattern(id));
  const hits = await hitsById(lessons.map(({ id }) => id));
  for (const lesson of lessons) lesson.hit = hits.get(lesson.id);
}
