"""Profiles, and the files that hold their sign-ins. `browser/sign_in/` moves these in and out of a browser."""
