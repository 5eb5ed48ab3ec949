"""What each remedy does to the three opening networks, on moons and circles. Other settings give other outcomes."""

from typing import Literal, NamedTuple


class Effect(NamedTuple):
    #: With it, the network learns from nearly every seed (cures, harmless), seldom (fails), or less (hinders).
    outcome: Literal["cures", "fails", "harmless", "hinders"]
    text: str


class Effects(NamedTuple):
    title: str
    by_case: dict[str, Effect]


REMEDIES = {
    "initial": Effects(
        "Better initial weights",
        {
            "vanishing": Effect(
                "fails",
                "Xavier weights pass on more of the gradient, but a sigmoid's derivative of 1/4 at most still loses it.",
            ),
            "healthy": Effect("harmless", "It has Xavier weights already, so nothing changes."),
            "exploding": Effect("cures", "Xavier weights bring the typical factor close to 1."),
        },
    ),
    "clip": Effects(
        "Gradient clipping",
        {
            "vanishing": Effect(
                "fails", "Clipping only shortens a gradient, and this one is too short already."
            ),
            "healthy": Effect("harmless", "It learns either way."),
            "exploding": Effect(
                "fails",
                "Clipping caps each step, which can prevent an overflow. But it shrinks all layers alike, "
                "so the first still swamp the last, and this network seldom learns.",
            ),
        },
    ),
    "batch_norm": Effects(
        "Batch normalisation",
        {
            "vanishing": Effect(
                "cures",
                "Rescaling every layer makes up for what the sigmoid takes away. "
                "With weights this small, the loss can still spike.",
            ),
            "healthy": Effect("harmless", "It learns either way."),
            "exploding": Effect(
                "cures", "The factors fall, though they stay a little above 1, and the network learns."
            ),
        },
    ),
    "decay": Effects(
        "Weight decay",
        {
            "vanishing": Effect("fails", "Smaller weights pass on even less of the gradient."),
            "healthy": Effect("hinders", "Smaller weights fit the training rows less closely, and later."),
            "exploding": Effect(
                "fails", "It shrinks the weights only as it trains: too late, and too little in so few steps."
            ),
        },
    ),
}
