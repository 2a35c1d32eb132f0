"""The estimators: arrays in, arrays out. ../regression.py is their core on one page. Read it first.

The words that they share:

side         a team, or someone who plays alone. A *row* is one player in one game.
equation     one comparison between sides of a game: a row of the regression.
column       what is valued, as a number for each side: usually 1 if it made the move.
unit         which skill a row uses. A player has one, or one for each period of their career.
residualise  take from a column all that skills and controls explain. The *residual* is left.
information  the sum of a residualised column's squares. The larger, the surer its slope.
instrument   a column's stand-in, used only in habits.py. Elsewhere it is the column itself.
run          games in a row in which a player kept a choice.

The value is fitted by within.py, on the equations of design.py, with the errors of intervals.py.
estimates.py chooses which columns are fitted together. The other files each add one thing.
"""
