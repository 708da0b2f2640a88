// The controls that rule on one lesson.

import { button, field, form, make, opener } from "../dom.js";

export const wordingBox = () => make("textarea", { required: true, maxLength: 1000, rows: 2 });

/** Shows `text` in a box unless the person has typed their own, which a browser keeps. */
export const suggest = (box, text) => (box.defaultValue = text);

/**
 * `show` takes the lesson's `id`, `statement`, `seen`, `status` and `pinned`.
 * A button that does not apply is switched off and stays, so that no other takes its place.
 */
export function lessonDecisions(card) {
  let lesson;
  const decide = (ruling, wording) =>
    card.decide("rulings", { ruling, ids: [lesson.id], wording }, lesson.seen);
  const confirm = button("Confirm", confirmAsTyped, "primary");
  const reject = button("Reject", () => decide("reject"));
  const pin = button("Pin", () => decide(lesson.pinned ? "unpin" : "pin"));
  confirm.title = "Put it in MEMORY.md";
  reject.title = "Keep it out of the memory, however often it recurs";
  pin.title = "A pinned lesson comes first in the summary that every session loads";

  const box = wordingBox();
  const editor = form("Save wording", reword, field("New wording", box));
  const rewording = opener("Reword", editor);
  async function reword() {
    const path = `memories/${lesson.id}/reword`;
    if (await card.decide(path, { statement: box.value }, lesson.seen)) closeEditor();
  }
  async function confirmAsTyped() {
    const wording = !editor.hidden && box.value !== box.defaultValue ? box.value : "";
    if ((await decide("confirm", wording)) && wording) closeEditor();
  }
  function closeEditor() {
    rewording.close();
    editor.reset();
  }

  return {
    element: make("div.stack", make("p.actions", confirm, reject, rewording.toggle, pin), editor),
    show(shown) {
      lesson = shown;
      confirm.classList.toggle("primary", lesson.status !== "confirmed");
      reject.ariaDisabled = lesson.status === "rejected";
      pin.textContent = lesson.pinned ? "Unpin" : "Pin";
      suggest(box, lesson.statement);
    },
  };
}
