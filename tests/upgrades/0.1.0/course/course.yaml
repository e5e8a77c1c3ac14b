code: T
title: Course T
macros: {pd: '\frac{\partial #1}{\partial #2}'}
modules: [{code: T, title: Lines}]
outside: [{code: P01, title: Python}]
