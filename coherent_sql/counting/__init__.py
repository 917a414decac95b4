"""The one counting layer: integer ids, bitmaps of baskets, and level-wise growth."""
