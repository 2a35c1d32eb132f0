"""What a move is worth, once the skill of the players who choose it is removed.

The names in `__all__` are the public interface. Each loads on first use, which keeps
`skillbias --help` quick. The docstrings' examples begin from::

    import skillbias as sb
    from skillbias import simulate
    from skillbias import tta

    club = sb.read_games("data/simulated-club.csv", moves="faction")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skillbias.errors import InputError as InputError
    from skillbias.errors import SkillBiasWarning as SkillBiasWarning
    from skillbias.games import Games as Games
    from skillbias.plots import plot_matchups as plot_matchups
    from skillbias.plots import plot_values as plot_values
    from skillbias.questions.checks import compare_halves as compare_halves
    from skillbias.questions.checks import games_needed as games_needed
    from skillbias.questions.checks import placebo_check as placebo_check
    from skillbias.questions.combos import combo_values as combo_values
    from skillbias.questions.groups import values_by as values_by
    from skillbias.questions.matchups import matchup_values as matchup_values
    from skillbias.questions.players import player_skills as player_skills
    from skillbias.questions.values import move_values as move_values
    from skillbias.read import read_games as read_games
    from skillbias.report import write_report as write_report

_HOMES = {
    "Games": "games",
    "InputError": "errors",
    "SkillBiasWarning": "errors",
    "combo_values": "questions.combos",
    "compare_halves": "questions.checks",
    "games_needed": "questions.checks",
    "matchup_values": "questions.matchups",
    "move_values": "questions.values",
    "placebo_check": "questions.checks",
    "player_skills": "questions.players",
    "plot_matchups": "plots",
    "plot_values": "plots",
    "read_games": "read",
    "values_by": "questions.groups",
    "write_report": "report",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'skillbias' has no attribute {name!r}")
    return getattr(import_module(f"skillbias.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
