// The token comes in the address's fragment, which the browser sends nowhere.
const given = new URLSearchParams(location.hash.slice(1)).get("token");
if (given) {
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", "/");
}

export const byId = (id) => document.getElementById(id);
export const counted = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

/** An element. Strings among the children are only ever text. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

/** A lesson's words, with its backticked parts as code. */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((part, n) => (n % 2 ? make("code", {}, part) : part));
}

let noticeTimer;
export function notify(message, bad = false) {
  Object.assign(byId("notice"), { textContent: message, className: bad ? "bad" : "" });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").textContent = ""), bad ? 15000 : 5000);
}

export async function api(path, body) {
  const headers = {
    "Content-Type": "application/json",
    Authorization: `Bearer ${sessionStorage.getItem("token")}`,
  };
  const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  const response = await fetch(`/api/${path}`, options);
  if (response.status === 401)
    throw Error("To change things, open the link that `curator serve` printed.");
  const answer = await response.json();
  if (!response.ok) throw Error(answer.error);
  return answer;
}

/** A button that makes a ruling, after which every view reloads. */
export function action(label, path, body, className = "") {
  const button = make("button", { className }, label);
  button.onclick = async () => {
    button.disabled = true;
    try {
      const report = await api(path, typeof body === "function" ? body() : body);
      const said = [...report.rulings, ...report.notes].join("; ") || "nothing to change";
      notify(said[0].toUpperCase() + said.slice(1));
      dispatchEvent(new Event("ruled"));
    } finally {
      button.disabled = false;
    }
  };
  return button;
}

export const ruling = (label, name, ids, className) =>
  action(label, "rulings", { ruling: name, ids }, className);
