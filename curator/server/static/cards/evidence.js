// A lesson's evidence, which is fetched when it is first opened.

import { read } from "../api.js";
import { button, fill, make } from "../dom.js";
import { holdStill } from "../loading.js";
import { capital, counted, dotted, place, prose, remark } from "../text.js";

/**
 * `lesson()` gives its `id`, and a `scope` if it is not the project's.
 * `onLoad` is given the explanation.
 */
export function evidenceIn(details, lesson, onLoad = () => {}) {
  const element = make("div.evidence.stack", make("p.quiet", "Loading…"));
  let asked = 0;

  async function reload() {
    if (!details.open) return;
    const { id, ...where } = lesson();
    const mine = ++asked;
    try {
      const explanation = await read(`memories/${id}`, where);
      if (mine !== asked) return;
      holdStill(() => {
        fill(element, explain(explanation));
        onLoad(explanation);
      });
    } catch (error) {
      const message = error.status === 404 ? "This lesson is no longer there." : error.message;
      fill(element, make("p", prose(message)), make("p.actions", button("Retry", reload)));
    }
  }

  details.addEventListener("toggle", reload);
  return { element, reload };
}

/** The same, folded under a line of its own. */
export function foldedEvidence(lesson, onLoad, label = "Evidence") {
  const details = make("details.fold", make("summary", label));
  const { element, reload } = evidenceIn(details, lesson, onLoad);
  details.append(element);
  return { element: details, reload };
}

function explain({ memory_reason, summary_reason, caveats, similar, rulings, sightings }) {
  return [
    make("p", prose(`${memory_reason} ${summary_reason}`)),
    caveats.map((text) => remark("Caveat", text)),
    similar.slice(0, 3).map(({ statement }) => remark("Resembles", statement)),
    rulings.map((text) => remark("Decision", text)),
    make("h3", counted(sightings.length, "occurrence")),
    make("ul.stack", sightings.map(occurrence)),
  ];
}

function occurrence({ entry, commit, grouped }) {
  const archived = entry.archived && "archived";
  return make(
    "li",
    make("pre", { tabIndex: 0 }, entry.text.trim()),
    make("p.quiet", dotted(entry.day, entry.session, place(entry), commit?.slice(0, 7), archived)),
    make("p.quiet", prose(`${capital(grouped)}.`)),
  );
}
