// Loads the view that is showing. Only the newest load is drawn, and a failed one can be retried.

import { read } from "./api.js";
import { clearFailure, clearProgress, showFailure, showProgress } from "./notices.js";

const RETRY_MS = 5_000;
const PROGRESS_MS = 700;
let load, latest, retryTimer, progressTimer;
let arrived = false; // the next drawing is the first for this address

/**
 * `loader` fetches what a view needs, and gives a function that draws it. That function is told
 * whether it may start afresh; otherwise it must leave every card where it is.
 */
export function open(loader) {
  load = loader;
  arrived = true;
  document.body.classList.add("arriving");
  return refresh();
}

/** Resolves once the page shows the present state, or says why it cannot. */
export function refresh() {
  clearTimeout(retryTimer);
  document.body.ariaBusy = true;
  if (arrived) progressTimer ??= setInterval(tellOfProgress, PROGRESS_MS);
  const attempt = load().then(
    (draw) => (attempt === latest ? succeed(draw) : latest),
    (error) => (attempt === latest ? fail(error) : latest),
  );
  return (latest = attempt);
}

/** Matching new lessons can take minutes, and until then a view has nothing to show. */
async function tellOfProgress() {
  const [step] = await read("progress").catch(() => []);
  if (progressTimer) showProgress(step);
}

function succeed(draw) {
  finish();
  clearFailure();
  if (arrived) draw(true);
  else holdStill(() => draw(false));
  arrived = false;
}

function fail(error) {
  finish();
  showFailure(`This view could not be loaded. ${error.message}`, refresh);
  if (error.status === 0) retryTimer = setTimeout(refresh, RETRY_MS);
}

function finish() {
  clearInterval(progressTimer);
  progressTimer = null;
  clearProgress();
  document.body.ariaBusy = false;
  document.body.classList.remove("arriving");
}

/** Makes a change, and scrolls so that what is under the pointer, or has the focus, stays put. */
export function holdStill(change) {
  const anchor =
    document.querySelector(".card button:hover") ??
    document.querySelector(".card:hover") ??
    document.activeElement.closest(".card");
  const before = anchor?.getBoundingClientRect().top;
  change();
  if (anchor?.checkVisibility()) scrollBy(0, anchor.getBoundingClientRect().top - before);
}
