// The chart of patterns over time.

import { make } from "../dom.js";
import { number } from "../text.js";

const DAY = 24 * 60 * 60 * 1000;

function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function chart(rows) {
  const [first, last] = [rows[0], rows.at(-1)];
  const past = Date.parse(last.day) - Date.parse(first.day);
  // The last day needs a width of its own, or what happened on it would not show.
  const span = past + Math.max(DAY, past / 40);
  const x = (day) => (100 * (Date.parse(day) - Date.parse(first.day))) / span;
  const y = (count) => 100 - (96 * count) / Math.max(last.found, 1);
  const svg = shape("svg", {
    viewBox: "0 0 100 100",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": `Patterns over time: ${last.found} found and ${last.confirmed} confirmed`,
  });
  const series = ["found", "confirmed"];
  for (const name of series) {
    const steps = rows.map((row) => `H${x(row.day)}V${y(row[name])}`).join("");
    svg.append(shape("path", { d: `M0 100${steps}H100V100Z`, class: name }));
  }
  const keys = series.map((name) => make(`span.key.${name}`, `${number(last[name])} ${name}`));
  return [
    make("figcaption", make("h2", "Patterns in force"), keys),
    svg,
    make("p.quiet", make("span", first.day), past > 0 && make("span", last.day)),
  ];
}
