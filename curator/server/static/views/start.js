// How to begin, in a repository that has no lesson.

import { command } from "../commands.js";
import { field, form, make } from "../dom.js";
import { prose } from "../text.js";

const lesson = make("input", { required: true, placeholder: "e.g. Use pnpm, not npm" });
const why = make("input", { placeholder: "e.g. The lock file is pnpm's" });
const adding = form("Add the lesson", add, field("What to do", lesson), field("Why", why));

async function add() {
  const body = { text: lesson.value, why: why.value.trim() || null };
  const describe = (added) => `Added “${added.statement}” to ${added.file}.`;
  if (await command("memories", body, describe)) adding.reset();
}

const INTRODUCTION =
  "`curator init` sets this repository up, so that agents write lessons down and are reminded " +
  "of them. You can also write the first one here.";

export const start = make(
  "section.panel.stack",
  make("h2", "Start with one lesson"),
  make("p", prose(INTRODUCTION)),
  adding,
);
