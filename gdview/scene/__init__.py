"""What the player draws, and the builders that lessons share."""
