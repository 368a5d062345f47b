"""A tool's input and output schemas, and the arguments that are checked against them."""
