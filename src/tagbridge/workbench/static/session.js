// The link to the server, the state that every screen shows, and the way back from an answer.

import { button, fill, h } from "./dom.js";

const STOPPED = "The workbench has stopped. All that was shown as saved is safe. " +
  "Run tagbridge workbench again, and open the new address that it prints.";

export class Refusal extends Error {}

export const state = {};
export const changes = new EventTarget();
const undoable = [];

export async function request(name, values = {}) {
  const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(values) })
    .catch(() => null);
  if (!response || response.status === 403) throw new Refusal(STOPPED);
  if (response.ok) return response;
  if (response.status === 409) changes.dispatchEvent(new Event("outdated"));
  throw new Refusal((await response.json().catch(() => null))?.error ?? "That failed, and was not saved.");
}

export const call = async (name, values) => (await request(name, values)).json();

export async function refresh() {
  const before = { ...state };
  Object.assign(state, await call("state").catch((error) => ({ problem: error.message })));
  changes.dispatchEvent(new CustomEvent("state", { detail: before }));
}

export async function write(name, values) {
  const result = await call(name, { ...values, who: document.getElementById("who").value });
  await refresh();
  return result;
}

// `describe` says what was saved, and `onUndo` brings back what was on the screen.
export async function save(name, values, describe, onUndo) {
  const result = await write(name, values);
  const description = describe(result);
  undoable.push({ ids: result.ids, description, onUndo });
  notify(h("b", {}, "✓ Saved "), description, button("Undo", undoLast, "Z"));
  return result;
}

export async function undoLast() {
  const last = undoable.pop();
  if (!last) return notify("Nothing to undo here. Earlier answers are under Progress.");
  await write("undo", { ids: last.ids, undone: true }).catch((error) => {
    undoable.push(last);
    throw error;
  });
  notify(h("b", {}, "↶ Undone "), last.description);
  last.onUndo?.();
}

export function notify(...content) {
  const notice = document.getElementById("notice");
  notice.classList.remove("failed");
  fill(notice, content.map((part) => (Array.isArray(part) ? h("span", {}, part) : part)));
}

export function complain(error) {
  notify(h("b", {}, "⚠ "), [error.message]);
  document.getElementById("notice").classList.add("failed");
}

export const nameOf = (tag) => state.tags.find((each) => each.tag === tag)?.name ?? tag;
export const namesOf = (tags) => (tags.length ? tags.map(nameOf).join(" or ") : "not sure");

// A word or phrase of the language, whose direction must not spread to what stands around it.
export const own = (...text) => h("bdi.own", { lang: "", dir: state.direction }, text);
