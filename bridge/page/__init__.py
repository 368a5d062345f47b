"""The scripts that run in a page, and the Python that loads them."""
