"""Where a browser context comes from: a profile, a shared or remote browser, or the user's own Chrome."""
