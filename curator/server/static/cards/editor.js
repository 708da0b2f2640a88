// A lesson's cards, each beside the entry that it was made from, and what they would do.

import { write } from "../api.js";
import { button, field, fill, form, make, opener } from "../dom.js";
import { counted, dotted, place, prose, remark } from "../text.js";

const TYPING_PAUSE_MS = 500;

/** `show` takes the lesson's explanation. */
export function lessonCards(card) {
  const list = make("div.stack");
  const effect = make("div.stack", { role: "status", ariaLabel: "Preview" });
  const element = make("div.stack", list, effect);
  const editors = new Map(); // by file, so that typed text outlasts a refresh
  let lesson, previewed, timer;
  let asked = 0;

  /** Of a `draft`, or without one of the cards as they are saved. */
  function preview(draft) {
    const mine = ++asked;
    clearTimeout(timer);
    effect.ariaBusy = true;
    const ask = async () => {
      const shown = await write(`memories/${lesson.id}/card/preview`, draft).then(
        (found) => describe(found, draft),
        (error) => make("p.refusal", prose(error.message)),
      );
      if (mine !== asked) return;
      fill(effect, shown);
      effect.ariaBusy = false;
    };
    timer = setTimeout(ask, draft ? TYPING_PAUSE_MS : 0);
  }

  const save = (draft) => card.decide(`memories/${lesson.id}/card`, draft, lesson.seen);

  function show(explanation) {
    lesson = explanation;
    const cards = lesson.cards.length ? lesson.cards : [blank(lesson)];
    for (const [path, each] of editors)
      if (!cards.some((shown) => shown.path === path) && !each.isEdited()) {
        each.element.remove();
        editors.delete(path);
      }
    for (const each of cards) {
      if (!editors.has(each.path)) {
        editors.set(each.path, editor(preview, save));
        list.append(editors.get(each.path).element);
      }
      const source = lesson.sightings.find(({ entry }) => entry.id === each.entry);
      editors.get(each.path).show(each, source?.entry);
    }
    const state = JSON.stringify([lesson.cards, lesson.muted, lesson.seen]);
    if (state !== previewed) preview([...editors.values()].find((e) => e.isEdited())?.draft());
    previewed = state;
  }

  return { element, show };
}

function blank({ pattern }) {
  const entry = pattern.entries[0];
  const keys = ["files", "code", "topics", "wrong"].map((key) => `${key}: []\n`).join("");
  return { id: "", path: "", entry, text: `---\nentry: ${entry}\n${keys}---\n` };
}

function editor(preview, save) {
  let saved, editedFrom;
  const source = make("div.text");
  const current = make("div.text");
  const box = make("textarea.source", { spellcheck: false, dir: "ltr", rows: 8 });
  const isEdited = () => box.value !== box.defaultValue;
  const draft = () => ({ card: editedFrom, text: box.value });
  const panel = form("Save card", send, field("The card: its keys, then its rule", box));
  const editing = opener("Edit card", panel);
  box.oninput = () => preview(draft());
  panel.lastChild.append(button("Discard", finish));

  async function send() {
    if (await save(draft())) finish();
  }

  function finish() {
    editing.close();
    panel.reset();
    editedFrom = saved.id;
    preview();
  }

  function show(shown, entry) {
    saved = shown;
    if (!isEdited()) {
      panel.reset();
      editedFrom = saved.id;
    }
    box.defaultValue = saved.text;
    editing.toggle.textContent = saved.id ? "Edit card" : "Write a card";
    fill(source, entry && quotation(`Source, ${place(entry)}`, entry.text));
    const none = "It has no card, so recall guesses when it applies. `curator refine` writes one.";
    const title = `Card, by ${saved.by_person ? "a person" : "an agent"}`;
    fill(current, saved.id ? quotation(title, saved.text) : [make("h3", "Card"), quiet(none)]);
  }

  const own = make("div.stack.own-card", current, panel, make("p.actions", editing.toggle));
  return { element: make("div.sides", source, own), show, isEdited, draft };
}

const quiet = (text) => make("p.quiet", prose(text));

const quotation = (title, text) => [make("h3", title), make("pre", { tabIndex: 0 }, text.trim())];

function describe({ told, commits, fired, findings, total_findings }, draft) {
  const more = total_findings - findings.length;
  const lately = fired.map(({ commit, subject, lessons: [{ file, reason }] }) =>
    make("li", make("h3", dotted(commit.slice(0, 7), subject)), quiet(dotted(file, reason))),
  );
  const inTree = findings.map(({ path, line }) => make("li.quiet", `${path}:${line}`));
  return [
    draft && make("h3", "Preview of your edit, which is not saved yet"),
    told.length ? told.map((text) => remark("Agents are told", text)) : quiet("No agent is told it."),
    make(
      "div.sides",
      make(
        "div.text",
        make("h3", `Would have come on ${fired.length} of ${counted(commits, "recent commit")}`),
        make("ul.text", lately),
      ),
      make(
        "div.text",
        make("h3", `${counted(total_findings, "finding")} in the tree`),
        make("ul.text", inTree),
        more > 0 && quiet(`And ${more} more, which \`curator lint\` lists.`),
      ),
    ),
  ];
}
