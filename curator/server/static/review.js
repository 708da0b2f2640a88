import { action, api, byId, counted, make, prose, ruling } from "./common.js";

const SHOWN = 25;

export async function loadReview() {
  const queue = byId("review");
  if (!queue.children.length) queue.append(make("p", { className: "quiet" }, "Loading…"));
  const { conflicts, matches } = await api("pending");
  const group = (title, items, draw) =>
    items.length
      ? [
          make("h2", {}, `${title} (${items.length.toLocaleString()})`),
          ...items.slice(0, SHOWN).map(draw),
        ]
      : [];
  const parts = [
    ...group(
      "Matches that complete a promotion",
      matches.filter((m) => m.completes),
      match,
    ),
    ...group("Conflicts", conflicts, conflict),
    ...group(
      "Other likely matches",
      matches.filter((m) => !m.completes),
      match,
    ),
  ];
  queue.replaceChildren(
    ...(parts.length ? parts : [make("p", { className: "quiet" }, "Nothing to review.")]),
  );
}

function side({ statement, sessions, source, line }, ...controls) {
  const support = sessions.length ? counted(sessions.length, "session") : "written by hand";
  return make(
    "div",
    {},
    make("p", { className: "statement" }, prose(statement)),
    make("p", { className: "quiet" }, `${support} · ${source}:${line}`),
    ...controls,
  );
}

function pairing(className, sides, ...actions) {
  return make(
    "article",
    { className: `card ${className}` },
    make("div", { className: "sides" }, sides),
    make("p", { className: "actions" }, actions),
  );
}

function match({ sides, likelihood }) {
  const ids = sides.map(({ id }) => id);
  return pairing(
    "match",
    sides.map((each) => side(each)),
    ruling("Same lesson", "merge", ids, "primary"),
    ruling("Different", "split", ids),
    make("span", { className: "quiet" }, `${Math.round(100 * likelihood)}% likely`),
  );
}

function conflict({ id, sides }) {
  const path = `conflicts/${id}/resolve`;
  const isPattern = (each) => each.id.startsWith("p-");
  const contexts = sides.map(
    (each) =>
      isPattern(each) &&
      make("input", { placeholder: "Applies when…", ariaLabel: `Context of: ${each.statement}` }),
  );
  const drawn = sides.map((each, n) => {
    const keep =
      isPattern(sides[1 - n]) && action("Keep only this", path, { deprecate: sides[1 - n].id });
    return side(each, make("p", { className: "actions" }, keep, contexts[n]));
  });
  const both = () => ({
    keep: Object.fromEntries(
      sides.flatMap((s, n) => (contexts[n] ? [[s.id, contexts[n].value]] : [])),
    ),
  });
  return pairing(
    "conflict",
    drawn,
    action("Keep both, with contexts", path, both),
    action("Not a conflict", path, { dismiss: true }),
  );
}
