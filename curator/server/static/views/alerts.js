// The alerts of `curator health`. Where the dashboard has the remedy, an alert links to it.

import { addressOf } from "../address.js";
import { fill, make } from "../dom.js";
import { counted, prose } from "../text.js";

const SHOWN = 3;
// These name a lesson by its id, so they are drawn from `citations` instead.
const CITATION_CODES = ["missing-file", "missing-identifier", "missing-more"];

const first = make("ul.lines");
const others = make("ul.lines");
const more = make("details.fold", make("summary"), others);

export const alerts = make("section.panel.stack", make("h2", "Alerts"), first, more);

export function showAlerts(health) {
  const plain = health.alerts.filter(({ code }) => !CITATION_CODES.includes(code));
  const rows = [...plain.map(alertRow), ...health.citations.map(citationRow)];
  fill(first, rows.length ? rows.slice(0, SHOWN) : make("li.quiet", "None."));
  fill(others, rows.slice(SHOWN));
  fill(more.firstChild, counted(others.children.length, "more alert"));
  more.hidden = rows.length <= SHOWN;
}

function row(severity, message, detail, href) {
  const text = make(
    "div.text",
    make("p", prose(message)),
    detail && make("p.quiet", prose(detail)),
  );
  return make(`li.row.alert.${severity}`, text, href && make("a.link", { href }, "Open"));
}

function alertRow({ code, severity, message, remedy }) {
  if (code !== "open-conflicts") return row(severity, message, remedy);
  return row(severity, message, null, addressOf("review", { kind: "conflicts" }));
}

function citationRow({ pattern, statement, path, moved_to }) {
  const fate = moved_to ? `has moved to \`${moved_to}\`` : "is no longer in the repository";
  const message = `A lesson cites \`${path}\`, which ${fate}.`;
  return row("warning", message, statement, addressOf("lessons", { pattern }));
}
