"""What the pages say about each optimizer and schedule. Their rules are in gdcore."""

from typing import NamedTuple

from gdcore.numerals import rounded
from gdcore.optimizers import FIRST_ORDER, Optimizer
from gdview.settings.recipes import name_of


class About(NamedTuple):
    title: str
    text: str  # its idea, when it helps, what it costs
    #: One coordinate's update. Every {name} is a key of `Run.details`.
    working: tuple[str, ...]


_VELOCITY = "v = {beta} × {velocity_before} + {gradient} = {velocity}"
_SCALED_STEP = "new = {before} − {rate} × {gradient} / (√{square} + {epsilon}) = {after}"
_MEAN_SQUARE = "s = {beta} × {square_before} + (1 − {beta}) × ({gradient})² = {square}"
_ALONG_D = "new = {before} − {rate} × {direction} = {after}"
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
        (_MEAN_SQUARE, _SCALED_STEP),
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
    "adadelta": About(
        "Adadelta",
        "RMSprop that also remembers how long its own steps were, and scales the next one to match. It was made to "
        "need no rate. But it starts with tiny steps, so on a small problem it wants a rate far above 1.",
        (
            _MEAN_SQUARE,
            "d = {gradient} × √({square_step_before} + {epsilon}) / √({square} + {epsilon}) = {direction}",
            "u = {beta} × {square_step_before} + (1 − {beta}) × ({direction})² = {square_step}",
            _ALONG_D,
        ),
    ),
    "newton": About(
        "Newton",
        "Fit a parabola to the loss, from its gradient and its Hessian, and jump to where that is level. One step "
        "solves any quadratic, however narrow. The Hessian is expensive, and where the loss curves downwards the "
        "level point is a maximum or a saddle.",
        (_ALONG_D,),
    ),
    "bfgs": About(
        "BFGS",
        "Newton's method without the Hessian: it learns the curvature from how the gradient changes between steps. "
        "Its direction is always downhill, but its first steps can be far too long, so it is used with a line search.",
        (_ALONG_D,),
    ),
}

RACER_TITLES = {name: each.title for name, each in ABOUT.items()}
#: Those that a deep network can afford.
OPTIMIZER_TITLES = {name: ABOUT[name].title for name in FIRST_ORDER}
SEARCH_TITLES = {"none": "None", "backtracking": "Backtracking", "exact": "Exact"}
SEARCHES = (
    "A **line search** chooses each step's length by trying some, starting with the rate. **Backtracking** multiplies "
    "the length by beta until the loss falls by at least alpha times what the gradient promised. The **exact** search "
    "goes to a lowest point along the line. Where the direction points uphill there is nothing to find, so the step "
    "is taken at the rate."
)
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
    if optimizer.uses_curvature:
        return 1.0
    if optimizer.is_adaptive:
        return rounded(step_length / optimizer.first_step(), 1)
    return rounded(with_momentum if optimizer.has_momentum else plain, 2)
