"""The searches, and the step that turns what they find into named, measured rules."""
