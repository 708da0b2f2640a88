// Single things that wait for a person: candidates, rules from past sessions, flagged entries.

import { write } from "../api.js";
import { readChanges } from "../commands.js";
import { button, field, fill, form, make, opener } from "../dom.js";
import { badge, counted, dotted, place, prose, remark, statement } from "../text.js";
import { foldedEvidence } from "./evidence.js";
import { dates, marks, statusBadge } from "./facts.js";
import { lessonDecisions, suggest, wordingBox } from "./decisions.js";

const single = { key: ({ id }) => id, name: (item) => item.statement };

export const candidateCard = {
  ...single,
  build(card) {
    const text = make("div.text");
    const decisions = lessonDecisions(card);
    const evidence = foldedEvidence(() => ({ id: card.item.id }));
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

export const saidRuleCard = {
  ...single,
  settles: true,
  build(card) {
    const path = `rules/${card.item.id}`;
    const text = make("div.text");
    const box = wordingBox();

    async function word() {
      const settled = await write(`${path}/word`, { statement: box.value });
      // The answer names no run. Wording a rule ends by confirming it, which is the last change.
      const [last] = await readChanges();
      if (last?.job === "confirm") return { lines: last.outcome, run: last.run };
      return { lines: [`Confirmed “${settled.statement}”.`] };
    }
    async function drop() {
      const settled = await write(`${path}/drop`);
      return { lines: [`Dropped “${settled.statement}”.`, "MEMORY.md is unchanged."] };
    }

    const label = "The rule, in words that stand alone";
    const wording = form("Make it a lesson", () => card.act(word), field(label, box));
    const dropNow = button("Drop for good", () => card.act(drop));
    const dropping = make("p.actions", dropNow, make("span.quiet", "This cannot be undone."));
    wording.querySelector(".actions").append(opener("Drop", dropping).toggle);
    card.body.append(text, wording, dropping);
    return (rule) => {
      fill(
        text,
        rule.quotes.map((quote) => make("blockquote", prose(quote))),
        remark("Already in", rule.already_in),
        remark("Held", rule.held),
        make(
          "span.facts",
          dotted(`Said in ${counted(rule.session_count, "session")}`, rule.last_said),
        ),
      );
      suggest(box, rule.statement);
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
