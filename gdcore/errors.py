"""The one error that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The text is a whole sentence, fit to show as it is."""
