"""What people see: scenes, the player, controls, links and the command line."""
