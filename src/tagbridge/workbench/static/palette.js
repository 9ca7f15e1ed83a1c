// The tags as buttons, under plain names and with examples from the language.

import { button, dialog, h, kbd, keyOf } from "./dom.js";
import { own, state, write } from "./session.js";

const EXAMPLES_SHOWN = 3;
const MARKS = { person: "✓", dictionary: "•", doubtful: "?" };

export const tagOfKey = (event) => state.tags.find((each) => each.key === keyOf(event))?.tag;

// `without` is the word in question: as an example, it would give an answer away.
export function palette(choose, { chosen = [], proposed = [], without = "", brief = false } = {}) {
  return h(`div.palette.${brief ? "brief" : ""}`, { role: "group", "aria-label": "Tags" },
    state.tags.map(({ tag, name, description, key, examples }) => {
      const words = examples.filter((word) => word.toLowerCase() !== without.toLowerCase()).slice(0, EXAMPLES_SHOWN);
      const attributes = {
        type: "button", "data-tag": tag, title: `${tag}: ${description || name}`, "aria-keyshortcuts": key,
        "aria-pressed": chosen.includes(tag) && "true", onclick: (event) => choose(tag, event),
      };
      return h(`button.${proposed.includes(tag) ? "proposed" : ""}`, attributes,
        h("span.name", {}, kbd(key.toUpperCase()), h("bdi", {}, name), chosen.includes(tag) && " ✓"),
        !brief && h("small", {}, description),
        !brief && words.length > 0 && h("span.examples", {}, own(words.join(/\p{L}/u.test(words[0]) ? " · " : "\u2003"))));
    }));
}

// A tag under a word, with a sign for who gave it or for the tagger's doubt.
export function label(tag, giver, doubtful) {
  const kind = doubtful ? "doubtful" : giver;
  const name = state.tags.find((each) => each.tag === tag).name;
  return h(`span.label.${kind}`, { dir: "ltr", lang: "en" }, h("bdi", {}, name), MARKS[kind] && ` ${MARKS[kind]}`);
}

export const legend = () => h("p.legend", {},
  h("span.label.doubtful", {}, "? the tagger is in doubt"),
  h("span.label.dictionary", {}, "• answered for the word in general"),
  h("span.label.person", {}, "✓ checked in this sentence"));

// Resolves to the tags that were chosen, or to null. `several` allows more than one.
export function chooseTags(title, several, allowUnsure) {
  return new Promise((resolve) => {
    let chosen = [];
    const finish = (tags) => { resolve(tags); box.close(); };
    const choose = (tag, event) => {
      chosen = [...new Set([...chosen, tag])];
      if (!several || !event.shiftKey) return finish(chosen);
      box.querySelector(`[data-tag="${CSS.escape(tag)}"]`).setAttribute("aria-pressed", "true");
    };
    const box = dialog(title, palette(choose),
      several && h("p.hint", {}, "For a word of several kinds, hold Shift for all but the last."),
      allowUnsure && button("Not sure", () => finish([])));
    box.addEventListener("close", () => resolve(null));
    box.addEventListener("keydown", (event) => {
      if (tagOfKey(event) && !event.ctrlKey && !event.metaKey) choose(tagOfKey(event), event);
    });
  });
}

export function renameTags() {
  const problem = h("p.failed", { role: "alert" });
  const rename = (tag, input) => write("rename", { tag, name: input.value }).then(
    () => { problem.textContent = ""; },
    (error) => { problem.textContent = `⚠ ${error.message}`; });
  dialog("Your names for the tags",
    h("p.hint", {}, "In any language. Exported files keep the standard tags. An empty name brings back the usual one."),
    h("div.names", {}, state.tags.map(({ tag, name }) => h("label", {}, h("code", {}, tag),
      h("input", { value: name, dir: "auto", onchange: (event) => rename(tag, event.target) })))),
    problem);
}
