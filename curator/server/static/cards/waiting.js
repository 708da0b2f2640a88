// Single things that wait for a person: candidates and flagged entries.

import { addressOf } from "../address.js";
import { fill, make } from "../dom.js";
import { badge, counted, dotted, place, remark, statement } from "../text.js";
import { foldedEvidence } from "./evidence.js";
import { dates, marks, statusBadge } from "./facts.js";
import { lessonDecisions } from "./decisions.js";

const single = { key: ({ id }) => id, name: (item) => item.statement };

export const candidateCard = {
  ...single,
  build(card) {
    const text = make("div.text");
    const decisions = lessonDecisions(card);
    const evidence = foldedEvidence(() => ({ id: card.item.id }));
    const href = addressOf("lessons", { pattern: card.item.id });
    decisions.element.querySelector(".actions").append(make("a.link", { href }, "Open"));
    card.body.append(text, decisions.element, card.outcomePlace, evidence.element);
    return ({ hit, ...candidate }) => {
      const { sessions, needed } = candidate;
      const count = sessions.length;
      const support = count < needed ? `${count} of ${needed} sessions` : counted(count, "session");
      const facts = make(
        "span.facts",
        hit ? marks(hit) : statusBadge(candidate.status),
        candidate.ready && badge("the next run promotes it", "good"),
        candidate.reported && badge("reported by an agent", "warn"),
        dotted(support, hit && dates(hit)),
      );
      const opposed = candidate.conflicts.map((other) => remark("Opposes", other.statement));
      const remarks = [remark("Why", candidate.why), remark("Held", candidate.held), opposed];
      fill(text, statement(candidate.statement), remarks, facts);
      decisions.show({ ...candidate, pinned: hit?.pinned });
      evidence.reload();
    };
  },
};

export const flaggedCard = {
  ...single,
  build(card) {
    const text = make("div.text");
    // The entry may be one of many in a confirmed lesson, so that is shown before any decision.
    const lesson = make("div.text");
    const decisions = lessonDecisions(card);
    const whole = make("div.stack", { hidden: true }, lesson, decisions.element);
    const evidence = foldedEvidence(() => ({ id: card.item.id }), showLesson, "Its lesson");
    function showLesson({ pattern, seen }) {
      const support = counted(pattern.sessions.length, "session");
      const facts = make("span.facts", statusBadge(pattern.status), support);
      fill(lesson, statement(pattern.statement), facts);
      decisions.show({ ...pattern, seen });
      whole.hidden = false;
    }
    whole.append(card.outcomePlace);
    card.onDecision = evidence.reload;
    evidence.element.firstChild.after(whole);
    card.body.append(text, evidence.element);
    return (entry) => {
      const facts = make("span.facts", dotted(entry.sessions[0], place(entry)));
      fill(text, statement(entry.statement), remark("Note", entry.note), facts);
    };
  },
};
