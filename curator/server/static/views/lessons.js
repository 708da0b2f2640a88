// Every lesson, with search and filters.

import { bindToAddress } from "../address.js";
import { lessonCard } from "../cards/lesson.js";
import { CardList } from "../cards/list.js";
import { readChanges } from "../commands.js";
import { fill, make } from "../dom.js";
import { LARGEST_PAGE, readHits } from "../hits.js";
import { counted, tierName } from "../text.js";

const STEP = 30;
const FILTERS = {
  status: ["confirmed", "candidate", "contested", "flagged", "rejected", "superseded"],
  confidence: ["validated", "speculative", "auto"],
  scope: ["project", "team", "global"],
  tier: ["recent", "active", "archived", "cold"],
};

export const searchBox = make("input", {
  name: "query",
  type: "search",
  maxLength: 2000,
  ariaLabel: "Search",
  placeholder: "Search by words, meaning or id  ( / )",
});
const selects = Object.entries(FILTERS).map(([name, values]) => {
  const options = values.map((value) => new Option(name === "tier" ? tierName(value) : value, value));
  return make("select", { name, ariaLabel: name }, new Option(`Any ${name}`, ""), options);
});
const filters = make("form.filters", { role: "search" }, searchBox, selects);
const count = make("span", { role: "status" });
const clear = make("a.link", { href: "#lessons", hidden: true }, "Show all");
const list = new CardList(lessonCard, STEP);
let listed; // the search that the cards belong to

export const element = make("section", filters, make("p.count.quiet", count, clear), list.element);
export const restore = bindToAddress(filters, "lessons");

export async function load(parameters) {
  const known = Object.keys(FILTERS).filter((name) => FILTERS[name].includes(parameters[name]));
  const search = Object.fromEntries(known.map((name) => [name, parameters[name]]));
  search.query = parameters.query ?? "";
  search.pattern = parameters.pattern ?? [];
  const isNew = listed !== JSON.stringify(search);
  if (isNew) list.limit = STEP;
  const [{ items, total }, changes] = await Promise.all([hits(search, isNew), readChanges()]);
  return (afresh) => {
    listed = JSON.stringify(search);
    list.show(items, { afresh, changes, total });
    fill(count, total ? counted(total, "lesson") : "No lesson found.");
    clear.hidden = !Object.values(search).some((value) => value.length);
    if (afresh && parameters.pattern)
      list.element.querySelector("details")?.toggleAttribute("open", true);
  };
}

/** A decision can move a lesson down the order, so this reads on until it has those on the page. */
async function hits(search, isNew) {
  const items = [];
  for (let limit = Math.min(list.limit, LARGEST_PAGE); ; limit = LARGEST_PAGE) {
    const page = await readHits({ ...search, offset: items.length, limit });
    items.push(...page.items);
    const isEnough = items.length >= list.limit && (isNew || list.isCoveredBy(items));
    if (isEnough || page.items.length < limit) return { items, total: page.total };
  }
}
