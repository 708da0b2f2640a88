import { api, byId, counted, make, prose, ruling } from "./common.js";

const PAGE = 30;
const FILTERS = {
  status: ["confirmed", "candidate", "contested", "flagged", "rejected", "superseded"],
  confidence: ["validated", "speculative", "auto"],
  scope: ["project", "team", "global"],
  tier: ["recent", "active", "archived", "cold"],
};
let latest = 0;

export function setUpLessons() {
  const form = byId("filters");
  for (const [name, values] of Object.entries(FILTERS)) {
    const options = [new Option(`Any ${name}`, ""), ...values.map((value) => new Option(value))];
    form.append(make("select", { name, ariaLabel: name }, options));
  }
  let timer;
  form.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => loadLessons(), 150);
  };
  form.onsubmit = (event) => event.preventDefault();
  byId("more").onclick = () => loadLessons(byId("cards").children.length);
}

export async function loadLessons(offset = 0) {
  const asked = ++latest;
  const given = [...new FormData(byId("filters"))].filter(([, value]) => value);
  const query = new URLSearchParams([
    ...given,
    ["offset", offset],
    ["limit", PAGE],
    ["read", false],
  ]);
  const page = await api(`memories?${query}`);
  if (asked !== latest) return;
  const cards = page.items.map(card);
  offset ? byId("cards").append(...cards) : byId("cards").replaceChildren(...cards);
  if (offset) cards[0]?.querySelector("summary").focus();
  byId("count").textContent = page.total ? counted(page.total, "lesson") : "No lessons found.";
  byId("more").hidden = offset + PAGE >= page.total;
}

function card(hit) {
  const badge = (text) => make("span", { className: `badge ${text}` }, text);
  const facts = make(
    "span",
    { className: "facts" },
    make("meter", {
      value: hit.freshness,
      ariaLabel: "Freshness",
      title: `Freshness ${hit.freshness}`,
    }),
    badge(hit.status),
    badge(hit.confidence),
    [counted(hit.session_count, "session"), hit.scope, hit.tier, hit.stale && "stale"]
      .filter(Boolean)
      .join(" · "),
  );
  const body = make("div", { className: "evidence" }, "Loading…");
  const head = make(
    "summary",
    {},
    make("span", { className: "statement" }, prose(hit.statement)),
    facts,
  );
  const details = make("details", {}, head, body);
  details.addEventListener("toggle", () => explain(hit, body), { once: true });
  return make("li", { className: `card ${hit.confidence} ${hit.stale ? "stale" : ""}` }, details);
}

async function explain(hit, body) {
  if (hit.elsewhere)
    return body.replaceChildren(make("pre", {}, hit.text), `From the ${hit.scope} memory.`);
  const found = await api(`memories/${hit.pattern}`);
  const sightings = found.sightings.map(({ entry, commit, grouped, tier }) => {
    const facts = [
      entry.day,
      entry.session,
      `${entry.source}:${entry.line}`,
      commit?.slice(0, 7),
      tier,
      grouped,
    ];
    return make(
      "li",
      {},
      make("pre", { tabIndex: 0 }, entry.text.trim()),
      make("p", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
      entry.archived && ruling("Restore", "restore", [entry.id]),
    );
  });
  body.replaceChildren(
    ...hit.objections.map((text) =>
      make("p", { className: "objection" }, prose(`Contested: ${text}`)),
    ),
    make("p", {}, prose(`${found.memory_reason} ${found.summary_reason}`)),
    make(
      "p",
      { className: "actions" },
      ruling("Confirm", "confirm", [hit.pattern], "primary"),
      ruling("Reject", "reject", [hit.pattern]),
      make("code", {}, hit.pattern),
    ),
    make("ul", {}, sightings),
  );
}
