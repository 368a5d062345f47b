"""Moving a sign-in between a browser context and its profile's files."""
