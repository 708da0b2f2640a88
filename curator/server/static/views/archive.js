// The archived entries, which can be restored.

import { bindToAddress } from "../address.js";
import { read } from "../api.js";
import { CardList } from "../cards/list.js";
import { readChanges } from "../commands.js";
import { button, fill, make } from "../dom.js";
import { counted, dotted, statement } from "../text.js";

const STEP = 30;

const archivedCard = {
  settles: true,
  key: ({ id }) => id,
  name: (entry) => entry.statement,
  build(card) {
    const restoreEntry = () => card.decide("rulings", { ruling: "restore", ids: [card.item.id] });
    const text = make("div.text");
    const written = make("pre", { tabIndex: 0 });
    card.body.append(
      text,
      make("p.actions", button("Restore", restoreEntry)),
      make("details.fold", make("summary", "As it was written"), written),
    );
    return (entry) => {
      const facts = make("span.facts", dotted(entry.day, entry.session, entry.source));
      fill(text, statement(entry.statement), facts);
      fill(written, entry.text.trim());
    };
  },
};

const box = { name: "query", type: "search", ariaLabel: "Filter", placeholder: "Filter by words" };
const filters = make("form.filters", { role: "search" }, make("input", box));
const count = make("p.count.quiet", { role: "status" });
const list = new CardList(archivedCard, STEP);

export const element = make("section", filters, count, list.element);
export const restore = bindToAddress(filters, "archive");

export async function load({ query = "" }) {
  const [archived, changes] = await Promise.all([read("archive"), readChanges()]);
  const words = query.toLowerCase().split(/\s+/);
  const found = archived.filter(({ text }) => words.every((w) => text.toLowerCase().includes(w)));
  return (afresh) => {
    list.show(found, { afresh, changes });
    count.textContent = archived.length
      ? `${counted(found.length, "entry", "entries")} can be restored.`
      : "Nothing has been archived.";
  };
}
