code: S01
title: Statistics for machine learning
summary: Describe data in a few numbers, weigh evidence, and say how far an estimate can be trusted.
macros:
  cov: '\mathrm{cov}'
  var: '\mathrm{var}'
