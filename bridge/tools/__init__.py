"""The sources of tools. Each describes and runs its own, as an `Action` of the pipeline."""
