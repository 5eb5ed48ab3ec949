"""What happened to a run: facts -> cause -> remedy -> words."""
