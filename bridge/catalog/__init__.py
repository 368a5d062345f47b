"""The tools on offer: their names, their schemas and their changes. Pure."""
