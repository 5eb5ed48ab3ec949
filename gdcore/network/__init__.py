"""A small deep network, to show gradients vanishing and exploding."""

from gdcore.network.layers import ACTIVATIONS, SCHEMES
from gdcore.network.model import MAX_DEPTH, WIDTH, Network

__all__ = ["ACTIVATIONS", "MAX_DEPTH", "SCHEMES", "WIDTH", "Network"]
