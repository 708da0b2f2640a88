// Sends decisions in the order in which they were made. A person may decide faster than the page
// is drawn again, and what their own earlier decisions changed must not make the next one stale.

import { write } from "../api.js";

let last = Promise.resolve();
let underWay = 0;
let renewals = []; // the `seen_now` of each decision that the page may not show yet

/** `work` decides, and ends once the page shows the outcome. */
export async function whileDeciding(work) {
  underWay += 1;
  try {
    return await work();
  } finally {
    underWay -= 1;
    if (!underWay) renewals = [];
  }
}

export function sendDecision(path, body, seen) {
  const renewed = (state) => renewals.reduce((old, renewal) => renewal[old] ?? old, state);
  const sent = last.then(async () => {
    const report = await write(path, { ...body, seen: seen?.split(" ").map(renewed).join(" ") });
    renewals.push(report.seen_now ?? {});
    return report;
  });
  last = sent.catch(() => {});
  return sent;
}
