// Keeps the preview and the list of faults in step with the text.

import { post as postForm } from "../courses/staff-requests.js";
import { CodeEditor } from "./code-editor.js";

const PAUSE_MS = 350;
const PLACE = "slopewise-editor-place";
const IMAGE = /\.(gif|jpe?g|png|svg|webp)$/i;
const DATA = /\.(csv|tsv|txt)$/i;

const editor = document.querySelector(".editor");
const textarea = editor.querySelector("textarea");
const status = editor.querySelector("output");
const coursePicker = document.querySelector("#id_course");
const sheet = new CodeEditor(textarea, editor.querySelector(".pane"));
const preview = await openPreview(editor.querySelector("iframe"));

function openPreview(frame) {
  return new Promise((resolve) => {
    const take = () => frame.contentWindow.preview && resolve(frame.contentWindow.preview);
    frame.addEventListener("load", take);
    take();
  });
}

/** Return the server's JSON, or throw an Error whose message can be shown. */
function post(url, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value !== undefined) body.append(name, value);
  return postForm(url, body);
}

function say(message, isTrouble) {
  status.value = message;
  status.classList.toggle("trouble", isTrouble);
}

function showFaults(faults) {
  const items = faults.map((fault) => {
    const item = document.createElement("li");
    const button = item.appendChild(document.createElement("button"));
    item.classList.toggle("warning", fault.is_warning);
    button.type = "button";
    button.textContent = `Line ${fault.line}${fault.is_warning ? " (warning)" : ""}: ${fault.message}`;
    button.addEventListener("click", () => goTo(fault.line));
    return item;
  });
  editor.querySelector(".faults").replaceChildren(...items);
  sheet.mark(faults);
  const warnings = faults.filter((fault) => fault.is_warning).length;
  say(faults.length ? `Errors: ${faults.length - warnings}. Warnings: ${warnings}.` : "No faults.", faults.length > warnings);
}

function goTo(line, { collapse = false } = {}) {
  sheet.select(line, { collapse });
  preview.reveal(line);
}

async function refresh() {
  const { previewUrl, revision, lesson } = editor.dataset;
  const text = revision ? undefined : textarea.value;
  try {
    const result = await post(previewUrl, { revision, lesson, course: coursePicker?.value, text });
    preview.show(result);
    showFaults(result.faults);
    return result;
  } catch (error) {
    say(error.message, true);
    return null;
  }
}

// One request at a time, so that a slow answer never replaces a newer one.
let pending = refresh().then(openAtStart);
let timer;
let waiting = false;

function refreshSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (waiting) return;
    waiting = true;
    pending = pending.then(async () => {
      waiting = false;
      if (await refresh()) preview.reveal(sheet.caretLine);
    });
  }, PAUSE_MS);
}

function openAtStart(result) {
  // Someone who has begun typing keeps their place.
  if (!result || textarea.value !== textarea.defaultValue) return;
  const block = new URLSearchParams(location.search).get("block");
  const place = swapPlace(null);
  const error = result.faults.find((fault) => !fault.is_warning);
  if (error && document.querySelector(".errornote")) goTo(error.line);
  else if (place?.page === location.pathname) goTo(place.line, { collapse: true });
  else if (block && Number.isInteger(result.block_lines[block])) goTo(result.block_lines[block]);
  else if (block) say(`The block #${block} has since been changed or removed.`, true);
}

/** Remember where to open the page next, and return where was remembered before. */
function swapPlace(next) {
  try {
    const place = JSON.parse(sessionStorage.getItem(PLACE));
    sessionStorage.setItem(PLACE, JSON.stringify(next));
    return place;
  } catch {
    return null; // The browser's storage is blocked.
  }
}

async function upload(file) {
  const course = coursePicker?.value ?? editor.dataset.course;
  const folder = (editor.dataset.path ?? "").split("/").slice(0, -1).join("/");
  try {
    const { paths } = await post(editor.dataset.filesUrl.replace("/0/", `/${course}/`), { files: file, folder });
    const name = paths[0].split("/").pop();
    const address = encodeURIComponent(name).replaceAll("(", "%28").replaceAll(")", "%29");
    const quoted = /^[\w.-]+$/.test(name) ? name : JSON.stringify(name);
    if (IMAGE.test(name)) sheet.insert(`\n\n![](${address}){fig-alt=""}\n\n`);
    else sheet.insert(DATA.test(name) ? `data: ${quoted}` : `[${name.replace(/[[\]\\]/g, "\\$&")}](${address})`);
  } catch (error) {
    say(error.message, true);
  }
}

preview.connect({
  select: (line) => sheet.select(line),
  step: (token, step) => post(editor.dataset.tryUrl, { token, step }),
  mark: (token, response) => post(editor.dataset.tryUrl, { token, response: JSON.stringify(response) }),
});
textarea.addEventListener("input", refreshSoon);
sheet.onClick(() => preview.reveal(sheet.caretLine));
coursePicker?.addEventListener("change", refreshSoon);

const filePicker = editor.querySelector("input[type=file]");
editor.querySelector(".upload")?.addEventListener("click", () => filePicker.click());
filePicker?.addEventListener("change", async () => {
  if (filePicker.files.length) await upload(filePicker.files[0]);
  filePicker.value = "";
});

textarea.form?.addEventListener("submit", ({ submitter }) => {
  if (submitter?.name === "_continue") swapPlace({ page: location.pathname, line: sheet.caretLine });
});
addEventListener("online", refreshSoon);
