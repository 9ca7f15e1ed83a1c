// Elements are built one by one, and a string only ever becomes a text node.

export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const kbd = (key) => key && h("kbd", { "aria-hidden": "true" }, key);
export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function button(label, onclick, key, kind = "") {
  return h(`button.${kind}`, { type: "button", onclick }, kbd(key), label);
}

export function select(label, options, value, onchange) {
  const list = h("select", { onchange: () => onchange(list.value) },
    options.map(([key, text]) => h("option", { value: key, selected: key === value }, text)));
  return h("label", {}, `${label} `, list);
}

export function checkbox(label, checked, onchange) {
  const box = h("input", { type: "checkbox", checked, onchange: () => onchange(box.checked) });
  return h("label", {}, box, " ", label);
}

export function dialog(title, ...content) {
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() },
    h("h2", {}, title), content, h("p.closing", {}, button("Close", () => box.close(), "Esc")));
  document.body.append(box);
  box.showModal();
  return box;
}

// The Latin letter of a key, whichever script the keyboard is set to.
export function keyOf(event) {
  const isLatin = /^[ -~]$|^[A-Z]\w+$/.test(event.key) && event.key !== "Dead";
  if (isLatin) return event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const named = { Period: ".", Slash: "?", Minus: "-", Equal: "=", Comma: "," }[event.code];
  return named ?? event.code.replace(/^Key|^Digit/, "").toLowerCase();
}

// Enter on a button or a link belongs to that control.
export const isOnControl = (event) => Boolean(event.target.closest("button, a, summary, input"));
