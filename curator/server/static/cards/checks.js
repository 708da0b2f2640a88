// A lesson's checks: what history says of each, and the control that enforces them.

import { button, fill, make } from "../dom.js";
import { counted, dotted, prose, remark } from "../text.js";

/** `show` takes the lesson's explanation. */
export function lessonChecks(card) {
  let lesson;
  const allEnforced = () => lesson.checks.every(({ enforced }) => enforced);
  const toggle = button("Enforce", () => {
    const body = { checks: lesson.checks.map(({ id }) => id), remove: allEnforced() };
    return card.decide(`memories/${lesson.id}/enforce`, body, lesson.seen);
  });
  toggle.title = "An enforced check refuses an agent's edit, and fails `curator lint`";
  const list = make("div.stack");
  const element = make("div.stack", { hidden: true }, list, make("p.actions", toggle));
  return {
    element,
    show(explanation) {
      lesson = explanation;
      element.hidden = !lesson.checks.length;
      toggle.textContent = allEnforced() ? "Stop enforcing" : "Enforce";
      fill(list, lesson.checks.flatMap(describe));
    },
  };
}

const share = ({ fired, commits }) => `${fired} of ${counted(commits, "commit")}`;

function describe({ enforced, rule, wrong, unless, proof, before, after, mistakes }) {
  const expressions = [...wrong, ...unless.map((each) => `unless ${each}`)];
  return [
    make("h3", enforced ? "Check, enforced" : "Check, which only warns"),
    remark("Rule", rule),
    make("pre", { tabIndex: 0 }, expressions.join("\n")),
    make("p", prose(proof)),
    make("p", `The mistake came in ${share(before)} before the lesson, and ${share(after)} since.`),
    ...mistakes.map(({ commit, path, code }) =>
      make("p.quiet", dotted(commit.slice(0, 7), path, code)),
    ),
  ];
}
