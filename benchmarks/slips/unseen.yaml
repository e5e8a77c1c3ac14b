# Model-labelled textbook slips, written down after the rules were first made and before they
# were last changed, without marking any. Don't change a rule to fit this list.
#
# Each slip is the step, the expression that the learner works instead, and the step that is
# asked if that is a later one.

paired t test:
  given: {d: [2.4, -0.7, 3.1, 1.8, 0.9, 2.6], n: 6}
  steps:
    dbar: mean(d)
    s: sample_sd(d)
    t: dbar / (s / sqrt(n))
    p: 2 * (1 - t_cdf(abs(t), n - 1))
  slips:
    - [dbar, mean(abs(d))]
    - [s, sd(d), t]
    - [s, sample_variance(d), t]
    - [t, dbar / s]
    - [t, dbar / (s / n)]
    - [p, "2 * (1 - t_cdf(abs(t), 2 * n - 2))"]

two proportions:
  given: {x1: 47, n1: 130, x2: 29, n2: 115}
  steps:
    pooled: (x1 + x2) / (n1 + n2)
    se: sqrt(pooled * (1 - pooled) * (1 / n1 + 1 / n2))
    z: (x1 / n1 - x2 / n2) / se
  slips:
    - [pooled, (x1 / n1 + x2 / n2) / 2]
    - [se, sqrt(pooled * (1 - pooled) / (n1 + n2))]
    - [se, pooled * (1 - pooled) * (1 / n1 + 1 / n2), z]
    - [z, (x2 / n2 - x1 / n1) / se]
    - [z, (x1 - x2) / se]

sample size:
  given: {sigma: 13.7, margin: 2.3}
  steps:
    n: (1.96 * sigma / margin)^2
  slips:
    - [n, 1.96 * sigma / margin]
    - [n, 1.96 * sigma^2 / margin^2]
    - [n, (1.645 * sigma / margin)^2]
    - [n, (1.96 * sigma / (2 * margin))^2]

union and conditional:
  given: {a: 0.437, b: 0.316, both: 0.129}
  steps:
    either: a + b - both
    given_b: both / b
    neither: 1 - either
  slips:
    - [either, a + b]
    - [either, a + b - a * b]
    - [given_b, both / a]
    - [given_b, both * b]
    - [neither, 1 - both]

variance of a combination:
  given: {a: 3, b: 2, vx: 4.37, vy: 2.81, c: 1.19}
  steps:
    v: a^2 * vx + b^2 * vy - 2 * a * b * c
    s: sqrt(v)
  slips:
    - [v, a * vx + b * vy - 2 * a * b * c]
    - [v, a^2 * vx - b^2 * vy - 2 * a * b * c]
    - [v, a^2 * vx + b^2 * vy]
    - [v, a^2 * vx + b^2 * vy - a * b * c, s]
    - [s, v]

exponential waiting time:
  given: {mean_wait: 7.3, t: 4.1}
  steps:
    rate: 1 / mean_wait
    within: 1 - exp(-rate * t)
    middle: ln(2) / rate
  slips:
    - [within, exp(-rate * t)]
    - [within, rate * exp(-rate * t)]
    - [within, 1 - exp(rate * t)]
    - [middle, log10(2) / rate]
    - [rate, mean_wait, middle]

gini impurity:
  given: {counts: [13, 7, 9]}
  steps:
    shares: counts / sum(counts)
    gini: 1 - sum(shares^2)
    entropy: -sum(shares * log2(shares))
  slips:
    - [gini, sum(shares^2)]
    - [gini, 1 - mean(shares^2)]
    - [entropy, -sum(shares * ln(shares))]
    - [entropy, -sum(log2(shares))]
    - [entropy, sum(shares * log2(shares))]

step with weight decay:
  given: {w: 1.37, x: 2.6, y: 4.9, b: 0.45, rate: 0.05, decay: 0.3}
  steps:
    error: w * x + b - y
    gradient: 2 * error * x + 2 * decay * w
    new: w - rate * gradient
  slips:
    - [error, y - (w * x + b), gradient]
    - [error, w * x - y, gradient]
    - [gradient, 2 * error + 2 * decay * w]
    - [gradient, 2 * error * x, new]
    - [gradient, error * x + decay * w]
    - [new, w + rate * gradient]
    - [new, w - gradient]

cosine and projection:
  given: {u: [3, -1, 4], v: [2, 5, 7]}
  steps:
    cosine: dot(u, v) / (norm(u) * norm(v))
    along: dot(u, v) / dot(v, v)
    distance: norm(u - v)
  slips:
    - [cosine, "dot(u, v) / (norm(u) + norm(v))"]
    - [cosine, "dot(u, v) / (norm(u)^2 * norm(v)^2)"]
    - [along, "dot(u, v) / norm(v)"]
    - [along, "dot(u, v) / dot(u, u)"]
    - [distance, norm(u) - norm(v)]
    - [distance, norm(u + v)]

quadratic formula:
  given: {a: 3, b: -11, c: 5}
  steps:
    discriminant: b^2 - 4 * a * c
    root: (-b + sqrt(discriminant)) / (2 * a)
  slips:
    - [discriminant, b^2 + 4 * a * c, root]
    - [root, (b + sqrt(discriminant)) / (2 * a)]
    - [root, -b + sqrt(discriminant) / (2 * a)]
    - [root, (-b + sqrt(discriminant)) / 2]
    - [root, (-b + sqrt(discriminant)) / 2 * a]

loan repayment:
  given: {loan: 8400, yearly: 0.069, years: 4}
  steps:
    r: yearly / 12
    payment: loan * r / (1 - (1 + r)^(-12 * years))
  slips:
    - [r, yearly, payment]
    - [payment, loan * r / (1 - (1 + r)^(-years))]
    - [payment, loan * r / ((1 + r)^(12 * years) - 1)]
    - [payment, loan * (1 + yearly * years) / (12 * years)]

pendulum and gas:
  given: {l: 0.83, g: 9.81, pressure: 101.3, celsius: 23, warm: 71}
  steps:
    period: 2 * pi * sqrt(l / g)
    heated: pressure * (warm + 273.15) / (celsius + 273.15)
  slips:
    - [period, 2 * pi * sqrt(g / l)]
    - [period, 2 * pi * l / g]
    - [period, sqrt(l / g)]
    - [heated, pressure * warm / celsius]
    - [heated, pressure * (celsius + 273.15) / (warm + 273.15)]

adjusted fit:
  given: {sse: 38.6, sst: 151.9, n: 18, k: 3}
  steps:
    r2: 1 - sse / sst
    adjusted: 1 - (1 - r2) * (n - 1) / (n - k - 1)
    f: ((sst - sse) / k) / (sse / (n - k - 1))
  slips:
    - [r2, sse / sst]
    - [adjusted, 1 - (1 - r2) * (n - 1) / (n - k)]
    - [adjusted, 1 - (1 - r2) * (n - k - 1) / (n - 1)]
    - [f, (sst - sse) / sse]
    - [f, (sst / k) / (sse / (n - k - 1))]
