"""What a formula's variables are called, and their order. A name is one letter and any index: x, x₁, θ₀."""

from collections.abc import Iterable

_NAMES = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau phi chi psi omega"
GREEK = dict(zip(_NAMES.split(), "αβγδεζηθκλμνξρστφχψω", strict=True))
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
DIGITS = {subscript: digit for digit, subscript in SUBSCRIPTS.items()}
_PARTNERS = dict(zip("xywbuvamαβθ", "yxbwvubbβαφ", strict=True))


def ordered(names: Iterable[str]) -> tuple[str, ...]:
    """By letter and then by index, but with a weight before its intercept: w, b and m, c."""
    names = sorted(set(names), key=lambda name: (name[0], len(name), name))
    return tuple(names[::-1] if names and names[0][0] in "bc" and names[-1][0] in "mwθ" else names)


def partner(name: str) -> str:
    """The natural second variable beside this one."""
    if not name[1:]:
        return _PARTNERS.get(name, "y")
    index = int(name[1:].translate(DIGITS))
    return name[0] + str(index + 1 if index < 2 else index - 1).translate(SUBSCRIPTS)


def variable_latex(name: str) -> str:
    letter = next((f"\\{word}" for word, symbol in GREEK.items() if symbol == name[0]), name[0])
    return f"{letter}_{{{name[1:].translate(DIGITS)}}}" if name[1:] else letter
