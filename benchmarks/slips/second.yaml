# Model-labelled textbook slips. The rules were first made without this list, and later improved
# with it in view. unseen.yaml is the one to measure on.
#
# Each slip is the step, the expression that the learner works instead, and the step that is
# asked if that is a later one.

welch test:
  given: {m1: 71.3, m2: 66.8, s1: 7.4, s2: 9.1, n1: 14, n2: 11, df: 10}
  steps:
    se: sqrt(s1^2 / n1 + s2^2 / n2)
    t: (m1 - m2) / se
    p: 2 * (1 - t_cdf(abs(t), df))
  slips:
    - [se, s1 / sqrt(n1) + s2 / sqrt(n2)]
    - [se, sqrt(s1 / n1 + s2 / n2), t]
    - [se, sqrt((s1^2 + s2^2) / (n1 + n2))]
    - [se, s1^2 / n1 + s2^2 / n2, t]
    - [p, "1 - t_cdf(abs(t), df)"]
    - [p, 2 * (1 - normal_cdf(abs(t)))]

interval for a proportion:
  given: {x: 83, n: 240, level: 0.95}
  steps:
    phat: x / n
    se: sqrt(phat * (1 - phat) / n)
    margin: normal_quantile(1 - (1 - level) / 2) * se
    upper: phat + margin
  slips:
    - [se, sqrt(phat * (1 - phat)) / n]
    - [se, sqrt(phat / n)]
    - [margin, normal_quantile(level) * se]
    - [margin, se, upper]

goodness of fit:
  given: {observed: [31, 17, 29, 23], shares: [0.4, 0.2, 0.25, 0.15], k: 4}
  steps:
    expected: sum(observed) * shares
    statistic: sum((observed - expected)^2 / expected)
    p: 1 - chi2_cdf(statistic, k - 1)
  slips:
    - [statistic, sum((observed - expected)^2 / observed)]
    - [statistic, sum((observed - expected)^2) / sum(expected)]
    - [p, "1 - chi2_cdf(statistic, k)"]
    - [p, "chi2_cdf(statistic, k - 1)"]

spread of a sample:
  given: {x: [12, 7, 19, 4, 10, 23]}
  steps:
    s: sample_sd(x)
    middle: median(x)
    cv: s / mean(x)
  slips:
    - [s, sd(x)]
    - [s, sample_variance(x), cv]
    - [s, mean(abs(x - mean(x)))]
    - [middle, "(x[3] + x[4]) / 2"]

a discrete variable:
  given: {x: [0, 1, 2, 5], w: [0.15, 0.45, 0.3, 0.1], a: 3, b: 7}
  steps:
    mu: sum(x * w)
    var: sum(x^2 * w) - mu^2
    scaled: a^2 * var
  slips:
    - [mu, sum(x * w) / 4]
    - [var, sum(x^2 * w) - mu]
    - [var, sum(x^2 * w)]
    - [scaled, a * var]
    - [scaled, a^2 * var + b]

counting successes:
  given: {n: 9, k: 3, p: 0.27}
  steps:
    exactly: choose(n, k) * p^k * (1 - p)^(n - k)
    at_least: 1 - binomial_cdf(k - 1, n, p)
    any: 1 - (1 - p)^n
  slips:
    - [exactly, p^k * (1 - p)^(n - k)]
    - [exactly, "choose(n, k) * p^(n - k) * (1 - p)^k"]
    - [at_least, "1 - binomial_cdf(k, n, p)"]
    - [any, n * p]
    - [any, 1 - p^n]

drawing without replacement:
  given: {red: 7, total: 19, pa: 0.43, pb: 0.31}
  steps:
    both: red / total * (red - 1) / (total - 1)
    either: pa + pb - pa * pb
  slips:
    - [both, (red / total)^2]
    - [both, red / total + (red - 1) / (total - 1)]
    - [either, pa + pb]

screening:
  given: {prior: 0.03, sens: 0.92, spec: 0.87}
  steps:
    positive: sens * prior + (1 - spec) * (1 - prior)
    posterior: sens * prior / positive
  slips:
    - [positive, sens * prior + spec * (1 - prior), posterior]
    - [posterior, sens]
    - [posterior, sens * prior]
    - [posterior, sens / (sens + 1 - spec)]

a classifier:
  given: {tp: 47, fp: 12, fn: 21, tn: 133}
  steps:
    precision: tp / (tp + fp)
    recall: tp / (tp + fn)
    f1: 2 * precision * recall / (precision + recall)
  slips:
    - [precision, tp / (tp + fn)]
    - [recall, tp / (tp + fp + fn + tn)]
    - [f1, (precision + recall) / 2]
    - [f1, precision * recall / (precision + recall)]

cross-entropy:
  given: {z: [1.3, 0.4, 2.1], y: [1, 0, 0], shares: [0.55, 0.3, 0.15]}
  steps:
    q: softmax(z)
    loss: -sum(y * ln(q))
    entropy: -sum(shares * log2(shares))
  slips:
    - [q, z / sum(z), loss]
    - [loss, -sum(y * log10(q))]
    - [loss, sum(y * ln(q))]
    - [entropy, -sum(shares * ln(shares))]
    - [entropy, -sum(log2(shares))]

a step of descent:
  given: {w: 0.7, b: 0.4, x: [1, 3, 4], y: [2.3, 3.1, 6.4], rate: 0.03, lam: 0.6}
  steps:
    r: w * x + b - y
    loss: mean(r^2) + lam * w^2
    gradient: 2 * mean(r * x)
    next: w - rate * gradient
  slips:
    - [loss, sum(r^2) + lam * w^2]
    - [loss, mean(r)^2 + lam * w^2]
    - [gradient, 2 * mean(r), next]
    - [next, w + rate * gradient]
    - [next, w - gradient]

matrices:
  given: {A: [[3, 7], [2, 9]], B: [[4, -1], [5, 6]], u: [2, -3, 6], v: [4, 1, 7], c: 3}
  steps:
    product: A @ B
    undone: inverse(A)
    volume: det(c * A)
    cosine: dot(u, v) / (norm(u) * norm(v))
    projection: dot(u, v) / dot(v, v) * v
  slips:
    - [product, A * B]
    - [product, B @ A]
    - [undone, inverse(A) * det(A)]
    - [undone, "[[A[1, 1], -A[1, 2]], [-A[2, 1], A[2, 2]]] / det(A)"]
    - [volume, c * det(A)]
    - [cosine, "dot(u, v) / (norm(u) + norm(v))"]
    - [projection, "dot(u, v) / norm(v) * v"]

derivatives and integrals:
  given: {a: 3, b: 5, x: 1.3, n: 4, low: 1.2, high: 2.5}
  steps:
    chain: n * a * (a * x + b)^(n - 1)
    product: 2 * x * sin(x) + x^2 * cos(x)
    quotient: (a * (x^2 + 1) - (a * x + b) * 2 * x) / (x^2 + 1)^2
    area: a * (high^(n + 1) - low^(n + 1)) / (n + 1)
  slips:
    - [chain, n * (a * x + b)^(n - 1)]
    - [chain, n * a * (a * x + b)^n]
    - [product, 2 * x * cos(x)]
    - [quotient, ((a * x + b) * 2 * x - a * (x^2 + 1)) / (x^2 + 1)^2]
    - [area, a * (high^(n + 1) - low^(n + 1)) / n]
    - [area, a * (high - low)^(n + 1) / (n + 1)]

mechanics and circuits:
  given: {m: 3.7, v: 14, angle: 35, g: 9.81, r1: 47, r2: 120, celsius: 23, moles: 1.7, vol: 0.031}
  steps:
    energy: m * v^2 / 2
    rise: v * sin(angle * pi / 180)
    height: rise^2 / (2 * g)
    parallel: 1 / (1 / r1 + 1 / r2)
    pressure: moles * 8.314 * (celsius + 273.15) / vol
  slips:
    - [energy, (m * v)^2 / 2]
    - [rise, v * sin(angle)]
    - [rise, v * cos(angle * pi / 180), height]
    - [height, rise^2 / 2 * g]
    - [parallel, 1 / r1 + 1 / r2]
    - [pressure, moles * 8.314 * celsius / vol]

growth:
  given: {principal: 2600, percent: 4.3, years: 7, periods: 12}
  steps:
    amount: principal * (1 + percent / 100 / periods)^(periods * years)
  slips:
    - [amount, principal * (1 + percent / 100 * years)]
    - [amount, principal * (1 + percent / 100 / periods)^years]
