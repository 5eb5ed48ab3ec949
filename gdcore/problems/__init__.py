"""Losses to descend, and what each knows exactly about itself."""
