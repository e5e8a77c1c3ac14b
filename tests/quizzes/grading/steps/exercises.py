"""Settings as an author types them, with every value as text."""

import yaml

from quizzes.grading.steps.settings import WithSteps


def load(text):
    return WithSteps.model_validate(yaml.load(text, yaml.BaseLoader))


def draw_of(**given):
    return WithSteps.model_validate({"given": given}).draw


def work_out(text, **given):
    draw = draw_of(**given)
    return draw.evaluate(draw.plan.read(text))


ONE_SAMPLE_T = """
given:
  n: {first: 25, one_of: [16, 25, 36, 49]}
  xbar: {first: 52.4, from: 48, to: 55, by: 0.1}
  s: {first: 6.2, from: 4, to: 9, by: 0.1}
  mu: 50
steps:
  se: {is: s / sqrt(n), label: Standard error}
  t: (xbar - mu) / se
  p: 2 * (1 - t_cdf(abs(t), n - 1))
require: [abs(t) > 0.5]
"""

TWO_SAMPLE_T = """
given:
  n1: {from: 8, to: 30}
  n2: {from: 8, to: 30}
  m1: {from: 10, to: 14, by: 0.1}
  m2: {from: 9, to: 13, by: 0.1}
  s1: {from: 0.8, to: 3, by: 0.1}
  s2: {from: 0.8, to: 3, by: 0.1}
steps:
  pooled: ((n1 - 1) * s1^2 + (n2 - 1) * s2^2) / (n1 + n2 - 2)
  se: sqrt(pooled * (1 / n1 + 1 / n2))
  t: (m1 - m2) / se
  p: 2 * (1 - t_cdf(abs(t), n1 + n2 - 2))
  low: m1 - m2 - t_quantile(0.975, n1 + n2 - 2) * se
require: [0.3 < abs(t) < 4]
"""

BAYES = """
given:
  prior: {from: 0.005, to: 0.2, by: 0.005}
  hit: {from: 0.8, to: 0.99, by: 0.01}
  alarm: {from: 0.02, to: 0.15, by: 0.01}
steps:
  positive: prior * hit + (1 - prior) * alarm
  posterior: prior * hit / positive
"""

CONFUSION = """
given:
  C: {from: 3, to: 90, shape: [2, 2]}
steps:
  precision: C[1, 1] / (C[1, 1] + C[2, 1])
  recall: C[1, 1] / sum(C[1])
  f1: 2 * precision * recall / (precision + recall)
"""

LOGISTIC = """
given:
  w: {from: -1.5, to: 1.5, by: 0.05, length: 2}
  x: {from: -2, to: 2, by: 0.1, length: 2}
  y: {one_of: [0, 1]}
steps:
  z: dot(w, x)
  p: sigmoid(z)
  loss: -(y * ln(p) + (1 - y) * ln(1 - p))
require: [0.1 < abs(z) < 3]
"""

NORMAL_EQUATIONS = """
given:
  X: {from: -3, to: 4, shape: [4, 2]}
  y: {from: -5, to: 9, length: 4}
steps:
  G: transpose(X) @ X
  b: transpose(X) @ y
  w: solve(G, b)
  prediction: dot(w, [2, 3])
require: [det(G) > 20]
"""

DERIVATIVE = """
given:
  a: {from: -5, to: 5}
  k: {from: 0.2, to: 0.9, by: 0.1}
  x: {from: 0.5, to: 3, by: 0.25}
steps:
  growth: exp(k * x)
  slope: 2 * a * x * growth + a * k * x^2 * growth
require: [a != 0]
"""

RATE = """
given:
  start: {from: 80, to: 110, by: 0.5}
  end: {from: 115, to: 150, by: 0.5}
  months: {from: 31, to: 70}
steps:
  years: months / 12
  rate: {is: (end - start) / years, unit: cm/year}
"""

Z_TEST = """
given:
  x: {from: 101, to: 112, by: 0.1}
  sigma: {from: 11, to: 19}
  n: {from: 10, to: 30}
steps:
  se: sigma / sqrt(n)
  p: 2 * (1 - normal_cdf((x - 100) / se))
  margin: normal_quantile(0.995) * se
"""
