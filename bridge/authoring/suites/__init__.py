"""Suites of test cases for a page's tools, and their reports."""
