"""Trying a page's tools as its author would: a suite of cases, and a model that is given a sentence."""
