"""Letting a model use a page's tools."""
