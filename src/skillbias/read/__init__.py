"""Files and DataFrames -> `Games`."""

from skillbias.read.build import read_games

__all__ = ["read_games"]
