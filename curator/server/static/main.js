import { byId, notify } from "./common.js";
import { loadLessons, setUpLessons } from "./lessons.js";
import { loadOverview } from "./overview.js";
import { loadReview } from "./review.js";

const VIEWS = { lessons: loadLessons, review: loadReview };
let current = "lessons";

function show(view) {
  current = view;
  for (const name of Object.keys(VIEWS)) {
    byId(name).hidden = name !== view;
    byId(`to-${name}`).ariaPressed = name === view;
  }
  return VIEWS[view]();
}

addEventListener("unhandledrejection", (event) => notify(event.reason.message, true));
addEventListener("ruled", async () => {
  loadOverview();
  await show(current);
  // The pressed button is gone, and the keyboard must not be left nowhere.
  (current === "review" ? byId("review") : byId("filters").query).focus({ preventScroll: true });
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target.tagName !== "INPUT") {
    event.preventDefault();
    if (current !== "lessons") show("lessons");
    byId("filters").query.focus();
  }
});
for (const name of Object.keys(VIEWS)) byId(`to-${name}`).onclick = () => show(name);

setUpLessons();
show(current);
loadOverview();
