"""What the pages say about each optimizer and schedule. Their rules are in gdcore."""

from typing import NamedTuple

from gdcore.numerals import rounded
from gdcore.optimizers import Optimizer
from gdview.settings.recipes import name_of


class About(NamedTuple):
    title: str
    text: str  # its idea, when it helps, what it costs
    #: One coordinate's update. Every {name} is a key of `Run.details`.
    working: tuple[str, ...]


_VELOCITY = "v = {beta} × {velocity_before} + {gradient} = {velocity}"
_SCALED_STEP = "new = {before} − {rate} × {gradient} / (√{square} + {epsilon}) = {after}"
_AVERAGES = (
    "m = {beta1} × {mean_before} + (1 − {beta1}) × {gradient} = {mean}",
    "s = {beta2} × {square_before} + (1 − {beta2}) × ({gradient})² = {square}",
    "corrected m = {mean} / (1 − {beta1}^{count}) = {corrected_mean}",
    "corrected s = {square} / (1 − {beta2}^{count}) = {corrected_square}",
)

ABOUT = {
    "plain": About(
        "Plain",
        "Step straight downhill, by the rate times the gradient. It is hard to beat on a round bowl, and has "
        "only the rate to choose. In a narrow valley it zigzags across and creeps along.",
        ("new = {before} − {rate} × {gradient} = {after}",),
    ),
    "momentum": About(
        "Momentum",
        "Keep part of the last step, like a heavy ball. Zigzags across a valley cancel while the pull along "
        "it adds up. It overshoots, and with too much momentum it swings for a long time.",
        (_VELOCITY, "new = {before} − {rate} × {velocity} = {after}"),
    ),
    "nesterov": About(
        "Nesterov",
        "Momentum that feels the gradient where it is about to be, not where it was. It brakes earlier, so it "
        "swings less around a minimum. It blows up at a lower rate than momentum does.",
        (_VELOCITY, "new = {before} − {rate} × ({gradient} + {beta} × {velocity}) = {after}"),
    ),
    "adagrad": About(
        "Adagrad",
        "Give each coordinate its own rate, lower the steeper it has been so far. That evens out "
        "coordinates with very different scales. The rates only ever fall, so it can stall on the way.",
        ("s = {square_before} + ({gradient})² = {square}", _SCALED_STEP),
    ),
    "rmsprop": About(
        "RMSprop",
        "Adagrad that forgets: each coordinate's rate follows its recent gradients only. Steps keep their "
        "length on flat ground. They keep it at a minimum too, where it jitters unless the rate decays.",
        ("s = {beta} × {square_before} + (1 − {beta}) × ({gradient})² = {square}", _SCALED_STEP),
    ),
    "adam": About(
        "Adam",
        "Momentum and RMSprop together: an average of recent gradients, divided by their typical size. It works "
        "over a wide range of rates and scales. It stores two more numbers per parameter, and can be slower "
        "than plain descent on an easy bowl.",
        (
            *_AVERAGES,
            "new = {before} − {rate} × {corrected_mean} / (√{corrected_square} + {epsilon}) = {after}",
        ),
    ),
    "adamw": About(
        "AdamW",
        "Adam, with every parameter also shrunk a little towards zero at each step. In large models that "
        "curbs overfitting. The pull towards zero can hold it slightly off the minimum of the loss.",
        (
            *_AVERAGES,
            "Adam's part = {corrected_mean} / (√{corrected_square} + {epsilon}) = {adaptive}",
            "new = {before} − {rate} × ({adaptive} + {weight_decay} × {before}) = {after}",
        ),
    ),
}

OPTIMIZER_TITLES = {name: each.title for name, each in ABOUT.items()}
SCHEDULE_TITLES = {
    "constant": "Constant",
    "step": "Step",
    "exponential": "Exponential",
    "inverse": "1/t",
    "cosine": "Cosine with warm-up",
}


def about(optimizer: Optimizer) -> About:
    return ABOUT[name_of(optimizer)]


def example_rate(optimizer: Optimizer, plain: float, with_momentum: float, step_length: float) -> float:
    """A built-in example's opening rate. Links without rates rely on these, so they are fixed and not searched for."""
    if optimizer.is_adaptive:
        return rounded(step_length / optimizer.first_step(), 1)
    return rounded(with_momentum if optimizer.has_momentum else plain, 2)
