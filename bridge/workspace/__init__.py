"""A set of tabs on a principal's sites, with their catalog. This is what a tool works on."""
