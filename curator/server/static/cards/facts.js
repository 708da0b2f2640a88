// Where a lesson stands and why, from its search hit.

import { make } from "../dom.js";
import { badge, counted, dotted, remark, tierName } from "../text.js";

const TONES = { confirmed: "accent", contested: "warn", flagged: "warn", rejected: "bad" };

export const statusBadge = (status) => badge(status, TONES[status]);

export const remarks = (hit) => [
  remark("Why", hit.why),
  remark("Applies", hit.applies),
  remark("Held", hit.held),
  remark("Outdated", hit.outdated),
  hit.objections.map((text) => remark("Contested", text)),
];

export const marks = (hit) => [
  statusBadge(hit.status),
  hit.in_memory && badge("in MEMORY.md", "good"),
  hit.pinned && badge("pinned", "accent"),
  hit.held && badge("held", "warn"),
  hit.expired && badge(`expired ${hit.expired}`, "warn"),
  hit.faded && badge("faded"),
  hit.scope !== "project" && badge(hit.scope),
];

export const dates = ({ first_seen, last_seen }) =>
  first_seen === last_seen ? first_seen : `${first_seen} to ${last_seen}`;

export function facts(hit) {
  const title = `Freshness ${Math.round(100 * hit.freshness)}%`;
  const tier = tierName(hit.tier);
  const uses = hit.uses && `used ${counted(hit.uses, "time")}`;
  return make(
    "span.facts",
    marks(hit),
    make("meter", { value: hit.freshness, title, ariaLabel: title }),
    dotted(counted(hit.session_count, "session"), uses, dates(hit), hit.confidence, tier),
  );
}
