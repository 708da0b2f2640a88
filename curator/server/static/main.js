// Shows the view that the address names.

import { readAddress, takeToken } from "./address.js";
import { byId, make } from "./dom.js";
import { loadHeader } from "./header.js";
import { open, refresh } from "./loading.js";
import { clearNotice } from "./notices.js";
import { capital } from "./text.js";
import * as archive from "./views/archive.js";
import * as history from "./views/history.js";
import * as lessons from "./views/lessons.js";
import * as overview from "./views/overview.js";
import * as recall from "./views/recall.js";
import * as review from "./views/review.js";

// Each has an `element`, and a `load` as loading.js describes. `restore` fills in its form.
const VIEWS = { overview, review, lessons, recall, history, archive };
const links = {};
let shown = { name: "", hash: "" };

function navigate() {
  const { view, parameters } = readAddress();
  const name = Object.hasOwn(VIEWS, view) ? view : "overview";
  const entering = name !== shown.name;
  shown = { name, hash: location.hash };
  for (const [each, { element }] of Object.entries(VIEWS)) {
    element.hidden = each !== name;
    links[each].ariaCurrent = each === name ? "page" : null;
  }
  if (name === view) links[name].hash = location.hash; // a view keeps its filters
  VIEWS[name].restore?.(parameters);
  const loaded = open(() => VIEWS[name].load(parameters));
  // If this fails, so has the view, which says why.
  if (entering && !VIEWS[name].loadsHeader) loaded.then(loadHeader).catch(() => {});
}

for (const [name, { element }] of Object.entries(VIEWS)) {
  links[name] = make("a", { href: `#${name}` }, capital(name));
  byId("views").append(links[name]);
  byId("main").append(Object.assign(element, { ariaLabel: capital(name) }));
}

addEventListener("hashchange", () => {
  if (!takeToken(shown.hash)) return navigate();
  clearNotice();
  refresh().then(loadHeader).catch(() => {}); // without the token, neither could be loaded
});
addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  if (shown.name !== "lessons") {
    window.history.pushState(null, "", links.lessons.hash);
    navigate();
  }
  lessons.searchBox.focus();
});

takeToken("");
navigate();
