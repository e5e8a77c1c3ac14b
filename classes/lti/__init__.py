"""Slopewise as an LTI 1.3 tool.

`httpx`, `jwt` and `cryptography` are imported in the functions that use them, so that a site with
no LMS doesn't hold them in the memory of each process.
"""
