"""Questions about many runs at once: where they lead, when they arrive, and which rate to choose."""
