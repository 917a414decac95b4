"""The edit that moves lines between baskets, and leaves every total and every length as it was."""
