// "This is two words, or part of one."

import { button, dialog, fill, h } from "./dom.js";
import { own, save, state } from "./session.js";

// Resolves to whether something was saved. `joins` are the longer words that it may be part of.
export function splitOrJoin({ written, joins, cameSplit }, code, onUndo) {
  return new Promise((resolve) => {
    const letters = [...new Intl.Segmenter().segment(written)].map((each) => each.segment);
    const cuts = new Set();
    const parts = () => letters.map((letter, k) => (cuts.has(k) ? "\n" : "") + letter).join("")
      .split("\n").map((part) => part.trim()).filter(Boolean);
    const store = (form, words) => {
      const describe = () => [own(form), words.length > 1 ? [" is ", own(words.join(" + "))] : " is one word"];
      resolve(save("split", { written: form, words, code }, describe, onUndo));
      box.close();
    };
    const cut = h("button.primary", { type: "button", disabled: true, onclick: () => store(written, parts()) }, "Split");
    const gap = (k) => h("button.gap", {
      type: "button", "aria-pressed": "false", "aria-label": `Cut before letter ${k + 1}, ${letters[k]}`,
      onclick: ({ currentTarget }) => {
        cuts.delete(k) || cuts.add(k);
        currentTarget.setAttribute("aria-pressed", String(cuts.has(k)));
        cut.disabled = parts().length < 2;
        fill(cut, cut.disabled ? "Split" : ["Split into ", own(parts().join(" + "))]);
      },
    });
    const box = dialog("Two words, or part of one?",
      letters.length > 1 && [
        h("h3", {}, "It is several words. Choose where to cut:"),
        h("p.letters.own", { dir: state.direction, lang: "" }, letters.map((letter, k) => [k > 0 && gap(k), h("span", {}, letter)])),
        cut],
      joins.length > 0 && [
        h("h3", {}, "It is part of a longer word:"),
        h("p.row", {}, joins.map((form) => button(["Join as ", own(form)], () => store(form, [form]))))],
      h("p.hint", {}, "This holds wherever it is written, and in new texts. It shows after a little while."),
      cameSplit && h("p.failed", {}, "⚠ This text came with its words already split. To change them here too, edit its file."));
    box.addEventListener("close", () => resolve(false));
  });
}
