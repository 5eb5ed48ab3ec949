"""Experiments on deep networks. The network itself is in `gdcore.problems`."""
