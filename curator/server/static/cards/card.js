// One card, and what becomes of it when a person decides on it.

import { undo } from "../commands.js";
import { button, fill, make } from "../dom.js";
import { holdStill, refresh } from "../loading.js";
import { prose } from "../text.js";
import { sendDecision, whileDeciding } from "./queue.js";

const CHANGED_ELSEWHERE = "This was settled elsewhere since you saw it. Nothing was changed.";
const NOT_LISTED = "Another change has taken this off the list.";

/**
 * A kind of card has `key(item)`, `name(item)` and `build(card)`. `build` adds the controls to
 * `card.body` once, and gives a function that shows an item in them. As the controls are never
 * made again, typed text and the focus outlast a refresh. With `settles`, one decision ends it.
 */
export class Card {
  #kind;
  #show;
  #busy = false;
  #listed = true;
  #result = null; // of the last decision here: its `lines`, and its `run` or that it was `refused`
  #undoable = true;
  #said = "";
  #words = make("div.words", { role: "status" });
  #undo = button("Undo", () => this.#whileBusy(() => undo(this.#result.run)));
  #outcome = make("div.outcome", { tabIndex: -1, hidden: true }, this.#words, this.#undo);

  body = make("div.body");
  /** Where the outcome of a decision goes while the card is still in use. A kind may move it. */
  outcomePlace = make("div.outcome-place");
  /** Called after a decision or an undo here, for a kind that shows more than its item. */
  onDecision = () => {};
  element = make("li.card", { tabIndex: -1 }, this.body, this.outcomePlace);

  constructor(kind, item) {
    this.#kind = kind;
    this.item = item;
    this.#show = kind.build(this);
    this.#show(item);
  }

  /** `item` is undefined if the list has lost it. `changes` say what can still be undone. */
  update(item, changes) {
    this.#listed = Boolean(item);
    if (item && JSON.stringify(item) !== JSON.stringify(this.item)) {
      this.item = item;
      this.#show(item);
    }
    const change = changes.find(({ run }) => run === this.#result?.run);
    if (change?.undone) this.#result = null;
    this.#undoable = change?.next_to_undo ?? !changes.length; // an unlisted one is far back
    this.#paint();
  }

  forgetResult() {
    this.#result = null;
  }

  /** Sends a decision with the state that the card shows. Gives whether it was made. */
  decide(path, body, seen = this.item.seen) {
    const change = async () => {
      const report = await sendDecision(path, body, seen);
      const notes = report.promoted.filter(({ note }) => note).map(({ note }) => `It ${note}.`);
      return { lines: [...report.outcome, ...notes], run: report.commit && report.run };
    };
    return whileDeciding(() => this.act(change));
  }

  /** `change` gives the `lines` that say what it did, and the `run` that Undo takes back. */
  act(change) {
    return this.#whileBusy(async () => {
      let result;
      try {
        result = await change();
      } catch (error) {
        await refresh();
        // The server's words for something that is gone name ids and commands.
        const isGone = !this.#listed && [404, 422].includes(error.status);
        result = { lines: [isGone ? CHANGED_ELSEWHERE : error.message], refused: true };
      }
      this.#result = result;
      this.#undoable = true;
      // Whether any other kind is settled is known only after the refresh.
      if (this.#kind.settles) holdStill(() => this.#paint());
      if (!result.refused) await refresh();
      return !result.refused;
    });
  }

  async #whileBusy(work) {
    if (this.#busy) return false;
    this.element.ariaBusy = this.#undo.ariaDisabled = this.#busy = true;
    try {
      return await work();
    } finally {
      this.element.ariaBusy = this.#busy = false;
      holdStill(() => this.#paint());
      this.onDecision();
    }
  }

  #paint() {
    const done = Boolean(this.#result && !this.#result.refused);
    const lost = !this.#listed && (!this.#busy || Boolean(this.#result));
    // The outcome covers a settled card and takes its size, so that no other card moves.
    const settled = lost || (done && Boolean(this.#kind.settles));
    const focused = this.element.contains(document.activeElement) && document.activeElement;
    this.element.classList.toggle("settled", settled);
    const home = settled ? this.element : this.outcomePlace;
    if (this.#outcome.parentNode !== home) home.append(this.#outcome);
    this.#outcome.hidden = !settled && !this.#result;
    this.#outcome.classList.toggle("done", done);
    this.#outcome.classList.toggle("refused", Boolean(this.#result?.refused));
    this.#undo.hidden = !this.#result?.run;
    this.#undo.ariaDisabled = this.#busy || !this.#undoable;
    this.#say([
      ...(this.#result?.lines ?? (settled ? [NOT_LISTED] : [])),
      ...(settled && !done ? [this.#kind.name(this.item)] : []),
      ...(this.#result?.run && !this.#undoable
        ? ["To undo it, undo the later changes first."]
        : []),
    ]);
    // Not to Undo itself, or a key pressed twice would take the decision back.
    if (focused && !focused.checkVisibility({ visibilityProperty: true }))
      (settled ? this.#outcome : this.element).focus({ preventScroll: true });
  }

  /** Only when they differ, since a screen reader speaks them each time. */
  #say(lines) {
    if (this.#said === lines.join("\n")) return;
    this.#said = lines.join("\n");
    fill(
      this.#words,
      lines.map((line) => make("p", prose(line))),
    );
  }
}
