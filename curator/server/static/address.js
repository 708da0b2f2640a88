// The view and its filters live in the address, as `#lessons?status=candidate`.

import { setToken } from "./api.js";

const TYPING_PAUSE_MS = 200;

const isTyped = (control) => control.matches("input, textarea");

export function readAddress() {
  const [view, query] = location.hash.slice(1).split(/\?(.*)/s);
  return { view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export function addressOf(view, parameters = {}) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, v]) => v)));
  return `#${view}${query && "?"}${query}`;
}

/** If the address is a link from `curator serve`, keeps its token and goes back to `previous`. */
export function takeToken(previous) {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  setToken(token);
  history.replaceState(null, "", `/${previous}`);
  return true;
}

/** Writes a form's fields to the address as they change. Gives a function that reads them back. */
export function bindToAddress(form, view) {
  let timer, typingIn;

  function store(control) {
    const address = addressOf(view, Object.fromEntries(new FormData(form)));
    if (address === location.hash || !form.checkVisibility()) return;
    // One search is one step for Back, however many keys it took.
    history[control === typingIn ? "replaceState" : "pushState"](null, "", address);
    typingIn = isTyped(control) ? control : null;
    dispatchEvent(new HashChangeEvent("hashchange"));
  }

  form.oninput = ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(store, isTyped(target) ? TYPING_PAUSE_MS : 0, target);
  };
  form.onsubmit = (event) => event.preventDefault();
  addEventListener("popstate", () => (typingIn = null));

  return (parameters) => {
    for (const control of form.elements) {
      const value = parameters[control.name] ?? "";
      if (control.value !== value) control.value = value;
    }
  };
}
