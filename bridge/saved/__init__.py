"""Saved tools as data: what is recorded of a job, the tool that is made of it, and its file. No browser is needed."""
