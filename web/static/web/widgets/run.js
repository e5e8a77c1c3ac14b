// A `descent` question: the learner predicts each step, and only then sees it play.

import { createButton, createReadout, layOut } from "./controls.js";
import { html } from "./elements.js";
import { writeNumber } from "./figures.js";
import { glide } from "./motion.js";
import { createPlot } from "./plot.js";
import { createPrediction } from "./prediction.js";
import { blendLines, predict } from "./regression.js";
import { surround } from "./settings.js";

const STEP_SECONDS = 1.1;
const QUANTITIES = ["slope", "intercept", "loss"];

/**
 * Draw the question in `element`. `load()` gives the run so far, or null. `submit(response)` gives
 * the answer's receipt, or rejects with an Error whose message is for the learner.
 * `preview(input, output, step)`, if given, says in `output` how a typed prediction is read.
 * `solve()`, if given, gives the worked solution where the last receipt didn't bring it.
 */
export async function mountRun(element, question, { load, submit, preview, solve }) {
  const { data } = question;
  const points = data.x.map((x, index) => ({ x: toNumber(x), y: toNumber(data.y[index]) }));
  const across = points.map(({ x }) => x);
  // The squares need room beside the last point.
  const width = surround([...across, 1.4 * Math.max(...across)]);
  const heights = points.map(({ y }) => y);
  const frame = html("div");
  const readout = createReadout("Slope w", "Intercept b", "Loss");
  const count = html("p", { class: "sw-count" });
  const stage = html("div", { class: "sw-stage" });
  const feedback = html("div", { class: "sw-feedback", role: "status" });
  const onward = html("div", { class: "sw-stage" });
  const solution = html("div");
  let plot;
  let played = [];
  let stopMotion = () => {};

  function stand(position) {
    stopMotion();
    // The axes grow to hold each line as it appears, since the steps to come aren't known here.
    heights.push(...across.map((x) => predict(toLine(position), x)));
    plot = createPlot({
      view: { x: width, y: surround(heights) },
      labels: { x: "x", y: "y" },
      names: { line: "Current line", other: "Before" },
    });
    frame.replaceChildren(plot.element);
    plot.draw(points, toLine(position));
    readout.show(...QUANTITIES.map((name) => write(position[name])));
  }

  function playStep({ before, after }) {
    const [from, to] = [before, after].map(toLine);
    stand(after);
    stopMotion = glide(plot.element, STEP_SECONDS, (share) =>
      plot.draw(points, blendLines(from, to, share), from),
    );
  }

  function ask(next) {
    const previewStep = (input, output) => preview?.(input, output, next.step);
    const prediction = createPrediction(next, previewStep, async (value) => {
      const receipt = await submit({ step: next.step, prediction: value });
      // The learner may have moved on while the answer was on its way.
      const hadFocus = stage.contains(document.activeElement);
      const button = reveal(receipt);
      if (hadFocus) button.focus({ preventScroll: true });
    });
    count.textContent = `Prediction ${next.step} of ${data.of}`;
    stand(next.before);
    stage.replaceChildren(prediction);
    feedback.replaceChildren();
    onward.replaceChildren();
    solution.replaceChildren();
  }

  function reveal({ correct, parts, solution_html, follow_up: { played: step, next } }) {
    played.push({ ...step, correct });
    playStep(step);
    feedback.replaceChildren(
      html("p", { class: correct ? "sw-right" : "sw-wrong" }, correct ? "✓ Right" : "✗ Not quite"),
      ...[parts.prediction.feedback, ...explainStep(step, data.rate)]
        .filter(Boolean)
        .map((text) => html("p", {}, text.replaceAll(/-(?=\d)/g, "−"))),
    );
    const proceed = () => {
      if (next) ask(next);
      else finish(solution_html);
      stage.firstChild.focus();
    };
    const button = createButton(next ? "Next prediction" : "See how you did", proceed, {
      class: "sw-button sw-main",
    });
    const again = createButton("Watch again", () => playStep(step));
    onward.replaceChildren(html("div", { class: "sw-buttons" }, button, again));
    return button;
  }

  function finish(solutionHtml) {
    const right = played.filter(({ correct }) => correct).length;
    const summary = `You got ${right} of ${data.of} right.`;
    const practise = createButton("Go through it again", () => {
      played = [];
      ask(data.next);
      stage.firstChild.focus();
    });
    count.textContent = "Every step has played";
    stand(played[played.length - 1].after);
    stage.replaceChildren(html("p", { class: "sw-ask", tabindex: -1 }, summary), tabulate(played));
    feedback.replaceChildren();
    onward.replaceChildren(html("div", { class: "sw-buttons" }, practise));
    const getSolution = solutionHtml ? async () => solutionHtml : solve;
    if (getSolution) solution.replaceChildren(foldSolution(getSolution));
  }

  stand(data.next.before);
  layOut(element, "run", frame, [readout.element, count, stage, feedback, onward]);
  element.append(solution);
  // Without the run so far, starting again loses nothing: only a step's first prediction counts.
  const run = await Promise.resolve(load()).catch(() => null);
  const resumes = run?.variant === question.variant;
  if (resumes) played = [...run.played];
  if (resumes && !run.next) finish();
  else ask(resumes ? run.next : data.next);
}

function explainStep({ before, gradient, after }, rate) {
  const updates = Object.entries({ slope: "w", intercept: "b" }).map(([name, symbol]) => {
    const error = before[name] - toNumber(rate) * gradient[name] - after[name];
    const derivative = write(gradient[name]).replace(/^−.*/, "($&)");
    const result = `${Math.abs(error) < 1e-12 ? "=" : "≈"} ${write(after[name])}`;
    return `${symbol}: ${write(before[name])} − ${rate} × ${derivative} ${result}`;
  });
  return ["The step subtracts rate × derivative from each parameter.", ...updates];
}

function tabulate(played) {
  const row = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
  const rows = played.map(({ step, after, correct }) => {
    const values = QUANTITIES.map((name) => writeNumber(Number(after[name]), 3));
    const mark = { role: "img", "aria-label": correct ? "right" : "wrong" };
    return row("td", [String(step), ...values, html("span", mark, correct ? "✓" : "✗")]);
  });
  const head = html("thead", {}, row("th", ["Step", "w", "b", "Loss", "You"]));
  return html("table", { class: "sw-table" }, head, html("tbody", {}, ...rows));
}

function foldSolution(getSanitisedHtml) {
  const body = html("div", { tabindex: 0 });
  const summary = html("summary", {}, "Worked solution");
  const fold = html("details", { class: "sw-solution" }, summary, body);
  async function load() {
    try {
      body.innerHTML = await getSanitisedHtml();
    } catch (error) {
      body.replaceChildren(html("p", { class: "sw-fault" }, error.message));
      fold.addEventListener("toggle", load, { once: true });
    }
  }
  load();
  return fold;
}

/** The API writes an exact number as a decimal or as a fraction. */
function toNumber(text) {
  const [top, bottom = 1] = text.split("/");
  return top / bottom;
}

function toLine({ slope, intercept }) {
  return { slope: Number(slope), intercept: Number(intercept) };
}

function write(text) {
  return writeNumber(Number(text), 6);
}
