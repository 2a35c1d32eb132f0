"""What a move is worth, once the skill of the players who choose it is removed.

The names in `__all__` are the public interface. Each loads on first use, which keeps
`skillbias --help` quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skillbias.checks import compare_halves, games_needed, placebo_check
    from skillbias.errors import InputError, SkillBiasWarning
    from skillbias.games import Games
    from skillbias.players import player_skills
    from skillbias.plots import plot_values
    from skillbias.read import read_games
    from skillbias.values import move_values

__all__ = [
    "Games",
    "InputError",
    "SkillBiasWarning",
    "compare_halves",
    "games_needed",
    "move_values",
    "placebo_check",
    "player_skills",
    "plot_values",
    "read_games",
]

_HOMES = {
    "Games": "games",
    "InputError": "errors",
    "SkillBiasWarning": "errors",
    "compare_halves": "checks",
    "games_needed": "checks",
    "move_values": "values",
    "placebo_check": "checks",
    "player_skills": "players",
    "plot_values": "plots",
    "read_games": "read",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'skillbias' has no attribute {name!r}")
    return getattr(import_module(f"skillbias.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
