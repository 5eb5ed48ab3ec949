"""Where lessons are shown. A host knows nothing of any lesson."""
