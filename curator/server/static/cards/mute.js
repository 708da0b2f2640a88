// Keeps a lesson out of recall, in some files or everywhere.

import { button, field, fill, form, make, opener } from "../dom.js";

/** `show` takes the lesson's `id`, with any of `seen`, `muted` and a `file` to suggest. */
export function muting(card, label) {
  let lesson;
  const decide = (glob, remove) => {
    const body = { files: glob ? [glob] : [], remove };
    return card.decide(`memories/${lesson.id}/mute`, body, lesson.seen);
  };
  const box = make("input", { placeholder: "e.g. tests/**", autocomplete: "off", dir: "ltr" });
  const panel = form("Mute", send, field("In these files, or if empty everywhere", box));
  const { toggle, close } = opener(label, panel);
  const muted = make("ul.text");

  async function send() {
    if (!(await decide(box.value.trim(), false))) return;
    close();
    panel.reset();
  }

  const row = (glob) =>
    make(
      "li.row",
      make("span", glob ? ["Muted in ", make("code", glob)] : "Muted everywhere"),
      button("Unmute", () => decide(glob, true)),
    );

  return {
    toggle,
    element: make("div.stack.muting", panel, muted),
    show(shown) {
      lesson = shown;
      box.defaultValue = (lesson.file ?? "").replaceAll("[", "[[]"); // as in app/[id]/page.tsx
      fill(muted, lesson.muted?.map(row));
    },
  };
}
