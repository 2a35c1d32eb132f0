"""Every question in every world: `make grid`.

A *world* (worlds.py) gives games and their truth. A *question* (questions.py) gives claims about
them. marks.py turns many runs of one question in one world into a *cell* that passes or fails.
"""
