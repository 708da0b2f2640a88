// What an agent would be told, and what agents were told lately.

import { addressOf, bindToAddress } from "../address.js";
import { read, write } from "../api.js";
import { CardList } from "../cards/list.js";
import { recalledCard } from "../cards/recalled.js";
import { readChanges } from "../commands.js";
import { field, fill, make } from "../dom.js";
import { loadHeader } from "../header.js";
import { badge, counted, dotted, localTime, prose, remark, statement } from "../text.js";
import { loadReplay, replay } from "./replay.js";
import { tokenFigures } from "./tokens.js";

const EXAMPLES = {
  task: ["Task", "Add retries to the upload"],
  file: ["File", "src/upload.py"],
  command: ["Command", "npm install"],
  error: ["Error", "database is locked"],
};

const fields = Object.entries(EXAMPLES).map(([name, [label, example]]) => {
  const box = { name, placeholder: `e.g. ${example}`, autocomplete: "off" };
  return field(label, name === "file" ? make("input", box) : make("textarea", { ...box, rows: 1 }));
});
const trial = make("form.sides", fields);
const silence = make("p");
const told = new CardList(recalledCard, 3);
const label = { role: "status", ariaLabel: "What an agent would be told" };
const answer = make("div.answer", label, silence, told.element);
const tokens = make("section.panel.stack", { ariaLabel: "Tokens" });
const lately = make("section.panel.stack", { ariaLabel: "Shown lately" });
let overview; // kept while a person types, since it is the slowest to load

export const element = make(
  "section.stack",
  make("section.panel.stack", make("h2", "What would an agent be told?"), trial, answer),
  replay,
  make("div.columns", lately, tokens),
);
export const restore = bindToAddress(trial, "recall");
export const loadsHeader = true;

export async function load(parameters) {
  const given = Object.keys(EXAMPLES).filter((name) => parameters[name]?.trim());
  const { file, ...texts } = Object.fromEntries(given.map((name) => [name, parameters[name]]));
  const isTyping = overview && trial.contains(document.activeElement);
  const [lessons, log, changes, showReplay] = await Promise.all([
    given.length ? write("recall", { ...texts, files: file ? [file] : [] }) : null,
    read("recall/log"),
    isTyping ? [] : readChanges(),
    isTyping ? null : loadReplay(),
  ]);
  if (!isTyping) overview = await loadHeader();
  return (afresh) => {
    const rows = (lessons ?? []).map((lesson) => ({ ...lesson, file }));
    told.show(rows, { afresh, changes });
    showReplay?.({ afresh, changes });
    silence.hidden = told.size > 0;
    silence.textContent = lessons
      ? "Nothing. No lesson fits this closely enough."
      : "Fill in any of these. Trying it counts as no use.";
    fill(lately, make("h2", "Shown to agents lately"), shownLately(log));
    fill(tokens, make("h2", "Tokens that agents load"), tokenFigures(overview.health, log));
  };
}

function shownLately({ shown }) {
  const none = "No hook has shown a lesson on this machine. `curator install hooks` sets them up.";
  return shown.length ? make("ul.lines", shown.map(showing)) : make("p.quiet", prose(none));
}

function showing(row) {
  const facts = dotted(row.agent, row.moment, localTime(row.time), counted(row.tokens, "token"));
  return make(
    "li.text",
    row.id ? statement(row.statement) : make("span", "The summary, at the start of a session"),
    row.id && remark("Why it came", row.reason),
    make("span.facts", row.denied && badge("command stopped once", "warn"), facts),
    row.id && make("p", make("a.link", { href: addressOf("lessons", { pattern: row.id }) }, "Open")),
  );
}
