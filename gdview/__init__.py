"""What people see: scenes, the player, controls, links and the command line."""

from importlib import import_module
from typing import Any

__all__ = ["show"]


def __getattr__(name: str) -> Any:
    """`show` is loaded when it is asked for, so that the command line does not wait for it."""
    if name == "show":
        return import_module("gdview.hosts.notebook").show
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
