from .answers.summary import summary as summary
from .errors import InputError as InputError
from .errors import SkillBiasWarning as SkillBiasWarning
from .games import Games as Games
from .plots.dots import plot_values as plot_values
from .plots.grid import plot_matchups as plot_matchups
from .plots.lines import plot_career as plot_career
from .plots.lines import plot_trend as plot_trend
from .plots.tiers import plot_tiers as plot_tiers
from .plots.timing import plot_timing as plot_timing
from .questions.checks import compare_halves as compare_halves
from .questions.checks import games_needed as games_needed
from .questions.checks import placebo_check as placebo_check
from .questions.combos import combo_values as combo_values
from .questions.groups import values_by as values_by
from .questions.matchups import matchup_values as matchup_values
from .questions.players import player_moves as player_moves
from .questions.players import player_skills as player_skills
from .questions.timing import timed_values as timed_values
from .questions.values import move_values as move_values
from .read import read_games as read_games
from .report import write_report as write_report

__version__: str
