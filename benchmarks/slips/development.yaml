# Model-labelled textbook slips that the rules are developed on. second.yaml has the format.

one-sample t:
  given: {n: 25, xbar: 52.4, s: 6.2, mu: 50}
  steps:
    se: s / sqrt(n)
    t: (xbar - mu) / se
    p: 2 * (1 - t_cdf(abs(t), n - 1))
  slips:
    - [se, s / n]
    - [se, s / n, t]
    - [se, s / sqrt(n - 1)]
    - [se, s^2 / sqrt(n)]
    - [se, sqrt(s / n)]
    - [se, s, t]
    - [t, (mu - xbar) / se]
    - [t, xbar - mu / se]
    - [t, xbar / se]
    - [p, "t_cdf(t, n - 1)"]
    - [p, "2 * (1 - t_cdf(t, n))"]

interval for a mean:
  given: {n: 12, xbar: 31.7, s: 4.3, alpha: 0.05, sigma: 5.5, width: 1.3}
  steps:
    critical: t_quantile(1 - alpha / 2, n - 1)
    margin: critical * s / sqrt(n)
    low: xbar - margin
    size: (1.96 * sigma / width)^2
  slips:
    - [critical, "t_quantile(1 - alpha, n - 1)", margin]
    - [critical, normal_quantile(1 - alpha / 2), low]
    - [critical, 1.96, margin]
    - [margin, critical * s, low]
    - [low, xbar + margin]
    - [size, 1.96 * sigma / width]
    - [size, (1.645 * sigma / width)^2]
    - [size, 1.96 * sigma^2 / width^2]

pooled variance:
  given: {n1: 8, n2: 13, s1: 2.7, s2: 4.1}
  steps:
    pooled: ((n1 - 1) * s1^2 + (n2 - 1) * s2^2) / (n1 + n2 - 2)
    se: sqrt(pooled * (1 / n1 + 1 / n2))
  slips:
    - [pooled, ((n1 - 1) * s1 + (n2 - 1) * s2) / (n1 + n2 - 2)]
    - [pooled, (n1 * s1^2 + n2 * s2^2) / (n1 + n2 - 2)]
    - [pooled, ((n1 - 1) * s1^2 + (n2 - 1) * s2^2) / (n1 + n2)]
    - [pooled, ((n1 - 1) * s1^2 + (n2 - 1) * s2^2) / (n1 + n2 - 1)]
    - [pooled, (s1^2 + s2^2) / 2]
    - [se, sqrt(pooled / (n1 + n2))]
    - [se, pooled * sqrt(1 / n1 + 1 / n2)]

normal probabilities:
  given: {x: 183, mu: 171, variance: 53}
  steps:
    z: (x - mu) / sqrt(variance)
    above: 1 - normal_cdf(z)
  slips:
    - [z, (x - mu) / variance, above]
    - [above, normal_cdf(z)]
    - [above, 2 * (1 - normal_cdf(z))]
    - [above, normal_cdf(z) - 0.5]

paired data:
  given: {x: [2, 5, 6, 9, 14], y: [7, 4, 11, 13, 19], w: [3, 1, 4, 2, 2]}
  steps:
    cov: sample_covariance(x, y)
    r: correlation(x, y)
    slope: r * sample_sd(y) / sample_sd(x)
    weighted: sum(w * x) / sum(w)
  slips:
    - [cov, "covariance(x, y)"]
    - [cov, sum(x * y) / 4]
    - [r, "covariance(x, y) / (variance(x) * variance(y))"]
    - [r, "correlation(x, y)^2"]
    - [slope, r * sample_sd(x) / sample_sd(y)]
    - [weighted, sum(w * x) / length(x)]
    - [weighted, mean(x)]

arrivals:
  given: {rate: 2.6, hours: 3, k: 5, n: 11, p: 0.35}
  steps:
    chance: poisson_pmf(k, rate * hours)
    wait: 1 - exp(-rate / hours)
    spread: sqrt(n * p * (1 - p))
    hits: binomial_pmf(k, n, p)
    teams: choose(n, k)
  slips:
    - [chance, "poisson_pmf(k, rate)"]
    - [chance, "poisson_cdf(k, rate * hours)"]
    - [wait, exp(-rate / hours)]
    - [spread, n * p * (1 - p)]
    - [spread, sqrt(n * p)]
    - [hits, p^k * (1 - p)^(n - k)]
    - [teams, "perm(n, k)"]

logistic loss:
  given: {w: [0.8, -0.45], x: [1.5, 2], b: 0.35, y: 1}
  steps:
    z: dot(w, x) + b
    q: sigmoid(z)
    loss: -(y * ln(q) + (1 - y) * ln(1 - q))
    gradient: (q - y) * x
    odds: q / (1 - q)
  slips:
    - [z, "dot(w, x)", loss]
    - [q, 1 / (1 + exp(z))]
    - [q, z, loss]
    - [q, 1 + exp(-z)]
    - [loss, -log2(q)]
    - [loss, -ln(1 - q)]
    - [gradient, (y - q) * x]
    - [odds, (1 - q) / q]

impurity and distance:
  given: {shares: [0.45, 0.35, 0.2], u: [3, -1, 4], v: [7, 2, -2], size: 227, kernel: 11, pad: 2, stride: 3}
  steps:
    gini: 1 - sum(shares^2)
    distance: norm(u - v)
    rmse: sqrt(mean((u - v)^2))
    output: floor((size + 2 * pad - kernel) / stride) + 1
  slips:
    - [gini, sum(shares^2)]
    - [distance, sum(abs(u - v))]
    - [distance, norm(u) - norm(v)]
    - [distance, sum((u - v)^2)]
    - [rmse, mean((u - v)^2)]
    - [rmse, sqrt(sum((u - v)^2)) / 3]
    - [output, floor((size - kernel) / stride) + 1]

normal equations:
  given: {X: [[1, 2], [1, 5], [1, 7]], y: [3, 8, 14], M: [[4, 7], [3, 13]]}
  steps:
    gram: transpose(X) @ X
    moments: transpose(X) @ y
    w: solve(gram, moments)
    d: det(M)
    square: M @ M
  slips:
    - [w, gram @ moments]
    - [w, det(gram) * inverse(gram) @ moments]
    - [w, (1 / gram) @ moments]
    - [d, "M[1, 1] * M[2, 2] + M[1, 2] * M[2, 1]"]
    - [square, M^2]
    - [square, transpose(M @ M)]

algebra and calculus:
  given: {a: 2, b: -9, c: 3, x: 1.7, k: 0.6}
  steps:
    root: (-b + sqrt(b^2 - 4 * a * c)) / (2 * a)
    slope: 3 * a * x^2 + 2 * b * x + c
    decay: -k * exp(-k * x)
    newton: x - (x^2 - c) / (2 * x)
  slips:
    - [root, (b + sqrt(b^2 - 4 * a * c)) / (2 * a)]
    - [root, -b + sqrt(b^2 - 4 * a * c) / (2 * a)]
    - [root, (-b + sqrt(b^2 + 4 * a * c)) / (2 * a)]
    - [root, (-b + sqrt(b^2 - 4 * a * c)) / 2 * a]
    - [slope, 3 * a * x^3 + 2 * b * x^2 + c * x]
    - [slope, a * x^2 + b * x + c]
    - [slope, 3 * a * x^2 + 2 * b * x]
    - [decay, exp(-k * x)]
    - [newton, x + (x^2 - c) / (2 * x)]

physics:
  given: {diameter: 7.3, length: 1.4, g: 9.81, km: 37, minutes: 26, old: 84, new: 97, u: 3.2, t: 4.5}
  steps:
    area: pi * (diameter / 2)^2
    period: 2 * pi * sqrt(length / g)
    speed: km / (minutes / 60)
    rise: (new - old) / old * 100
    fall: u * t + g * t^2 / 2
    angle: arctan(u / t) * 180 / pi
  slips:
    - [area, pi * diameter^2]
    - [area, pi * diameter]
    - [period, 2 * pi * sqrt(g / length)]
    - [period, sqrt(length / g)]
    - [speed, km / minutes]
    - [speed, km / (minutes / 100)]
    - [rise, (new - old) / new * 100]
    - [rise, new / old * 100]
    - [fall, u * t + g * t^2]
    - [angle, arctan(u / t)]
    - [angle, arctan(t / u) * 180 / pi]
