"""Files and DataFrames -> `Games`."""

from skillbias.read.reader import read_games

__all__ = ["read_games"]
