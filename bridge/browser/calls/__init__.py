"""Sending a call to a page, and witnessing what it sets off."""
