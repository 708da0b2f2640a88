// Two lessons side by side: a conflict, or a likely match.

import { button, field, fill, form, make, opener } from "../dom.js";
import { badge, counted, dotted, place, remark, statement } from "../text.js";
import { foldedEvidence } from "./evidence.js";
import { dates, marks } from "./facts.js";
import { suggest, wordingBox } from "./decisions.js";

// Any other side is a hand-written instruction, which curator may not change.
export const isPattern = (id) => id.startsWith("p-");
const idsOf = ({ sides }) => sides.map(({ id }) => id);
const LETTERS = ["A", "B"];

const pair = {
  settles: true,
  key: (item) => idsOf(item).sort().join(" "),
  name: ({ sides }) => sides.map((side) => `“${side.statement}”`).join(" and "),
};

/** The sides keep their places even if a refresh gives them in the other order. */
function sidesOf(card) {
  const ids = idsOf(card.item);
  const texts = ids.map(() => make("div.text"));
  const evidence = ids.map((id) => isPattern(id) && foldedEvidence(() => ({ id })));
  const boxes = ids.map((_, n) => make("div.side", texts[n], evidence[n].element));
  function show({ sides }) {
    for (const side of sides) {
      const n = ids.indexOf(side.id);
      fill(texts[n], describe(side, LETTERS[n]));
      evidence[n].reload?.();
    }
  }
  return { ids, element: make("div.sides", boxes), show };
}

function describe({ hit, ...side }, letter) {
  const support = isPattern(side.id) ? counted(side.sessions.length, "session") : "Written by hand";
  return [
    make("p", make("b.letter", letter), statement(side.statement)),
    remark("Why", hit?.why),
    remark("Applies", side.note),
    make("span.facts", hit && marks(hit), dotted(support, hit ? dates(hit) : place(side))),
  ];
}

export const matchCard = {
  ...pair,
  build(card) {
    const sides = sidesOf(card);
    const decide = (ruling) => card.decide("rulings", { ruling, ids: sides.ids });
    const odds = make("span.facts");
    const same = button("Same lesson", () => decide("merge"), "primary");
    const different = button("Different", () => decide("split"));
    card.body.append(sides.element, make("p.actions", same, different, odds));
    return (match) => {
      sides.show(match);
      const completes = match.completes && badge("completes a promotion", "good");
      fill(odds, `${Math.round(100 * match.likelihood)}% likely`, completes);
    };
  },
};

export const conflictCard = {
  ...pair,
  build(card) {
    const sides = sidesOf(card);
    const { ids } = sides;
    const resolve = (way) => card.decide(`conflicts/${card.item.id}/resolve`, way);
    const keepOnly = (id, n) =>
      isPattern(ids[1 - n]) &&
      button(`Keep only ${LETTERS[n]}`, () => resolve({ deprecate: ids[1 - n] }));

    const contextBox = () => make("input", { required: true, maxLength: 1000 });
    const contexts = boxPerSide(ids, (letter) => `Where ${letter} applies`, contextBox);
    const both = form("Save both", () => resolve({ keep: contexts.typed() }), contexts.element);

    const wordings = boxPerSide(ids, (letter) => `New wording of ${letter}`, wordingBox);
    const reword = form("Save wording", saveWordings, wordings.element);
    const rewording = opener("Reword", reword);
    function saveWordings() {
      const typed = wordings.typed();
      return Object.keys(typed).length ? resolve({ reword: typed }) : rewording.close();
    }

    const merge = () => card.decide("rulings", { ruling: "merge", ids });
    const actions = make(
      "p.actions",
      ids.map(keepOnly),
      opener("Keep both", both).toggle,
      rewording.toggle,
      ids.every(isPattern) && button("Same lesson", merge),
      button("Not a conflict", () => resolve({ dismiss: true })),
    );
    card.element.classList.add("conflict");
    card.body.append(sides.element, actions, both, reword);
    return (conflict) => {
      sides.show(conflict);
      for (const side of conflict.sides.filter(({ id }) => isPattern(id)))
        suggest(wordings.boxes.get(side.id), side.statement);
    };
  },
};

/** `typed()` gives, by id, the text of the boxes that the person changed. */
function boxPerSide(ids, label, makeBox) {
  const boxes = new Map(ids.filter(isPattern).map((id) => [id, makeBox()]));
  const fields = [...boxes].map(([id, box]) => field(label(LETTERS[ids.indexOf(id)]), box));
  const changed = () => [...boxes].filter(([, box]) => box.value !== box.defaultValue);
  return {
    boxes,
    element: make("div.sides", fields),
    typed: () => Object.fromEntries(changed().map(([id, box]) => [id, box.value])),
  };
}
