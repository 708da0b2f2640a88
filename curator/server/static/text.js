// Numbers, dates and lessons' words, as the page shows them.

import { make } from "./dom.js";

// As in CommonMark, a span ends at the next run of as many backticks as began it. It also ends
// where the server has cut a quotation short.
const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?:(?<!`)\1(?!`)|(?<=…)(?=”))/s;

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

// So that a quoted lesson has its own direction, and does not reorder the sentence around it.
const withQuotationsIsolated = (text) => text.replaceAll("“", "“\u2068").replaceAll("”", "\u2069”");

/** The text as nodes, with its code spans as code. */
export function prose(text) {
  return text.split(CODE_SPAN).map((part, n) => {
    if (n % 3 === 0) return RIGHT_TO_LEFT.test(text) ? withQuotationsIsolated(part) : part;
    return n % 3 === 2 && make("code", { dir: "ltr" }, part.replace(/^ (.+) $/s, "$1"));
  });
}

export const number = (n) => n.toLocaleString("en");

export const counted = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** An old entry may still be in its own file, so "archived" is kept for those that have moved. */
export const tierName = (tier) => (tier === "archived" ? "old" : tier);

export const place = ({ source, line }) => `${source}:${line}`;

export const localTime = (timestamp) =>
  new Date(timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const statement = (text) => make("span.statement", { dir: "auto" }, prose(text));

/** `tone` is "good", "warn", "bad" or "accent". */
export const badge = (text, tone = "plain") => make(`span.badge.${tone}`, text);

/** A line such as "Why: …", or nothing if there is no text. */
export const remark = (label, text) =>
  text && make("span.remark", make("b", `${label}: `), make("bdi", prose(text)));
