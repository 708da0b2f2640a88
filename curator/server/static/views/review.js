// All that waits for a decision.

import { addressOf } from "../address.js";
import { read } from "../api.js";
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

// Each `kind` is a key of what `pending` gives.
const GROUPS = [
  group("conflicts", "Conflicts", "Opposite advice. Keeping a side confirms it.", conflictCard),
  group("candidates", "Candidates", "Confirm one to put it in MEMORY.md now.", candidateCard),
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
  const [pending, changes] = await Promise.all([read("pending"), readChanges()]);
  await addHits(pending);
  const chosen = GROUPS.find((each) => each.kind === kind);
  return (afresh) => {
    all.ariaCurrent = chosen ? null : "true";
    for (const each of GROUPS) {
      const items = pending[each.kind];
      each.list.show(items, { afresh, changes });
      each.element.hidden = !each.list.size || (chosen ?? each) !== each;
      each.link.hidden = !each.list.size && each !== chosen;
      each.link.ariaCurrent = each === chosen ? "true" : null;
      fill(each.link, each.title, make("b", number(items.length)));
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

/** Gives each lesson on the page its `hit`, which has its status, reason and dates. */
async function addHits(pending) {
  // A step more than is shown, since a decision may reorder those that are left.
  const near = GROUPS.flatMap(({ kind, list }) => pending[kind].slice(0, list.limit + STEP));
  const lessons = near.flatMap((item) => item.sides ?? item).filter(({ id }) => isPattern(id));
  const hits = await hitsById(lessons.map(({ id }) => id));
  for (const lesson of lessons) lesson.hit = hits.get(lesson.id);
}
