// The figures of `curator health`. Most lead to what they count.

import { addressOf } from "../address.js";
import { make } from "../dom.js";
import { counted, number } from "../text.js";

function tile(name, value, below, href) {
  const lines = [make("span", name), make("b", number(value)), make("small", below)];
  return make("li", href ? make("a.panel", { href }, lines) : make("div.panel", lines));
}

export function tiles({ health, pending }) {
  const entries = counted(health.entries, "entry", "entries");
  const rate = `${health.patterns_per_week} new a week`;
  const score = tile("Upkeep", health.score, "of 100");
  score.title = Object.entries(health.score_parts)
    .map(([name, { points, out_of }]) => `${name}: ${points} of ${out_of}`)
    .join("\n");
  return [
    tile("Patterns", health.patterns, `from ${entries}`, "#lessons"),
    tile("In MEMORY.md", health.in_memory, rate, addressOf("lessons", { status: "confirmed" })),
    tile("Candidates", pending, "to review", addressOf("review", { kind: "candidates" })),
    tile("Conflicts", health.conflicts, "to settle", addressOf("review", { kind: "conflicts" })),
    tile("Summary", health.summary_tokens, `of ${number(health.summary_cap)} tokens`, "#recall"),
    tile("Archived", health.entries_archived, "entries", "#archive"),
    tile("Stale", health.stale, "old, unconfirmed entries"),
    score,
  ];
}
