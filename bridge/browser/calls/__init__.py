"""Sending a call to a page, and seeing what it sets off."""
