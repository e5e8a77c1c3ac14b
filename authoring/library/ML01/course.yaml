code: ML01
title: Foundations of machine learning
summary: Models, losses and how to fit one to the other, starting with a straight line.
macros:
  pd: '\frac{\partial #1}{\partial #2}'
  param: '{\color[HTML]{2B78C5} #1}'
  inp: '{\color[HTML]{1B8657} #1}'
  target: '{\color[HTML]{C2570C} #1}'
  cov: '\mathrm{cov}'
  var: '\mathrm{var}'
modules:
  - {code: ML01.4, title: Lines and least squares}
  - {code: ML01.5, title: Learning by descent}
  - {code: ML01.6, title: Predicting new data}
  - {code: ML01.7, title: Classification}
  - {code: ML01.8, title: Neural networks}
