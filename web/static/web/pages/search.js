import { get } from "../core/api.js";
import { el, fill, find, link } from "../core/dom.js";
import { run, startPage } from "../core/site.js";
import { count, locateLesson } from "../core/words.js";

const TYPING_PAUSE_MS = 300;

const form = find("#page-search");
const box = form.elements.q;
let timer = 0;

box.value = new URLSearchParams(location.search).get("q") ?? "";
box.oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(() => run(search), TYPING_PAUSE_MS);
};
form.onsubmit = (event) => {
  event.preventDefault();
  clearTimeout(timer);
  run(search);
};
startPage(search);

async function search() {
  const q = box.value.trim();
  const query = `?${new URLSearchParams({ q })}`;
  history.replaceState(history.state, "", q ? query : location.pathname);
  const { results } = q.length > 1 ? await get(`search/${query}`) : { results: null };
  if (q !== box.value.trim()) return;
  const found = results?.length ? count(results.length, "lesson") : `No lesson has “${q}”.`;
  find("#page-count").textContent = results ? found : "";
  fill(
    find("#page-content"),
    (results ?? []).map((hit) => drawHit(hit, q)),
  );
}

function drawHit({ code, title, block, snippet }, q) {
  const typed = q.match(/[^\s"“”]+/g) ?? [q];
  const words = typed.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pieces = snippet.split(new RegExp(`(${words.join("|")})`, "i"));
  return el(
    "li.hit",
    el("p", link(locateLesson(code, block), title), " ", el("span.note", code)),
    el(
      "p",
      pieces.map((piece, at) => (at % 2 ? el("mark", piece) : piece)),
    ),
  );
}
