// Lessons as search gives them, in the form that a maintainer needs.

import { read } from "./api.js";

export const LARGEST_PAGE = 200;

// Looking is not using, and a maintainer also sees what agents are not told.
const FIXED = { read: false, matched: true, everything: true };

export const readHits = (search) => read("memories", { ...search, ...FIXED });

/** The project's own lessons of these ids, by id. */
export async function hitsById(ids) {
  const wanted = [...new Set(ids)];
  const step = LARGEST_PAGE / 4; // each scope may have a lesson of the same id
  const found = new Map();
  for (let start = 0; start < wanted.length; start += step) {
    const page = await readHits({
      pattern: wanted.slice(start, start + step),
      limit: LARGEST_PAGE,
    });
    for (const hit of page.items) if (!hit.elsewhere) found.set(hit.pattern, hit);
  }
  return found;
}
