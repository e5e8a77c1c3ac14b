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
