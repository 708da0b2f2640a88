// Builds elements. Strings are only ever set as text, never parsed as HTML.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `make("p.quiet", { title }, "text", child)`. Properties are optional; false children drop out. */
export function make(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (rest[0]?.constructor === Object) Object.assign(element, rest.shift());
  element.classList.add(...classes);
  element.append(...present(rest));
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...present(children));

/** A button is switched off with `ariaDisabled`, since `disabled` would drop the keyboard focus. */
export function button(label, press, style = "plain") {
  const element = make(`button.${style}`, { type: "button" }, label);
  element.onclick = () => element.ariaDisabled !== "true" && press();
  return element;
}

export const field = (label, control) => make("label.field", make("span", label), control);

/** A form that stays on the page when it is sent. */
export function form(label, send, ...fields) {
  const element = make("form.stack", fields, make("p.actions", make("button.primary", label)));
  element.onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  return element;
}

/** A button, and the form that it opens and closes. */
export function opener(label, panel) {
  const toggle = button(label, () => show(panel.hidden));
  function show(open) {
    if (!open && panel.contains(document.activeElement)) toggle.focus({ preventScroll: true });
    panel.hidden = !open;
    toggle.ariaExpanded = open;
    if (open) panel.querySelector("input, textarea")?.focus();
  }
  panel.addEventListener("keydown", (event) => event.key === "Escape" && show(false));
  show(false);
  return { toggle, close: () => show(false) };
}
