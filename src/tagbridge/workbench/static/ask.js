// One question at a time.

import { button, counted, fill, h, isOnControl, keyOf } from "./dom.js";
import { palette, renameTags, tagOfKey } from "./palette.js";
import { call, nameOf, namesOf, own, save, state } from "./session.js";
import { splitOrJoin } from "./splitting.js";

const view = h("div.ask");
let question, chosen = [], several = false, waiting = false;

export async function open() {
  // A question on the screen has been seen, so it stays until it is answered.
  question?.code ? draw() : await next();
  return view;
}

export const outdated = () => next();

export function changed(before) {
  const names = (tags) => tags?.map((each) => each.name).join();
  if (question && names(before.tags) !== names(state.tags)) draw();
}

export function pressed(event) {
  const key = keyOf(event), tag = tagOfKey(event);
  if (!question?.code || event.repeat) return false;
  if (tag) choose(tag, event);
  else if (key === "Enter" && !isOnControl(event)) accept();
  else if (key === "?" || key === "/") answer([]);
  else if (key === "-") split();
  else if ((key === "+" || key === "=") && question.general) toggleSeveral();
  else return false;
  return true;
}

async function next() {
  show(await call("question"));
}

function show(asked) {
  [question, chosen, several] = [asked, [], false];
  draw();
  if (view.isConnected) scrollTo(0, 0);
}

// A key that comes before the next question is on the screen answers nothing.
async function thenNext(store) {
  if (waiting) return;
  waiting = true;
  try {
    if (await store()) await next();
  } finally {
    waiting = false;
  }
}

function answer(tags) {
  const asked = question;
  const verdict = (predicted) => predicted && tags.length > 0 &&
    (tags.includes(predicted) ? ". The tagger had it right." : `. The tagger had said ${nameOf(predicted)}.`);
  const describe = ({ predicted }) => [own(asked.word), ": ", h("bdi", {}, namesOf(tags)), verdict(predicted)];
  return thenNext(() => save("answer", { code: asked.code, tags }, describe, () => show(asked)));
}

function split() {
  const asked = question;
  return thenNext(() => splitOrJoin(asked, asked.code, () => show(asked)));
}

const offered = () => (several ? chosen : question.proposal.slice(0, 1));
const accept = () => offered().length > 0 && answer(offered());

function choose(tag, event) {
  if (!question.general || !(several || event.shiftKey)) return answer([tag]);
  several = true;
  chosen = chosen.includes(tag) ? chosen.filter((each) => each !== tag) : [...chosen, tag];
  draw();
}

function toggleSeveral() {
  [several, chosen] = [!several, []];
  draw();
}

function example({ before, word, after, translation, reference, position }) {
  return h("figure", {},
    h("p.sentence.own", { dir: state.direction, lang: "" }, before, h("mark", {}, word), after),
    translation.length > 0 && h("p.translation", { dir: "auto", lang: "" },
      translation.map(([text, isLinked]) => (isLinked ? h("mark", {}, text) : text))),
    h("figcaption", {}, h("a", { href: `#text/${position}` }, h("bdi", {}, reference))));
}

function draw() {
  if (!question.code) {
    return fill(view, h("section.card", {}, h("h1", {}, "No question is left."),
      h("p", {}, "Read and correct the texts, or add more with tagbridge add.")));
  }
  const { word, general, measuring, glosses, count, examples, proposal } = question;
  const [first, ...others] = examples;
  fill(view,
    h("section.card", { "aria-live": "polite" },
      h("p.prompt", {}, general ? "What kind of word is this, in general?" : "What kind of word is it in this sentence?",
        measuring && h("span.badge", { title: "This word was drawn at random. The tagger's guess is hidden, and scored against your answer." }, "Spot check")),
      h("h1", { dir: state.direction }, own(word)),
      h("p.about", {}, glosses.length > 0 && ["Translated as ", h("bdi.glosses", {}, glosses.join(", ")), " · "], `used ${counted(count, "time")}`),
      h(general ? "div.general" : "div.single", {}, example(first),
        others.length > 0 && h("div.others", {}, !general && h("h2", {}, "The same word elsewhere, where it may differ"), others.map(example)))),
    h("section.answers", {},
      h("div.row", {},
        offered().length > 0 && button([several ? "Save: " : "Yes: ", h("bdi", {}, namesOf(offered()))], accept, "Enter", "primary"),
        offered().length === 0 && h("span.hint", {}, several ? "Choose each kind that it often is." : "No proposal: your own judgment measures the tagger."),
        h("span.spacer"),
        button("Not sure", () => answer([]), "?")),
      palette(choose, { chosen, proposed: several ? [] : proposal.slice(0, 1), without: word }),
      h("div.row", {},
        button("Two words, or part of one", split, "-"),
        general && button(several ? "Just one kind" : "Several kinds", toggleSeveral, "+"),
        h("span.spacer"),
        button("Rename tags", renameTags, "", "quiet"))));
}
