// A lesson in the Lessons view.

import { fill, make } from "../dom.js";
import { prose, statement } from "../text.js";
import { lessonChecks } from "./checks.js";
import { lessonCards } from "./editor.js";
import { evidenceIn } from "./evidence.js";
import { facts, remarks } from "./facts.js";
import { muting } from "./mute.js";
import { lessonDecisions } from "./decisions.js";

export const lessonCard = {
  key: (hit) => `${hit.workspace} ${hit.pattern}`,
  name: (hit) => hit.statement,
  build(card) {
    const { pattern, elsewhere, scope, workspace } = card.item;
    const summary = make("summary");
    const details = make("details.lesson", summary);
    const checks = lessonChecks(card);
    const cards = lessonCards(card);
    const mute = muting(card, "Mute…");
    const parts = elsewhere || card.item.by_hand ? [] : [mute, cards, checks];
    const which = () => ({ id: pattern, ...(elsewhere && { scope }) });
    const evidence = evidenceIn(details, which, (lesson) => parts.forEach((p) => p.show(lesson)));
    card.onDecision = evidence.reload; // enforcing changes nothing in the hit itself
    const decisions = lessonDecisions(card);
    decisions.element.querySelector(".actions").append(mute.toggle);
    const foreign = `From the ${scope} memory. To rule on it: \`curator -C ${workspace} serve\``;
    const own = card.item.by_hand ? null : decisions.element; // its evidence says where to edit it
    const controls = elsewhere ? make("p.quiet", prose(foreign)) : own;
    const panels = parts.map(({ element }) => element);
    details.append(make("div.stack", controls, card.outcomePlace, panels, evidence.element));
    card.body.append(details);
    return (hit) => {
      card.element.dataset.confidence = hit.confidence;
      card.element.classList.toggle("faded", hit.faded);
      fill(summary, statement(hit.statement), remarks(hit), facts(hit));
      decisions.show({ ...hit, id: pattern });
      evidence.reload();
    };
  },
};
