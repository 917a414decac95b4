"""The goal `link`: cut the treated lines loose, and deal them afresh or leave them out."""
