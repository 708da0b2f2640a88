// Calls the HTTP API.

export class ApiError extends Error {
  /** `status` is 0 if the server did not answer. */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const NO_ANSWER =
  "The server does not answer. If it has stopped, start `curator serve` and open its link here.";
const NO_TOKEN =
  "This tab has no valid token. Open the link that `curator serve` printed last in this tab, " +
  "and try again. Nothing was changed, and what you have typed stays.";

export const setToken = (token) => sessionStorage.setItem("token", token);

/** A parameter that is a list is repeated. */
export function read(path, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, given]) =>
    [given].flat().map((value) => [name, value]),
  );
  return call(`${path}?${new URLSearchParams(pairs)}`);
}

export const write = (path, body = {}) =>
  call(path, { method: "POST", body: JSON.stringify(body) });

async function call(path, options) {
  const headers = {
    "Content-Type": "application/json",
    Authorization: `Bearer ${encodeURIComponent(sessionStorage.getItem("token"))}`,
  };
  const response = await fetch(`/api/${path}`, { ...options, headers }).catch(() => null);
  if (!response) throw new ApiError(0, NO_ANSWER);
  if (response.status === 401) throw new ApiError(401, NO_TOKEN);
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const message = answer?.error ?? "The server failed. The terminal that runs it says why.";
  throw new ApiError(response.status, message);
}
