// A line's loss and its descent. These run in the browser so that a drag never waits for a
// request. No mark depends on them.

export function predict({ slope, intercept }, x) {
  return slope * x + intercept;
}

export function findLoss(points, line) {
  return mean(points, ({ x, y }) => (predict(line, x) - y) ** 2);
}

/** Return the best line. Where every x is the same, it is the level one of the many that tie. */
export function fitLine(points) {
  const meanX = mean(points, ({ x }) => x);
  const meanY = mean(points, ({ y }) => y);
  const unique = points.some(({ x }) => x !== points[0].x);
  const covariance = mean(points, ({ x, y }) => (x - meanX) * (y - meanY));
  const slope = unique ? covariance / mean(points, ({ x }) => (x - meanX) ** 2) : 0;
  const line = { slope, intercept: meanY - slope * meanX };
  return { ...line, unique, loss: findLoss(points, line) };
}

export function takeStep(points, line, rate) {
  const miss = ({ x, y }) => predict(line, x) - y;
  return {
    slope: line.slope - rate * 2 * mean(points, (point) => miss(point) * point.x),
    intercept: line.intercept - rate * 2 * mean(points, miss),
  };
}

/** Return the learning rate above which descent diverges: 2 over the Hessian's top eigenvalue. */
export function findRateLimit(points) {
  const meanSquare = mean(points, ({ x }) => x * x);
  const meanX = mean(points, ({ x }) => x);
  return 2 / (meanSquare + 1 + Math.hypot(meanSquare - 1, 2 * meanX));
}

export function blendLines(from, to, share) {
  return {
    slope: from.slope + share * (to.slope - from.slope),
    intercept: from.intercept + share * (to.intercept - from.intercept),
  };
}

/**
 * Return every position of a descent, and why it ended: "settled" within `tolerance` of the least
 * loss and at a line that `isBest` accepts, "diverged", or "stopped" after `steps`.
 */
export function descend(points, start, { rate, steps, tolerance, isBest = () => true }) {
  const least = fitLine(points).loss;
  const unstable = rate > findRateLimit(points);
  const path = [{ ...start, loss: findLoss(points, start) }];
  for (;;) {
    const last = path[path.length - 1];
    if (last.loss - least <= tolerance && isBest(last)) return { path, ending: "settled" };
    if (unstable && last.loss > 20 * path[0].loss) return { path, ending: "diverged" };
    if (path.length > steps) return { path, ending: unstable ? "diverged" : "stopped" };
    const line = takeStep(points, last, rate);
    path.push({ ...line, loss: findLoss(points, line) });
  }
}

function mean(points, measure) {
  return points.reduce((sum, point) => sum + measure(point), 0) / points.length;
}
