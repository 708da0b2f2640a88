// Recent decisions and runs, with Undo.

import { read } from "../api.js";
import { CardList } from "../cards/list.js";
import { undo } from "../commands.js";
import { button, fill, make } from "../dom.js";
import { badge, capital, localTime, prose } from "../text.js";

const MOST = 50;

const changeCard = {
  key: ({ run }) => run,
  name: ({ job }) => job,
  build(card) {
    const text = make("div.text");
    const takeBack = button("Undo", async () => {
      takeBack.ariaDisabled = true;
      card.element.focus({ preventScroll: true });
      await undo(card.item.run);
      takeBack.ariaDisabled = false;
    });
    card.body.append(make("div.row", text, takeBack));
    return ({ job, timestamp, outcome, undone, next_to_undo }) => {
      const marks = [badge(capital(job), "accent"), undone && badge("undone", "warn")];
      const lines = outcome.map((line) => make("p", prose(capital(line))));
      fill(text, make("span.facts", marks, localTime(timestamp)), lines);
      card.element.classList.toggle("faded", undone);
      takeBack.classList.toggle("unseen", !next_to_undo);
    };
  },
};

const list = new CardList(changeCard, MOST);
const empty = make("p.empty", { hidden: true }, "No decision or run has changed the memory yet.");

export const element = make(
  "section.group",
  make("h2", "Recent decisions and runs"),
  make("p.quiet", "Each is a commit. Undo takes them back one at a time, newest first."),
  list.element,
  empty,
);

export async function load() {
  const changes = await read("changes", { limit: MOST });
  return () => {
    list.show(changes, { afresh: true });
    empty.hidden = changes.length > 0;
  };
}
