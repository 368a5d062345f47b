"""Listening to a browser's requests, and answering or stopping them."""
