// A lesson that recall gives, on a trial or in the replay.

import { addressOf } from "../address.js";
import { fill, make } from "../dom.js";
import { badge, counted, dotted, place, remark, statement } from "../text.js";
import { muting } from "./mute.js";

export const recalledCard = {
  key: (lesson) => dotted(lesson.commit, lesson.scope, lesson.id, lesson.statement),
  name: (lesson) => lesson.statement,
  build(card) {
    const { id, scope } = card.item;
    const text = make("div.text");
    const mute = muting(card, "Not useful here");
    const open = make("a.link", { href: addressOf("lessons", { pattern: id }) }, "Open");
    const actions = make("p.actions", scope === "project" && mute.toggle, open);
    card.body.append(text, actions, mute.element);
    return (lesson) => {
      const facts = dotted(counted(lesson.sessions, "session"), scope, place(lesson));
      fill(
        text,
        lesson.commit && make("h3", dotted(lesson.commit.slice(0, 7), lesson.subject, lesson.file)),
        statement(lesson.statement),
        remark("Why it came", lesson.reason),
        make("span.facts", lesson.violation && badge("its check fired", "warn"), facts),
      );
      mute.show(lesson);
    };
  },
};
