// A concordance, with a change to all or some of its hits.

import { button, checkbox, counted, fill, h, number, select } from "./dom.js";
import { chooseTags, label, legend } from "./palette.js";
import { call, nameOf, own, request, save, state } from "./session.js";

const options = { own: false, accents: true, order: "text" };
const ORDERS = [["text", "place in the text"], ["word", "the word"], ["before", "the word before"],
  ["after", "the word after"], ["doubt", "doubt"]];
const HELP = [
  ["word", "a word, in any case"], ["ka-", "words that begin so"], ["-ni", "words that end so"],
  ["m*a", "a star stands for any letters"], ["NOUN", "a tag; also /noun, by its name"],
  ["ka-/VERB", "both at once"], ["ADJ|NUM", "either"], ["NOUN * VERB", "a sequence, with any word between"]];

const input = h("input.own", { type: "search", dir: "auto", lang: "", autocapitalize: "off", "aria-label": "Search for" });
const results = h("div.results");
const set = (name, value) => { options[name] = value; search(); };
const view = h("div.search", {},
  h("form.row", { onsubmit: (event) => { event.preventDefault(); search(); } },
    input, h("button.primary", {}, "Search"),
    checkbox("Own texts only", false, (is) => set("own", is)),
    checkbox("Ignore accents and tones", false, (is) => set("accents", !is)),
    select("Order by", ORDERS, "text", (order) => set("order", order))),
  results);
// With `everything`, the hits that are `ticked` are the exceptions.
let found, first, term, everything, ticked, translated = false;

export async function open(query) {
  if (query) input.value = decodeURIComponent(query);
  await search();
  return view;
}

export const opened = () => input.focus();
export const outdated = () => search();
export const pressed = () => false;

export function changed(before) {
  if (before.corpus !== state.corpus) return search();
  if (found && before.version !== state.version) return draw();
}

async function search() {
  if (!input.value.trim()) {
    found = null;
    return fill(results, h("section.card", {}, h("h2", {}, "Search by word, affix or tag"),
      h("dl.help", {}, HELP.map(([pattern, meaning]) => [h("dt", {}, h("code", {}, pattern)), h("dd", {}, meaning)]))));
  }
  found = await call("search", { query: input.value, ...options });
  [first, term, everything, ticked] = [0, 0, false, new Set()];
  await draw();
}

const selected = () => (everything ? found.count - ticked.size : ticked.size);
const changing = () => (selected() ? `Change ${counted(selected(), "hit")}…` : "Tick hits to change them");

async function retag() {
  const count = selected(), what = found.terms.length > 1 ? `“${found.terms[term]}” in ` : "";
  const tags = count > 0 && await chooseTags(`Change ${what}${counted(count, "hit")} to`);
  if (!tags) return;
  const change = { code: found.code, term, tag: tags[0], everything, ticked: [...ticked] };
  await save("retag", change, () => [`${counted(count, "hit")}: `, h("bdi", {}, nameOf(tags[0]))]);
  [everything, ticked] = [false, new Set()];
  await draw();
}

async function download() {
  const sheet = await (await request("sheet", { code: found.code })).blob();
  h("a", { href: URL.createObjectURL(sheet), download: "concordance.xlsx" }).click();
}

async function draw() {
  const asked = found, { hits, shares, size } = await call("hits", { code: found.code, first });
  if (asked !== found) return;
  if (!found.count) return fill(results, h("p.card", {}, "Nothing was found. Empty the box to see what can be searched for."));
  const controls = () => [...results.querySelectorAll("input, button, select, a")];
  const focused = controls().indexOf(document.activeElement);
  const change = h("button.primary", { type: "button", onclick: retag, disabled: !selected() }, changing());
  const tick = (position) => {
    ticked.delete(position) || ticked.add(position);
    change.disabled = !selected();
    change.textContent = changing();
  };
  const turn = async (step) => { first += step; await draw(); results.scrollIntoView(); };
  fill(results,
    h("p.shares", {}, h("b", {}, counted(found.count, "hit")),
      shares[term].map(([tag, count]) => h("span.badge", {}, h("bdi", {}, nameOf(tag)), ` ${number(count)}`))),
    h("div.row", {},
      checkbox("All", everything, (is) => { [everything, ticked] = [is, new Set()]; draw(); }),
      found.terms.length > 1 && select("Word", found.terms.map((text, k) => [k, `${k + 1}: ${text}`]), term, (k) => { term = Number(k); draw(); }),
      change, h("span.spacer"),
      checkbox("Translations", translated, (is) => { translated = is; draw(); }),
      button("Export to a sheet", download)),
    h("ol.hits.card", {}, hits.map((hit) => h("li", {},
      h("input", { type: "checkbox", checked: ticked.has(hit.position) !== everything, "aria-label": `${hit.word}, ${hit.reference}`, onchange: () => tick(hit.position) }),
      h("span.line.own", { dir: state.direction, lang: "" },
        h("span.before", {}, h("span", {}, hit.before)), h("mark", {}, own(hit.word)), h("span.after", {}, hit.after)),
      h("span.tags", { dir: state.direction }, hit.tags.map((tag, k) => label(tag, hit.givers[k], hit.doubtful[k]))),
      h("a", { href: `#text/${hit.position + term}` }, h("bdi", {}, hit.reference)),
      translated && hit.translation && h("span.translation", { dir: "auto", lang: "" }, hit.translation)))),
    h("div.row", {}, legend(), h("span.spacer"),
      `${number(first + 1)} to ${number(first + hits.length)}`,
      first > 0 && button("‹ Back", () => turn(-size)),
      first + size < found.count && button("Next ›", () => turn(size))));
  controls()[focused]?.focus({ preventScroll: true });
}
