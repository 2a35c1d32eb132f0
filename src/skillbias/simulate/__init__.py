"""Simulated games whose true values are known.

Each simulator returns a `Simulation`. Its truth is the swap value, not the planted coefficient:
half the change in win chance when two players swap a choice, averaged over the pairs that differed.
"""

from skillbias.simulate.choices import duels
from skillbias.simulate.drafts import TEAM_POPULATIONS, teams
from skillbias.simulate.leagues import League, league
from skillbias.simulate.populations import POPULATIONS, population
from skillbias.simulate.toy import arctan_game, learners, students, toy_model
from skillbias.simulate.truth import Simulation

__all__ = [
    "POPULATIONS",
    "TEAM_POPULATIONS",
    "League",
    "Simulation",
    "arctan_game",
    "learners",
    "duels",
    "league",
    "population",
    "students",
    "teams",
    "toy_model",
]
