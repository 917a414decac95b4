"""The command line: each command is one API call and a rendering of its result."""
