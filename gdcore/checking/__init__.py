"""Finding the slip in someone else's loop, by replaying each known one. Read `slips` first, and then `search`."""
