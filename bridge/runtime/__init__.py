"""The principals of one process, their workspaces, and reloading their settings."""
