// Messages at the foot of the window. They float, so that they move nothing on the page.

import { button, byId, fill, make } from "./dom.js";
import { number, prose } from "./text.js";

const SHOWN_MS = 10_000;
let timer;

/** A bad one stays until it is closed. */
export function notify(message, { bad = false } = {}) {
  const notice = byId("notice");
  notice.classList.toggle("bad", bad);
  fill(notice, make("p", prose(message)), button("Close", clearNotice));
  clearTimeout(timer);
  if (!bad) timer = setTimeout(clearNotice, SHOWN_MS);
}

export const clearNotice = () => fill(byId("notice"));

export const showFailure = (message, retry) =>
  fill(byId("failure"), make("p", prose(message)), button("Retry", retry));

export function showProgress({ name, done, total } = { name: "Reading the lessons" }) {
  const count = total ? `: ${number(done)} of ${number(total)}` : "…";
  const bar = make("progress", { ariaLabel: name, ...(total && { max: total, value: done }) });
  fill(byId("progress"), make("p", name, count), bar);
}

export const clearProgress = () => fill(byId("progress"));

export const clearFailure = () => fill(byId("failure"));
