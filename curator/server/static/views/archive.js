// The archived entries, which can be restored, and the stale ones, which can be archived.

import { bindToAddress } from "../address.js";
import { read } from "../api.js";
import { CardList } from "../cards/list.js";
import { readChanges } from "../commands.js";
import { button, fill, make } from "../dom.js";
import { counted, dotted, statement } from "../text.js";

const STEP = 30;

const entryCard = (label, ruling) => ({
  settles: true,
  key: ({ id }) => id,
  name: (entry) => entry.statement,
  build(card) {
    const move = () => card.decide("rulings", { ruling, ids: [card.item.id] });
    const text = make("div.text");
    const written = make("pre", { tabIndex: 0 });
    const fold = make("details.fold", make("summary", "As it was written"), written);
    card.body.append(text, make("p.actions", button(label, move)), fold);
    return (entry) => {
      const facts = make("span.facts", dotted(entry.day, entry.session, entry.source));
      fill(text, statement(entry.statement), facts);
      fill(written, entry.text?.trim());
      fold.hidden = !entry.text;
    };
  },
});

const ARCHIVED = {
  path: "archive",
  list: new CardList(entryCard("Restore", "restore"), STEP),
  some: "can be restored.",
  none: "Nothing has been archived.",
};
const STALE = {
  path: "archive/stale",
  list: new CardList(entryCard("Archive", "archive"), STEP),
  some: "grew old unconfirmed, and can be archived.",
  none: "No entry is stale.",
};

const box = { name: "query", type: "search", ariaLabel: "Filter", placeholder: "Words, or an id" };
const kinds = [new Option("In the archive", ""), new Option("Stale", "stale")];
const filters = make(
  "form.filters",
  { role: "search" },
  make("input", box),
  make("select", { name: "kind", ariaLabel: "Which entries" }, kinds),
);
const count = make("p.count.quiet", { role: "status" });

export const element = make("section", filters, count, ARCHIVED.list.element, STALE.list.element);
export const restore = bindToAddress(filters, "archive");

export async function load({ query = "", kind }) {
  const chosen = kind === "stale" ? STALE : ARCHIVED;
  const [entries, changes] = await Promise.all([read(chosen.path), readChanges()]);
  const words = query.toLowerCase().split(/\s+/);
  const found = entries.filter(({ id, pattern, text, statement }) => {
    const all = [id, pattern, text ?? statement].join(" ").toLowerCase();
    return words.every((word) => all.includes(word));
  });
  return (afresh) => {
    for (const each of [ARCHIVED, STALE]) each.list.element.hidden = each !== chosen;
    chosen.list.show(found, { afresh, changes });
    count.textContent = entries.length
      ? `${counted(found.length, "entry", "entries")} ${chosen.some}`
      : chosen.none;
  };
}
