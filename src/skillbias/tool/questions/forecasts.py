"""Who wins the next game, and what should a player pick? The model is in strength.py."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from skillbias.errors import InputError
from skillbias.games import Games
from skillbias.support.arrays import indicator
from skillbias.support.words import as_list, fold
from skillbias.tool.fit.intervals import Z95
from skillbias.tool.questions import fixtures, titles, versions
from skillbias.tool.questions.request import Names, require_games
from skillbias.tool.questions.strength import AHEAD, CHOICES, SEAT, SKILL, Sides, strength_in
from skillbias.tool.results.result import Kind, Result

HELD_OUT = 0.3  # the share of the games, the latest, on which the scale is found
SCALE_SPREAD = 0.15  # how far from 1 the scale usually is
LEFT_OUT = 0.025  # the variance of all in a side's strength that the model has no term for
UNSEEN = 6  # over the number of games, it adds what is too small for so few to show


def fit_model(games: Games) -> "Forecaster":
    """Fit the chance of winning to skill, experience, seats, choices and matchups.

    Parameters
    ----------
    games : Games
        From `read_games`. It need have no moves. There is nothing to tune.

    Returns
    -------
    Forecaster
        With `predict` and `picks`.

    Examples
    --------
    >>> next_game = pd.DataFrame({"game": 1, "player": ["Fay", "Gus"], "faction": ["Nomads", ""]})
    >>> (sb.fit_model(club).predict(next_game)["chance"] > 0.5).tolist()
    [True, False]
    """
    return Forecaster(games)


class Forecaster:
    def __init__(self, games: Games) -> None:
        require_games(games)
        titles.require_one(games, "A forecast")
        self.model = strength_in(games)
        self.left_out = LEFT_OUT + UNSEEN / len(games)
        self.column = self.model.matched or next(iter(self.model.choices), None)  # to pick from
        self.offered = self.model.columns.get(self.column or "", np.arange(0))
        self.offered = self.offered[~versions.dropped(games)[self.offered]]
        version = versions.chosen(games, None) if len(games.moves) else None
        self._facts: dict[str, object] = {"too_new": version.too_new} if version else {}

    def __repr__(self) -> str:
        return f"Forecaster({self.model.games.summary})"

    def predict(self, next_games: pd.DataFrame, new: Names = None) -> pd.DataFrame:
        """The same rows, with their side's `chance` of coming first, between `low` and `high`.

        The rows have `game`, `player` and, where they are known, `team`, the choices and the seat.
        `from_skill`, `from_seat` and `from_choices` add up to the chance, less an even one. An
        unknown player is a newcomer; list them in `new` if their name is near a known one.
        """
        return self.forecast(next_games, new).table()

    def picks(self, player: str, against: Names, new: Names = None) -> pd.DataFrame:
        """A player's `chance` with each `move`, best first, and their `games` with it.

        `against` names each opponent, as "Bo", who then chooses as lately, or as "Bo=Pirates".
        `gain` is over the player's own usual choice, between `gain_low` and `gain_high`.
        """
        others = [against] if isinstance(against, int) else as_list(against)
        return self.options(fixtures.from_words(self.model, [player, *others]), 0, new).table()

    def forecast(self, table: pd.DataFrame, new: Names = None) -> Result:
        model = self.model
        sides, notes = fixtures.as_sides(model, table, as_list(new))
        numbers, _ = self._chances(sides, model.now, self.scale)
        rows = table.assign(**{name: each[sides.side] for name, each in numbers.items()})
        headers = {name: name.lower() for name in table if str(name).lower() in ("game", "player")}
        rows = rows.rename(columns=headers)
        rows = rows.assign(game=rows.get("game", 1))
        shown = [name for name in [*model.columns, *model.seats] if name in rows]
        return Result(Kind.FORECAST, rows, notes=tuple(notes), facts=self._facts | {"shown": shown})

    def options(self, table: pd.DataFrame, row: int, new: Names = None) -> Result:
        """The picks of one row's player, in a table of one game."""
        model, games = self.model, self.model.games
        if not self.column:
            raise InputError("A pick needs a column from which each player takes one move.")
        moves = self.offered
        if (indicator(games.game).T @ games.made_in(moves)).max() < 2:  # no two may take the same
            taken = table.drop(index=row).get(self.column, pd.Series()).map(fold)
            is_free = ~games.moves["move"][moves].map(fold).isin(taken)
            moves = moves[is_free] if is_free.any() else moves
        names = games.moves["move"][moves].to_numpy()
        # The game once for each move, and once more with the choice left open.
        tried = pd.concat([table.assign(game=n) for n in range(len(moves) + 1)], ignore_index=True)
        is_own = tried.index % len(table) == row
        tried[self.column] = tried.get(self.column, pd.Series("", tried.index)).astype(object)
        tried.loc[is_own, self.column] = [*names, ""]
        sides, notes = fixtures.as_sides(model, tried, as_list(new))
        numbers, errors = self._chances(sides, model.now, self.scale)
        own = sides.side[is_own]
        rows = pd.DataFrame({name: numbers[name][own] for name in ("chance", "low", "high")})

        usual, chance = rows["chance"].iloc[-1], rows["chance"]
        reach = Z95 * np.sqrt(((errors[own] - errors[own[-1]]) ** 2).mean(axis=1))
        rows["gain"] = chance - usual
        rows["gain_low"] = expit(logit(chance) - reach) - usual
        rows["gain_high"] = expit(logit(chance) + reach) - usual
        played = (sides.who[[row]] @ model.past.who.T @ model.past.made).toarray()[0]
        rows = rows[:-1].assign(move=names, games=played[moves].astype(int))
        rows = rows[["move", "chance", "low", "high", "games", "gain", "gain_low", "gain_high"]]
        rows = rows.sort_values("chance", ascending=False, ignore_index=True)
        facts = {"player": str(table["player"].iloc[row]), "column": self.column}
        return Result(Kind.PICKS, rows, notes=tuple(notes), facts=self._facts | facts)

    @cached_property
    def scale(self) -> float:
        """What all strengths are multiplied by. It is the number that would have made the latest
        games' forecasts honest, had they been made from the games before."""
        model, games = self.model, self.model.games
        is_late = games.game >= (1 - HELD_OUT) * len(games)
        if not games.ordered or not is_late.any():
            return 1.0
        before = np.bincount(games.player, ~is_late).astype(int)
        side = games.side[is_late] - games.side[is_late][0]
        unseen = is_late[games.first_row]
        late = Sides(
            side,
            games.game_of_side[unseen] - games.game[is_late][0],
            model.past.who[is_late],
            before[games.player[is_late]] + AHEAD,
            model.past.seated[is_late],
            model.past.made[is_late],
        )
        numbers, _ = self._chances(late, model.latest_of(model.fit.worths(unseen)), 1)
        return slope(numbers["chance"], late.game, games.wins[unseen], SCALE_SPREAD)

    def _chances(
        self, sides: Sides, worths: np.ndarray, scale: float
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """For each side, the numbers of a forecast, and draws of the error in its lead."""
        model, game = self.model, sides.game
        design, in_game = model.design(sides), indicator(game)
        n = np.bincount(game)[game]
        # Doubt has two parts: the draws, and what no game has shown yet, such as a newcomer.
        errors = design @ worths[:, 1:]
        errors -= in_game @ (in_game.T @ errors) / n[:, None]
        scatter = (errors**2).mean(axis=1)
        is_new = sides.who.sum(axis=1) == 0
        unshown = design.power(2) @ model.since + self.left_out
        unshown += model.as_members(sides.side).power(2) @ is_new * model.fit.variance[0]
        in_all = np.bincount(game, unshown)[game]
        of_lead = (n / (n - 1)) ** 2 * scatter + unshown + (in_all - unshown) / (n - 1) ** 2
        # Averaged over the doubt in the gap between two sides, a chance is nearer to even.
        of_gap = 2 * (np.bincount(game, scatter)[game] / (n - 1) + in_all / n)
        caution = np.sqrt(1 + np.pi * of_gap / 8)

        strength, chance, parts = np.zeros(len(game)), 1 / n, {}
        for part in SKILL, SEAT, CHOICES:
            strength += scale * design @ (worths[:, 0] * (model.part == part))
            before, chance = chance, shares(strength / caution, game)
            parts[f"from_{part}"] = chance - before
        lead, reach = logit(shares(strength, game)), Z95 * np.sqrt(of_lead)
        numbers = {"chance": chance, "low": expit(lead - reach), "high": expit(lead + reach)}
        return numbers | parts, errors * (n / (n - 1))[:, None]


def shares(strength: np.ndarray, game: np.ndarray) -> np.ndarray:
    """Each side's chance of coming first."""
    odds = np.exp(strength)
    return odds / np.bincount(game, odds)[game]


def slope(chance: np.ndarray, game: np.ndarray, won: np.ndarray, spread: float = 100) -> float:
    """The calibration slope: the power to which chances are best raised. 1 is right, and less is
    too bold. It has a normal prior about 1, with that `spread`."""
    strength, power = np.log(chance), 1.0
    won = won / np.bincount(game, won)[game]
    for _ in range(12):  # Newton's method
        expected = shares(power * strength, game)
        lead = strength - np.bincount(game, expected * strength)[game]
        step = (won @ lead + (1 - power) / spread**2) / (expected @ lead**2 + 1 / spread**2)
        power += np.clip(step, -0.5, 0.5)
    return float(power)
