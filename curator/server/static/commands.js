// Changes that belong to no card. Each says in a notice what it did.

import { read, write } from "./api.js";
import { button } from "./dom.js";
import { refresh } from "./loading.js";
import { notify } from "./notices.js";
import { counted } from "./text.js";

/** Gives whether it worked. `describe` turns the answer into words. */
export async function command(path, body, describe) {
  try {
    notify(describe(await write(path, body)));
    return true;
  } catch (error) {
    notify(error.message, { bad: true });
    return false;
  } finally {
    await refresh();
  }
}

/** What can be undone. A view is of use without it, and History says why it cannot be read. */
export const readChanges = () => read("changes").catch(() => []);

export const undo = (run) =>
  command("undo", { run }, (report) => ["Undone.", ...report.outcome].join(" "));

function describeRun({ entries, new_entries, unjudged, outcome }) {
  const read = `Read ${counted(entries, "entry", "entries")}, ${new_entries} of them new.`;
  const left = unjudged ? [`Time ran out: run again for the other ${unjudged}.`] : [];
  return [read, ...outcome, ...left].join(" ");
}

export function runButton() {
  const element = button("Run now", async () => {
    Object.assign(element, { ariaDisabled: true, textContent: "Running…" });
    await command("run", {}, describeRun);
    Object.assign(element, { ariaDisabled: false, textContent: "Run now" });
  });
  element.title = "Group new entries, promote, write the summary and commit";
  return element;
}
