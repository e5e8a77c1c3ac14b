"""Rewrites the TeX that MathJax reads as the smaller dialect that math-core converts."""
