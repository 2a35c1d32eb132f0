"""Simulated games whose true values are known.

Each simulator returns a `Simulation`. Its truth is the swap value, not the planted coefficient:
half the change in win chance when two players swap a choice, averaged over the pairs that differed.
"""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so only `league` loads `tta`.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
