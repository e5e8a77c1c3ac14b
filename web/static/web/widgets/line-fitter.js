// Fit a line by hand, and see its loss against the best.

import { createAnnouncer, createButton, createReadout, createSlider, layOut } from "./controls.js";
import { html } from "./elements.js";
import { roundStep, snap, writeFixed, writeLine, writeNumber } from "./figures.js";
import { createPlot } from "./plot.js";
import { findLoss, fitLine } from "./regression.js";
import { readLabels, readLine, readMapping, readPoints, readRange, readView } from "./settings.js";

const KEYS = ["data", "labels", "view", "start", "sliders"];

export function mountLineFitter(element, settings) {
  const { data, labels, view, start, ranges } = read(settings);
  const lossUnit = (view.y[1] - view.y[0]) ** 2 / 2e4;
  let [points, line, showsBest] = [data, start, false];

  const plot = createPlot({
    view,
    labels,
    names: { line: "Your line", other: "Best line" },
    moves: { onMove: (moved) => change(() => (points = moved)), onDrop() {} },
  });
  const sliders = Object.entries({ slope: "Slope w", intercept: "Intercept b" }).map(
    ([name, label]) => {
      const step = roundStep((ranges[name][1] - ranges[name][0]) / 100);
      // A slider counts its steps from its lower end, which therefore has to be round.
      const range = ranges[name].map((end) => snap(end, step));
      const write = (value) => writeFixed(value, step);
      const onInput = (value) => change(() => (line = { ...line, [name]: value }));
      return { name, ...createSlider(label, { range, step, write, onInput }) };
    },
  );
  const readout = createReadout("Your loss", "Best loss");
  const verdict = html("p", { class: "sw-note" });
  const announcer = createAnnouncer();
  const toggle = createButton("Show best fit", () => change(() => (showsBest = !showsBest)));
  const reset = createButton("Reset", () =>
    change(() => ([points, line, showsBest] = [data, start, false])),
  );

  function draw() {
    const [best, loss] = [fitLine(points), findLoss(points, line)];
    const losses = [loss, best.loss].map((value) => writeFixed(value, lossUnit));
    plot.draw(points, line, showsBest && best.unique ? best : null);
    sliders.forEach((slider) => slider.show(line[slider.name]));
    readout.show(...losses);
    toggle.setAttribute("aria-pressed", showsBest);
    // From the losses as they are shown, so that the three figures add up.
    verdict.textContent = judge(best, writeFixed(losses[0] - losses[1], lossUnit), showsBest);
    return `Your loss is ${losses[0]}, and the best is ${losses[1]}. ${verdict.textContent}`;
  }

  function change(apply) {
    apply();
    announcer.say(draw());
  }

  draw();
  layOut(element, "line-fitter", plot.element, [
    ...sliders.map((slider) => slider.element),
    readout.element,
    html("div", { class: "sw-buttons" }, toggle, reset),
    verdict,
    announcer.element,
  ]);
}

function judge(best, gap, showsBest) {
  if (!best.unique) return "Every x is the same, so no one line is best: many lines tie.";
  const standing =
    Number(gap) === 0 ? "You have matched the best loss." : `You are ${gap} above the best.`;
  if (!showsBest) return standing;
  const write = (value) => writeNumber(snap(value, 1e-9), 3);
  return `${standing} The best line is ${writeLine(best, write)}.`;
}

function read(settings) {
  readMapping(settings, "line-fitter", KEYS);
  const data = readPoints(settings.data);
  const view = readView(settings.view, data);
  const [start, best] = [readLine(settings.start), fitLine(data)];
  const given = readMapping(settings.sliders ?? {}, "sliders", ["slope", "intercept"]);
  const height = view.y[1] - view.y[0];
  const room = { slope: height / (view.x[1] - view.x[0]), intercept: height / 2 };
  const [slope, intercept] = ["slope", "intercept"].map((name) => {
    const [low, high] = given[name]
      ? readRange(given[name], name)
      : [best[name] - room[name], best[name] + room[name]];
    return [Math.min(low, start[name]), Math.max(high, start[name])];
  });
  return { data, view, start, labels: readLabels(settings.labels), ranges: { slope, intercept } };
}
