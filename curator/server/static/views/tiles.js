// The figures of `curator health`. Each leads to what they count.

import { addressOf } from "../address.js";
import { make } from "../dom.js";
import { capital, counted, number } from "../text.js";

const STALE = addressOf("archive", { kind: "stale" });
const PARTS = {
  reach: ["Some lesson gets to an agent.", "#recall"],
  freshness: ["Lessons in MEMORY.md were seen or used lately.", "#lessons?status=confirmed"],
  quality: ["Entries say what to do, and why.", "#lessons"],
  agreement: ["No lessons contradict each other.", "#review?kind=conflicts"],
  distinctness: ["No lesson stands twice.", "#review?kind=matches"],
  tidiness: ["No old, unconfirmed entries are left in the inbox.", STALE],
};

function tile(name, value, below, href) {
  const lines = [make("span", name), make("b", number(value)), make("small", below)];
  return make("li", make("a.panel", { href }, lines));
}

export function tiles({ health, pending }) {
  const entries = counted(health.entries, "entry", "entries");
  const rate = `${health.patterns_per_week} new a week`;
  return [
    tile("Patterns", health.patterns, `from ${entries}`, "#lessons"),
    tile("In MEMORY.md", health.in_memory, rate, addressOf("lessons", { status: "confirmed" })),
    tile("Candidates", pending, "to review", addressOf("review", { kind: "candidates" })),
    tile("Conflicts", health.conflicts, "to settle", addressOf("review", { kind: "conflicts" })),
    tile("Summary", health.summary_tokens, `of ${number(health.summary_cap)} tokens`, "#recall"),
    tile("Archived", health.entries_archived, "entries", "#archive"),
    tile("Stale", health.stale, "old, unconfirmed entries", STALE),
    tile("Upkeep", health.score, "of 100", addressOf("overview", { show: "upkeep" })),
  ];
}

export function scoreParts({ score_parts }) {
  const rows = Object.entries(score_parts).map(([name, { points, out_of }]) => {
    const [meaning, href] = PARTS[name];
    const text = make("div.text", make("b", `${capital(name)}: ${points} of ${out_of}`), meaning);
    return make("li.row", text, make("a.link", { href }, "Open"));
  });
  return [make("h2", "What the upkeep score is made of"), make("ul.lines", rows)];
}
