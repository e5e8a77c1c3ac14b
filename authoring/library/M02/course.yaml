code: M02
title: Linear algebra for machine learning
summary: Vectors, matrices and systems of equations, the language in which models are written.
