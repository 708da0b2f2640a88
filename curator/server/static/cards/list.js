// A list of cards that keeps each one, and its place, from one refresh to the next.

import { button, make } from "../dom.js";
import { refresh } from "../loading.js";
import { number } from "../text.js";
import { Card } from "./card.js";

export class CardList {
  #kind;
  #step;
  #cards = new Map();
  #list = make("ul.cards");
  #more = button("Show more", () => this.#showMore());
  element = make("div", this.#list, make("p.more", this.#more));

  /** It shows `step` cards at first, and as many more each time that it is asked. */
  constructor(kind, step) {
    this.#kind = kind;
    this.#step = this.limit = step;
  }

  get size() {
    return this.#cards.size;
  }

  /** Whether `items` holds every card that is showing. */
  isCoveredBy(items) {
    const keys = new Set(items.map(this.#kind.key));
    return [...this.#cards.keys()].every((key) => keys.has(key));
  }

  /** Unless `afresh`, no card leaves or moves, and new ones come last. */
  show(items, { afresh, changes = [], total = items.length }) {
    const byKey = new Map(items.map((item) => [this.#kind.key(item), item]));
    if (afresh) this.#keepOnly([...byKey.keys()].slice(0, this.limit));
    for (const [key, item] of byKey) {
      if (this.#cards.has(key) || this.#cards.size >= this.limit) continue;
      this.#cards.set(key, new Card(this.#kind, item));
    }
    const order = [...(afresh ? byKey : this.#cards).keys()].filter((key) => this.#cards.has(key));
    this.#cards = new Map(order.map((key) => [key, this.#cards.get(key)]));
    order.forEach((key, n) => {
      const card = this.#cards.get(key);
      const there = this.#list.children[n] ?? null;
      if (card.element !== there) this.#list.insertBefore(card.element, there);
      card.update(byKey.get(key), changes);
    });
    const left = total - order.filter((key) => byKey.has(key)).length;
    this.#more.parentElement.hidden = left <= 0;
    this.#more.textContent = `Show more (${number(left)} left)`;
  }

  #keepOnly(keys) {
    for (const [key, card] of this.#cards) {
      card.forgetResult();
      if (keys.includes(key)) continue;
      card.element.remove();
      this.#cards.delete(key);
    }
  }

  async #showMore() {
    const firstNew = this.size;
    this.limit = firstNew + this.#step;
    await refresh();
    this.#list.children[firstNew]?.focus({ preventScroll: true });
  }
}
