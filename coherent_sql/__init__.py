"""Mine coherent and classic rules, hide chosen ones, and prove they are hidden."""
