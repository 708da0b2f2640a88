import { api, byId, make, prose } from "./common.js";

const DAY = 24 * 60 * 60 * 1000;

export async function loadOverview() {
  const found = await api("overview");
  const stat = (name, value, ...below) =>
    make("div", {}, make("dt", {}, name), make("dd", {}, value.toLocaleString(), ...below));
  const used = found.most_used;
  const cap = make("meter", {
    max: found.summary_cap,
    value: found.summary_tokens,
    ariaLabel: "Share of the cap",
  });
  byId("stats").replaceChildren(
    stat("Patterns", found.patterns),
    stat("Pending", found.pending),
    stat("Conflicts", found.conflicts),
    stat("Stale", found.stale),
    stat(
      "Most used",
      used ? `${used.uses}×` : "–",
      used && make("small", { title: used.statement }, prose(used.statement)),
    ),
    stat(
      "Summary tokens",
      found.summary_tokens,
      make("span", {}, ` / ${found.summary_cap.toLocaleString()}`),
      cap,
    ),
  );
  drawChart(found.over_time);
}

function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function drawChart(rows) {
  const [first, last] = [rows[0], rows.at(-1)];
  const past = Date.parse(last.day) - Date.parse(first.day);
  // The last day needs a width of its own, or what happened on it would not show.
  const span = past + Math.max(DAY, past / 40);
  const x = (day) => (100 * (Date.parse(day) - Date.parse(first.day))) / span;
  const y = (count) => 100 - (96 * count) / Math.max(last.found, 1);
  const label = `Patterns over time: ${last.found} found and ${last.confirmed} confirmed`;
  const svg = shape("svg", {
    viewBox: "0 0 100 100",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": label,
  });
  for (const name of ["found", "confirmed"]) {
    const steps = rows.map((row) => `H${x(row.day)}V${y(row[name])}`).join("");
    svg.append(shape("path", { d: `M0 100${steps}H100V100Z`, class: name }));
  }
  const key = (name, count) =>
    make("span", { className: `key ${name}` }, `${count.toLocaleString()} ${name}`);
  byId("chart").replaceChildren(
    make(
      "figcaption",
      {},
      make("span", {}, "Patterns over time"),
      key("found", last.found),
      key("confirmed", last.confirmed),
    ),
    svg,
    make("p", {}, make("span", {}, first.day), past > 0 && make("span", {}, last.day)),
  );
}
