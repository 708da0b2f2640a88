// A lesson in the Lessons view.

import { fill, make } from "../dom.js";
import { badge, counted, dotted, prose, remark, statement } from "../text.js";
import { evidenceIn } from "./evidence.js";
import { lessonRulings } from "./rulings.js";

const TONES = { confirmed: "accent", contested: "warn", flagged: "warn", rejected: "bad" };

export const statusBadge = (status) => badge(status, TONES[status]);

export const lessonCard = {
  key: (hit) => `${hit.workspace} ${hit.pattern}`,
  name: (hit) => hit.statement,
  build(card) {
    const { pattern, elsewhere, scope, workspace } = card.item;
    const summary = make("summary");
    const details = make("details.lesson", summary);
    const evidence = evidenceIn(details, () => ({ id: pattern, ...(elsewhere && { scope }) }));
    const rulings = lessonRulings(card);
    const foreign = `From the ${scope} memory. To rule on it: \`curator -C ${workspace} serve\``;
    const controls = elsewhere ? make("p.quiet", prose(foreign)) : rulings.element;
    details.append(make("div.stack", controls, card.outcomePlace, evidence.element));
    card.body.append(details);
    return (hit) => {
      card.element.dataset.confidence = hit.confidence;
      card.element.classList.toggle("faded", hit.stale);
      fill(summary, statement(hit.statement), remarks(hit), facts(hit));
      rulings.show({ ...hit, id: pattern });
      evidence.reload();
    };
  },
};

function remarks(hit) {
  return [
    remark("Why", hit.why),
    remark("Applies", hit.applies),
    remark("Held", hit.held),
    remark("Outdated", hit.outdated),
    hit.objections.map((text) => remark("Contested", text)),
  ];
}

function facts(hit) {
  const { first_seen, last_seen } = hit;
  const title = `Freshness ${Math.round(100 * hit.freshness)}%`;
  return make(
    "span.facts",
    statusBadge(hit.status),
    hit.in_memory && badge("in MEMORY.md", "good"),
    hit.pinned && badge("pinned", "accent"),
    hit.held && badge("held", "warn"),
    hit.expired && badge(`expired ${hit.expired}`, "warn"),
    hit.stale && badge("faded"),
    hit.scope !== "project" && badge(hit.scope),
    make("meter", { value: hit.freshness, title, ariaLabel: title }),
    dotted(
      counted(hit.session_count, "session"),
      hit.uses && `used ${counted(hit.uses, "time")}`,
      first_seen === last_seen ? first_seen : `${first_seen} to ${last_seen}`,
      hit.confidence,
      hit.tier,
    ),
  );
}
