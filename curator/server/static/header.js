// The repository's name and health, which every view shows.

import { read } from "./api.js";
import { byId, fill } from "./dom.js";
import { badge, counted } from "./text.js";

/** Gives the overview, for the views that show more of it. */
export async function loadHeader() {
  const overview = await read("overview");
  document.title = `${overview.repository} · curator`;
  fill(byId("repository"), overview.repository);
  fill(byId("health"), healthBadge(overview));
  return overview;
}

function healthBadge({ health, last_run }) {
  if (last_run?.status === "failed") return badge("The last run failed", "bad");
  if (!health.alerts.length) return badge("Healthy", "good");
  return badge(
    counted(health.alerts.length, "alert"),
    health.status === "warning" ? "warn" : "bad",
  );
}
