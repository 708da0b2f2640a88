// Whether lessons reach agents, what to do next, and the figures of `curator health`.

import { addressOf } from "../address.js";
import { runButton } from "../commands.js";
import { fill, make } from "../dom.js";
import { loadHeader } from "../header.js";
import { badge, counted, dotted, localTime, prose, statement } from "../text.js";
import { alerts, showAlerts } from "./alerts.js";
import { chart } from "./chart.js";
import { start } from "./start.js";
import { scoreParts, tiles } from "./tiles.js";

const RUN_TONES = { success: "good", partial: "warn", failed: "bad" };
const REVIEW = addressOf("review");

const headline = make("h2.headline");
const nextStep = make("div.row");
const toRefine = make("section.panel.text", { ariaLabel: "Waiting for refine" });
const lastRun = make("div.text");
const figures = make("ul.figures", { ariaLabel: "Figures" });
const upkeep = make("section.panel.stack", { ariaLabel: "Upkeep", tabIndex: -1 });
const growth = make("figure.panel.chart");
const mostUsed = make("p.panel.text");
const details = make(
  "div.stack",
  figures,
  upkeep,
  make("div.columns", alerts, make("div.stack", growth, mostUsed)),
);
const content = make(
  "div.stack",
  { hidden: true },
  headline,
  make(
    "div.columns.even",
    make("section.panel.next", { ariaLabel: "Next step" }, nextStep),
    make("section.panel.row", { ariaLabel: "Last run" }, lastRun, runButton()),
  ),
  toRefine,
  start,
  details,
);

export const element = make("section", content);
export const loadsHeader = true;

export async function load({ show }) {
  const overview = await loadHeader();
  const { health, most_used } = overview;
  return (afresh) => {
    content.hidden = false;
    start.hidden = health.entries > 0 || health.reach.recallable > 0;
    details.hidden = !start.hidden;
    fill(headline, prose(health.reach.headline));
    fill(nextStep, step(health.next_step));
    const { unanswered } = health;
    toRefine.hidden = !unanswered || unanswered.text === health.next_step.text;
    fill(toRefine, unanswered && step(unanswered, "Waiting for refine"));
    fill(lastRun, make("h3", "Last run"), run(overview.last_run));
    fill(figures, tiles(overview));
    fill(upkeep, scoreParts(health));
    upkeep.hidden = show !== "upkeep";
    if (afresh && !upkeep.hidden) upkeep.focus();
    fill(growth, chart(overview.over_time));
    showAlerts(health);
    mostUsed.hidden = !most_used;
    if (most_used) {
      const title = make("b", `Most used, ${counted(most_used.uses, "time")}`);
      fill(mostUsed, title, statement(most_used.statement));
    }
  };
}

function step({ text, command }, title = "Next step") {
  const isReview = command?.startsWith("curator pending");
  const typed = command && !isReview && make("p", make("code", command));
  return [
    make("div.text", make("h3", title), make("p", prose(text)), typed),
    isReview && make("a.button.primary", { href: REVIEW }, "Open Review"),
  ];
}

function run(record) {
  if (!record) return make("p", "There has been none.");
  const { status, timestamp, alerts, new_entries, patterns_confirmed } = record;
  const did = dotted(
    counted(new_entries, "new entry", "new entries"),
    `${patterns_confirmed} promoted`,
  );
  return [
    make("p.facts", badge(status, RUN_TONES[status]), localTime(timestamp)),
    make("p", status === "failed" ? prose(alerts.join(" ")) : did),
  ];
}
