"""Workspaces: the private engine of one call, with its source read into it."""
