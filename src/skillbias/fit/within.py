"""`within`: least squares of y - 1/2 = c d + skill(first) - skill(second) over all pairs.

Each move is fitted alone. By Frisch-Waugh-Lovell, c is the slope between what skills and
controls leave unexplained of the result and of the move. docs/method.md derives the rest.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from skillbias.arrays import dots, indicator, positions, ratio
from skillbias.errors import InputError, find
from skillbias.fit.solver import Operator, by_blocks, conjugate_gradients, preconditioner
from skillbias.games import Games
from skillbias.words import fold

FIRST_PERIOD = (
    16  # games before a player first gets a new skill; each later period is twice as long
)
BLOCK = 20  # a player's consecutive games that may depend on each other
MOST_LEVELS = 12  # a numeric control with more values than this is a quantity, not a category
Z95 = float(special.ndtri(0.975))


def contrasts(games: Games) -> sparse.csr_array:
    """A matrix H with n - 1 rows for a game of n, on which least squares equals that on its pairs.

    These are Helmert's contrasts, scaled so that |Hx|^2 is the sum over pairs of (x_a - x_b)^2.
    In a game of two, the one contrast is the pair itself.
    """
    later = np.flatnonzero(positions(games.game))
    before = positions(games.game)[later]
    line = np.repeat(np.arange(len(later), dtype=np.int32), before + 1)
    seat = positions(line)
    weight = np.where(seat < before[line], 1.0, -before[line])
    weight *= np.sqrt(games.size[later] / (before * (before + 1)))[line]
    column = ((later - before)[line] + seat).astype(np.int32)
    return sparse.csr_array((weight, (line, column)))


def skill_units(games: Games, drift: bool) -> np.ndarray:
    """For each row, which skill it uses: its player's, or its player's in that period."""
    if not drift:
        return games.player
    period = np.log2(games.experience // FIRST_PERIOD + 1).astype(int)
    return pd.factorize(games.player * 64 + period, sort=True)[0]


def control_columns(games: Games, names: Sequence[str]) -> sparse.csr_array:
    """Rows x terms: a term for each category, quantity or move that is controlled for."""
    others = [name for name in games.rows if name not in ("game", "player", "score")]
    terms = [sparse.csr_array((len(games.game), 0))]
    for asked in names:
        if fold(asked) in ("game", "player", "score"):
            raise InputError(f"{asked!r} cannot be a control: the fit uses it already.")
        name = find(asked, [*others, *games.moves["group"].unique()], "control column")
        if name not in others:
            terms.append(games.made[:, np.flatnonzero(games.moves["group"] == name)])
            continue
        column = games.rows[name]
        if pd.api.types.is_numeric_dtype(column) and column.nunique() > MOST_LEVELS:
            column = column.astype(float).replace([np.inf, -np.inf], np.nan)
            scaled = ((column - column.mean()) / column.std()).fillna(0)
            terms.append(sparse.csr_array(np.column_stack([scaled, column.isna()])))
        else:
            labels = pd.factorize(column, use_na_sentinel=False)[0]
            if labels.max() >= max(MOST_LEVELS, len(labels) // 4):
                raise InputError(
                    f"The control {name!r} has {labels.max() + 1:,} different values in "
                    f"{len(labels):,} rows. A control needs a few categories, or only numbers."
                )
            terms.append(indicator(labels))
    return sparse.hstack(terms, format="csr", dtype=float)


def fit(games: Games, controls: sparse.csr_array, drift: bool) -> pd.DataFrame:
    """For each move: value (missing if it is not identified), se, low, high, p and converged."""
    helmert = contrasts(games)
    unit = skill_units(games, drift)
    units = indicator(unit)
    design = sparse.hstack([units, controls], format="csr")
    unexplained = _Residuals(helmert @ design, units.shape[1])
    result, result_converged = unexplained(helmert @ (games.surplus / games.size)[:, None], 1e-10)

    by_game = indicator(games.game[positions(games.game) > 0]).T.tocsr()
    by_game_with_result = (by_game * result.T).tocsr()
    dyadic = _dyadic(games)

    def sums(made: np.ndarray) -> dict[str, np.ndarray]:
        differences = helmert @ made.astype(float)
        spread = dots(differences, differences)
        # The error in the value is of second order in this tolerance.
        move, converged = unexplained(differences, 1e-6)
        evidence = by_game_with_result @ move
        weight = by_game @ np.square(move, out=move)
        information = weight.sum(axis=0)
        information[information <= 1e-7 * spread + 1e-12] = 0
        value = ratio(evidence.sum(axis=0), information)
        scores = evidence - value * weight
        return {
            "value": value,
            "information": information,
            "effective_games": ratio(information**2, dots(weight, weight)),
            "clustered": dots(scores, scores),
            "dyadic": dyadic(scores),
            "if_worthless": dots(evidence, evidence),
            "converged": converged & result_converged,
        }

    table = by_blocks(sums, games.made, "Values")
    spare = helmert.shape[0] - unexplained.rank() - 1
    return _intervals(table, _effective_contrasts(games, unit), spare)


def naive(games: Games, controls: sparse.csr_array) -> np.ndarray:
    """The same regression without skills."""
    helmert = contrasts(games)
    unexplained = _Residuals(helmert @ controls, players=0)
    result = unexplained(helmert @ (games.surplus / games.size)[:, None], 1e-10)[0]

    def slope(made: np.ndarray) -> dict[str, np.ndarray]:
        move = unexplained(helmert @ made.astype(float), 1e-8)[0]
        return {"naive": ratio((move * result).sum(axis=0), dots(move, move))}

    return by_blocks(slope, games.made, "Naive values")["naive"].to_numpy()


class _Residuals:
    """Takes from any columns the part that a design explains. Its first columns are players."""

    def __init__(self, design: sparse.csr_array, players: int) -> None:
        varies = np.flatnonzero(design.power(2).sum(axis=0) > 1e-12)
        self.design = design[:, varies] if len(varies) < design.shape[1] else design
        self.transpose = self.design.T.tocsr()
        self.normal = self.transpose @ self.design
        self.players = players
        self.precondition = preconditioner(self.normal, players)

    def __call__(self, columns: np.ndarray, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
        target = self.transpose @ columns
        effects, converged = conjugate_gradients(
            self.normal.dot, self.precondition, target, tolerance
        )
        columns -= self.design @ effects
        return columns, converged

    def rank(self) -> int:
        """One skill in each pool of players is free. Controls are counted in full, to be safe."""
        laplacian = self.normal[: self.players, : self.players]
        return self.design.shape[1] - connected_components(laplacian, connection="strong")[0]


def _dyadic(games: Games) -> Operator:
    """Scores by game -> the sum of s_g s_h over all games g, h that share a player's block."""
    block = pd.factorize(games.player.astype(np.int64) << 32 | games.experience // BLOCK)[0]
    by_block = (indicator(block).T @ indicator(games.game)).tocsr()
    by_game = by_block.T.tocsr()
    # Squaring each block's sum counts two games once for every block that they share.
    parts = []
    for start in range(0, len(games), 50_000):
        shared = by_game[start : start + 50_000] @ by_block
        shared.data -= 1
        shared.eliminate_zeros()
        parts.append(shared.copy())
    excess = sparse.vstack(parts, format="csr")

    def total(scores: np.ndarray) -> np.ndarray:
        blocks = by_block @ scores
        return dots(blocks, blocks) - dots(scores, excess @ scores)

    return total


def _effective_contrasts(games: Games, unit: np.ndarray) -> float:
    """The number of contrasts, each discounted by the share of it that the skills use up.

    A newcomer's only game is fitted exactly: it costs a degree of freedom, but is no evidence
    either. Counting it in full would make intervals too wide where players have few games.
    """
    lines = np.bincount(games.game) - 1
    left = np.clip(1 - np.bincount(games.game, 1 / np.bincount(unit)[unit]) / lines, 1e-9, 1)
    return float((lines * left).sum() ** 2 / (lines * left**2).sum())


def _intervals(sums: pd.DataFrame, lines: float, spare: int) -> pd.DataFrame:
    """Standard errors, intervals and p-values, given the degrees of freedom to `spare`."""
    information = sums["information"].where((sums["information"] > 0) & (spare > 0))
    value = sums["value"].where(information.notna())
    # Fitting skills moves part of a game's scatter into its players' other games. The dyadic sum
    # takes that part in again, so only the sum by game needs the degrees of freedom restored.
    inflation = max(lines / max(spare, 1), 1)
    variance = np.maximum(inflation * sums["clustered"], sums["dyadic"])
    # An unbroken run of wins has no scatter, but is no certainty: Wilson's interval is the floor.
    se = np.maximum(np.sqrt(variance) / information, Z95 / (information + Z95**2))
    margin = se * special.stdtrit(np.clip(sums["effective_games"] - 1, 1, max(spare, 1)), 0.975)
    # The test takes its scatter about 0, not about the estimate, so that luck in a rare move
    # cannot give a tiny p-value. That is what keeps a scan of thousands of moves honest.
    widening = ratio(variance.to_numpy(), sums["clustered"].to_numpy(), inflation)
    null_se = np.sqrt(widening * sums["if_worthless"]) / information
    return pd.DataFrame(
        {
            "value": value,
            "se": se,
            "low": value - margin,
            "high": value + margin,
            "p": 2 * special.ndtr(-value.abs() / np.maximum(null_se, se)),
            "converged": sums["converged"],
        }
    )
