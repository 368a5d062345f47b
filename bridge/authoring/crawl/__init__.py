"""Visiting a site's pages to find its tools."""
