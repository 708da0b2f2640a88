// The tokens that the summary, recall and the journals cost an agent.

import { make } from "../dom.js";
import { counted, number, prose } from "../text.js";

const MOST_JOURNALS = 8;

export function tokenFigures(health, log) {
  const { journal_tokens: now, journal_tokens_before, journal_tokens_if_shrunk } = health;
  const sessions = Object.keys(log.tokens_by_session).length;
  const largest = (path) => Math.max(now[path], journal_tokens_before[path] ?? 0);
  const paths = Object.keys(now).sort((a, b) => largest(b) - largest(a));
  const scale = Math.max(health.summary_cap, ...paths.map(largest));

  const bar = (label, value) =>
    value !== undefined &&
    make(
      "p.bar",
      make("span", label),
      make("meter", { max: scale, value, ariaLabel: label }),
      make("b", number(Math.round(value))),
    );
  const journal = (path) =>
    make(
      "li",
      make("h3", path),
      bar("Before shrinking", journal_tokens_before[path]),
      bar("Now", now[path]),
      bar("If shrunk", journal_tokens_if_shrunk[path]),
    );

  const others = paths.slice(MOST_JOURNALS);
  const othersTokens = others.reduce((sum, path) => sum + now[path], 0);
  const canShrink = Object.keys(journal_tokens_if_shrunk).length > 0;
  const total = (sizes) => number(paths.reduce((sum, path) => sum + (sizes[path] ?? now[path]), 0));
  const wasShrunk = Object.keys(journal_tokens_before).length > 0;
  const totals = [
    `The journals hold ${total(now)} tokens.`,
    wasShrunk && ` Before shrinking they held ${total(journal_tokens_before)}.`,
    canShrink && prose(` \`curator shrink\` would leave ${total(journal_tokens_if_shrunk)}.`),
  ];
  return [
    paths.length > 0 && make("p", totals),
    make(
      "ul.lines",
      make(
        "li",
        make("h3", "In each session"),
        bar("Summary", health.summary_tokens),
        sessions > 0 && bar("All hooks, mean", log.tokens / sessions),
      ),
      paths.slice(0, MOST_JOURNALS).map(journal),
      others.length > 0 &&
        make("li", make("h3", counted(others.length, "other file")), bar("Now", othersTokens)),
    ),
  ];
}
