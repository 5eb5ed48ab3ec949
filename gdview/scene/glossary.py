"""The terms that explain themselves wherever they appear."""

import re

#: A term's spellings, with commas between, and what it means.
_TERMS = {
    "gradient descent": "A way to find good parameters: measure which way the loss falls, take a small step that way, and repeat.",
    "loss, losses": "One number for how wrong the model is. Lower is better. For a line, it is the mean of the squared errors.",
    "log loss": "The loss for a classifier. It is small when each row's own class is given a high probability.",
    "parameter, parameters": "A number that descent adjusts, such as a line's slope w or its intercept b.",
    "slope": "The w in y = wx + b: how much the line rises when x grows by 1.",
    "intercept": "The b in y = wx + b: the line's height where x is 0.",
    "gradient, gradients": "For each parameter, how fast the loss rises as that parameter grows. It points uphill, so descent steps the other way.",
    "learning rate, learning rates": "The number that the gradient is multiplied by to make a step. A larger rate takes longer steps.",
    "minimum, minima": "A place where the loss is lower than anywhere nearby. The gradient is zero there.",
    "local minimum": "A minimum that is not the lowest one. Descent cannot tell the difference.",
    "stability limit": "The learning rate above which the steps overshoot by more each time, so that descent cannot settle.",
    "converge, converges": "To reach a minimum and stay there. Here that means within 0.1% of the starting distance.",
    "diverge, diverges": "To move ever further from the minimum.",
    "overshoot, overshoots": "To step past the lowest point, and land on the other side.",
    "curvature, curvatures": "How quickly the gradient changes as you move. A narrow, steep bowl has a high curvature.",
    "condition number": "The highest curvature divided by the lowest. It is 1 for a round bowl, and large for a narrow valley.",
    "contour, contours": "A line through places with the same loss, like a height line on a map.",
    "standardised, standardising, standardise": "To standardise x, subtract its mean and divide by its standard deviation.",
    "centred, centring": "To centre x, subtract its mean.",
    "feature, features": "An input to the model: a column of x.",
    "batch, batches, mini-batch": "The rows of data that one step looks at.",
    "epoch, epochs": "One pass through all the rows of data.",
    "stochastic": "Random. Stochastic descent takes each step from rows picked at random.",
    "schedule": "A rule that changes the learning rate as the run goes on.",
    "optimizer, optimizers": "A rule for turning gradients into steps.",
    "momentum": "Keeping part of the last step, as a heavy ball does.",
    "hessian": "The table of a loss's second derivatives. It gives the curvature in every direction.",
    "line search": "Choosing a step's length by trying some along its direction.",
    "evaluation, evaluations": "Working out the loss, or its gradient, at one point. This is where the time goes.",
    "saddle": "Level ground that rises in one direction and falls in another.",
    "plateau": "Ground that is nearly level, though it is no minimum.",
    "convex": "Shaped like a bowl everywhere, so that any minimum is the lowest.",
    "decision boundary, boundary": "The places where the model finds both classes equally likely.",
    "penalty": "An extra loss for large weights, which keeps them small.",
    "correlated": "Two features are correlated if one tends to be high when the other is high, or when it is low.",
    "validation": "Rows that are held out from training, so that their loss shows how well the model does on new data.",
    "overfitting": "Fitting the noise in the training rows. Their loss falls, while the loss on new rows rises.",
    "underfitting": "Having a model too simple to follow the data, so that the loss stays high on all rows.",
    "degree": "The highest power of x in a polynomial. Degree 1 is a straight line.",
    "weight, weights": "A parameter that multiplies an input, as w does in y = wx + b.",
    "layer, layers": "One stage of a network. It takes the numbers from the stage before, and passes on new ones.",
    "activation": "The bend that a layer applies to its numbers, such as sigmoid, tanh or ReLU.",
    "clipping": "Shortening any gradient that is longer than a set length.",
    "overflow, overflows, overflowed": "To grow past the largest number that a computer can hold, about 1e308.",
}
MEANINGS = {spelling: meaning for names, meaning in _TERMS.items() for spelling in names.split(", ")}
#: The longest come first, so that "log loss" is one term. The player uses this pattern too.
PATTERN = rf"\b({'|'.join(sorted(MEANINGS, key=len, reverse=True))})\b"
_SPLITTER = re.compile(PATTERN, re.IGNORECASE | re.ASCII)


def parts(text: str, seen: set[str]) -> list[tuple[str, str]]:
    """The text in pieces, each with its meaning if it is a term that is not yet among those `seen`."""
    pieces = []
    for index, piece in enumerate(_SPLITTER.split(text)):
        meaning = MEANINGS[piece.lower()] if index % 2 else ""
        pieces.append((piece, "" if meaning in seen else meaning))
        seen.add(meaning)
    return pieces
