// What agents would have been told on the last commits, once a person asks.

import { read } from "../api.js";
import { CardList } from "../cards/list.js";
import { recalledCard } from "../cards/recalled.js";
import { button, fill, make } from "../dom.js";
import { refresh } from "../loading.js";
import { counted, prose } from "../text.js";

const COMMITS = 30;
const total = make("div.text", { role: "status" });
const list = new CardList(recalledCard, 10);
let isAsked = false;

const start = button(`Replay the last ${COMMITS} commits`, () => {
  isAsked = true;
  fill(total, make("p.quiet", "Replaying…"));
  refresh();
});
list.show([], {});

export const replay = make(
  "section.panel.stack",
  { ariaLabel: "Replay" },
  make("div.row", make("h2", "Replay"), start),
  total,
  list.element,
);

/** Gives a function that draws it. */
export async function loadReplay() {
  if (!isAsked) return () => {};
  let found;
  try {
    found = await read("recall/replay", { count: COMMITS });
  } catch (error) {
    return () => fill(total, make("p", prose(error.message)));
  }
  const { commits, unanswered } = found;
  const notes = commits.flatMap(({ lessons, ...commit }) =>
    lessons.map((lesson) => ({ ...lesson, ...commit })),
  );
  const told = commits.filter(({ lessons }) => lessons.length).length;
  const share = `${counted(notes.length, "note")} on ${told} of ${counted(commits.length, "commit")}.`;
  const hint = `Waiting for a card: ${counted(unanswered, "lesson")}. \`curator refine\` makes their recall precise.`;
  return (how) => {
    fill(total, make("p", share), unanswered > 0 && make("p.quiet", prose(hint)));
    list.show(notes, how);
  };
}
