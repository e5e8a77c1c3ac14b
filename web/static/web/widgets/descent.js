// Gradient descent to watch and, as a playground, to disturb.

import {
  createAnnouncer,
  createButton,
  createReadout,
  createSlider,
  layOut,
  setUsable,
} from "./controls.js";
import { readDescent } from "./descent-settings.js";
import { html } from "./elements.js";
import { writeFixed, writeNumber } from "./figures.js";
import { createLossCurve } from "./loss-curve.js";
import { animate, glide, prefersStillness } from "./motion.js";
import { createPlot } from "./plot.js";
import { blendLines, descend, findRateLimit, fitLine } from "./regression.js";

// The first steps are the large ones. Play starts slowly and then speeds up, by this much a second.
const FIRST_STEPS_PER_SECOND = 2;
const SPEED_UP = 0.6;
const STEP_SECONDS = 0.35;

export function mountDescent(element, settings) {
  const { scenes, view, labels, steps, playground, rates } = readDescent(settings);
  const [width, height] = [view.x, view.y].map(([low, high]) => high - low);
  const tolerance = 1e-8 * height ** 2;
  const units = { slope: height / width / 100, intercept: height / 500, loss: height ** 2 / 2e4 };
  let scene, points, rate, best, path, ending, step;
  let playing = false;
  let stopMotion = () => {};

  const plot = createPlot({
    view,
    labels,
    names: { line: "Current line", other: "Best line" },
    moves: playground && { onMove: movePoints, onDrop: play },
  });
  const curve = createLossCurve();
  const readout = createReadout("Step", "Slope w", "Intercept b", "Loss");
  const note = html("p", { class: "sw-note" });
  const announcer = createAnnouncer();
  const playButton = createButton("Play", () => (playing ? pause() : play()), {
    class: "sw-button sw-main",
  });
  const stepButton = createButton("Step", stepOnce);
  const restartButton = createButton("Restart", () => restart(scene.start));
  const rateSlider = createSlider("Learning rate", {
    ...rates,
    write: writeNumber,
    onInput(value) {
      rate = value;
      restart(scene.start);
    },
  });
  const sceneButtons = scenes.map((chosen) =>
    createButton(chosen.label, () => {
      enter(chosen);
      play();
    }),
  );

  function enter(chosen) {
    scene = chosen;
    ({ points, rate } = scene);
    plan(scene.start);
    draw();
  }

  function plan(from) {
    halt();
    best = fitLine(points);
    ({ path, ending } = descend(points, from, { rate, steps, tolerance, isBest }));
    step = 0;
  }

  // Near its least the loss is flat, so it can be all but reached while the line still differs.
  function isBest(line) {
    return !best.unique || String(writeLineValues(line)) === String(writeLineValues(best));
  }

  function writeLineValues(line) {
    return Object.entries(units).map(([name, unit]) => {
      // A best value that is halfway between two figures would never be reached from one side.
      const isAtBest = Math.abs(line[name] - best[name]) < unit / 1000;
      return writeFixed(isAtBest ? best[name] : line[name], unit);
    });
  }

  function restart(from) {
    plan(from);
    report();
  }

  function movePoints(moved) {
    points = moved;
    // A line that has run away is out of sight, so there is nothing to carry on from.
    restart(ending === "diverged" ? scene.start : path[step]);
  }

  function halt() {
    stopMotion();
    playing = false;
  }

  function pause() {
    halt();
    report();
  }

  function play() {
    halt();
    const last = path.length - 1;
    if (prefersStillness()) {
      step = last;
      return report();
    }
    const first = step === last ? 0 : step;
    const lead = FIRST_STEPS_PER_SECOND / SPEED_UP;
    playing = true;
    step = first;
    draw();
    stopMotion = animate(plot.element, (seconds) => {
      const place = Math.min((first + lead) * Math.exp(SPEED_UP * seconds) - lead, last);
      step = Math.max(Math.floor(place), first);
      if (step === last) pause();
      else draw(blendLines(path[step], path[step + 1], place - step));
      return playing;
    });
  }

  function stepOnce() {
    halt();
    step += 1;
    report();
    const [from, to] = path.slice(step - 1);
    stopMotion = glide(plot.element, STEP_SECONDS, (share) =>
      drawLine(blendLines(from, to, share)),
    );
  }

  function drawLine(line) {
    plot.draw(points, line, playground && best.unique ? best : null);
  }

  function writeValues() {
    return [String(step), ...writeLineValues(path[step])];
  }

  function draw(line = path[step]) {
    const ended = step === path.length - 1;
    const untouched = points === scene.points && rate === scene.rate;
    drawLine(line);
    curve.draw(
      path.slice(0, step + 1).map(({ loss }) => loss),
      best.loss,
    );
    readout.show(...writeValues());
    rateSlider.show(rate);
    // Replacing a button's text between press and release can lose the click.
    const action = playing ? "Pause" : "Play";
    if (playButton.textContent !== action) playButton.textContent = action;
    setUsable(stepButton, !ended);
    sceneButtons.forEach((button, index) =>
      button.setAttribute("aria-pressed", untouched && scenes[index] === scene),
    );
    note.textContent = [untouched && scene.note, ended && explainEnding()]
      .filter(Boolean)
      .join(" ");
  }

  function report() {
    const [count, slope, intercept, loss] = writeValues();
    draw();
    announcer.say(
      `Step ${count}: slope ${slope}, intercept ${intercept}, loss ${loss}. ${note.textContent}`,
    );
  }

  function explainEnding() {
    if (ending === "stopped") return `Stopped after ${steps} steps, which is the limit here.`;
    if (ending === "diverged") {
      const limit = writeNumber(findRateLimit(points));
      return `Diverged: the line swings ever further out, as it does here at any rate above about ${limit}.`;
    }
    if (!best.unique) return "Settled. Every x is the same, so many other lines are just as good.";
    return "Settled: this is the best line, to the figures shown.";
  }

  enter(scenes[0]);
  const presets = { class: "sw-presets", role: "group", "aria-label": "Presets" };
  layOut(element, "descent", plot.element, [
    html("div", { class: "sw-buttons" }, playButton, stepButton, restartButton),
    scenes.length > 1 && html("div", presets, ...sceneButtons),
    playground && rateSlider.element,
    readout.element,
    curve.element,
    note,
    announcer.element,
  ]);
}
