"""The SQL runner, and the dialects and back ends beneath it."""
