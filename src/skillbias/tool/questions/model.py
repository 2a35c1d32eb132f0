"""What is fitted: the games as they are valued, and all that is allowed for. See study.py."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias.errors import find
from skillbias.games import NO_RESULT, Games
from skillbias.support.arrays import indicator
from skillbias.support.words import as_list, count, fold
from skillbias.tool.fit import careers, design, habits, outcomes
from skillbias.tool.fit.beside import Beside
from skillbias.tool.fit.estimates import Fits
from skillbias.tool.fit.within import Regression
from skillbias.tool.questions import allowances, cautions, logs, seats, titles, versions
from skillbias.tool.questions.allowances import COMFORT, SKILL, Terms
from skillbias.tool.questions.request import Names, require_games
from skillbias.tool.results.notes import Note

MOST_BESIDE = 24  # terms; each is a dense column, so more are plain controls
# The least share of a term that must vary apart from the choice: see `Beside`. Whoever asks for a
# control wants it told from the choice, however little it varies.
LEAST, LEAST_IF_ASKED = 0.1, 0.005


class Model:
    """Games and options, checked once. It keeps its fits, so a second question repeats none."""

    def __init__(
        self,
        games: Games,
        controls: Names = None,
        fixed_skill: bool = False,
        min_games: int = 10,
        outcome: str = "win",
        version: str | None = None,
    ) -> None:
        require_games(games)
        self.asked = as_list(controls)
        self.is_plain = allowances.NOTHING in map(fold, self.asked)
        # The plain fit lets skill drift only if the order of play was stated.
        order_was_found = games.layout and "order" not in games.layout.asked
        self.fixed_skill = fixed_skill or bool(self.is_plain and order_was_found)
        self.min_games = min_games
        games = games if self.is_plain else games.with_blanks or games
        by_margin = find(outcome, ["win", "margin"], "outcome") == "margin"
        usable = outcomes.with_scores(games) if by_margin else games
        self.outcome = outcomes.score_difference(usable) if by_margin else outcomes.WIN
        self._without_scores = len(games) - len(usable)
        unknown = allowances.unrecorded(usable)
        found = seats.Seats({}, [], []) if self.is_plain else seats.find(usable)
        usable, self.seats, self._restating = found.added_to(usable), found.names, found.results
        unasked = [] if self.is_plain else [*games.controls, *self.seats, *unknown]
        asked = [name for name in self.asked if fold(name) != allowances.NOTHING]
        self.controls = list({fold(name): name for name in [*asked, *unasked]}.values())

        self.log = logs.find_log(usable)
        # Controls are looked up in `recorded`, whichever moves `games` has to be valued.
        self.recorded = self.log.games if self.log else usable
        self.games, self._origins = logs.by_chooser(self.log) if self.log else (usable, {})
        self._title = None if self.is_plain else titles.of_rows(usable)
        self.careers = self.recorded  # in which a player is someone new in each title
        if self._title is not None:
            self._split_by_title(self._title)
        version = version or (versions.ALL if self.is_plain else None)
        self.version = versions.chosen(usable, version, min_games)
        self._fits: dict[tuple[frozenset[object], bool], Fits] = {}
        self._switching: dict[int, careers.Switching] = {}
        # More columns to allow for: the standard ones, and any that a question has made.
        self._terms: Terms = {} if self.is_plain else self._standard_terms()
        self.made_before: sparse.csr_array | None = None  # players x moves, in earlier versions
        if self.version:
            self._keep_to(self.version.holds)
        if self.log and self.log.rating is not None:
            self._terms["ratings", SKILL] = logs.rating_terms(self.log, self.drifts)

    def with_moves(self, moves: pd.DataFrame, made: sparse.csc_array) -> Self:
        """The same games and fits, to value other moves: seats, placebos or events."""
        other = copy(self)
        other.games = replace(self.games, moves=moves, made=made)
        other._switching = {}
        other._origins = {}
        return other

    def in_its_version(self) -> Self:
        """After `with_moves`: those moves too are valued only in the version, if there is one."""
        other = copy(self)
        if self.version:
            other._fits, other._terms = {}, dict(self._terms)
            other._keep_to(self.version.holds)
        return other

    def with_controls(self, controls: Sequence[str]) -> Self:
        other = copy(self)
        other.controls = list({fold(name): name for name in controls}.values())
        return other

    def with_terms(self, name: str, by_side: sparse.csr_array, control: str = "") -> Self:
        """The same model, allowing for some more columns wherever it allows for `control`."""
        other = copy(self)
        other._terms = self._terms | {(name, control): by_side}
        other._fits = dict(self._fits)  # fits with these terms are freed with that model
        return other

    def without_terms(self, start: str) -> Self:
        """The same model, less the terms whose name starts so: they overlap with the question."""
        other = copy(self)
        other._terms = {k: own for k, own in self._terms.items() if not k[0].startswith(start)}
        return other

    def allows_for(self, column: str) -> bool:
        return self.source_of(column) in map(fold, self.controls)

    def source_of(self, group: str) -> str:
        """The recorded column that a group of moves comes from, as names are compared."""
        return fold(self._origins[group][0] if group in self._origins else group)

    def choosers(self, group: str) -> np.ndarray:
        """For each row, whether its player could make these moves. In a log, not everyone can."""
        everyone = np.ones(len(self.games.game), bool)
        return self._origins[group][1] if group in self._origins else everyone

    @property
    def drifts(self) -> bool:
        return self.games.ordered and not self.fixed_skill

    @property
    def allowed_for(self) -> str:
        """In one line, for the answer."""
        skill = "skill as it changes" if self.drifts else "skill"
        others = [name for name, control in self._terms if control == SKILL]
        others += ["blank results"] * (NO_RESULT in self.games.rows)
        line = allowances.in_words(self.recorded, skill, self.controls, others)
        if versions.of_rows(self.careers) is None:
            return line
        whole = "The players' skills are from" if self.version else "The games are of"
        return f"{line} {whole} all the versions."

    @property
    def counted(self) -> int:
        """The games whose moves are valued."""
        games = self.games
        return len(np.unique(games.game[self.version.holds])) if self.version else len(games)

    @property
    def doubts(self) -> list[Note]:
        """What concerns every row of every question."""
        doubts = [Note("log", self.log.note)] if self.log else []
        if self._without_scores:
            words = f"Set aside {count(self._without_scores, 'game')} with a score missing."
            doubts.append(Note("no_scores", words))
        if self.version and self.games.layout and not self.games.layout.order:
            words = "With no dates or ids, the versions go by their numbers, or else by their rows."
            doubts.append(Note("latest", words, "For another, add --version NAME."))
        return doubts + [cautions.BY_HABITS] * self._by_habits

    def fits(self, without: Sequence[str] = (), over_pairs: bool = False) -> Fits:
        """The regression that removes skill and the naive one, less some of the controls."""
        controls = [c for c in self.controls if fold(c) not in map(self.source_of, without)]
        games = self.recorded
        own = {key: terms for key, terms in self._terms.items() if key[1] in ["", SKILL, *controls]}
        key = frozenset([*map(fold, controls), *own]), over_pairs
        if key not in self._fits:
            equations = design.pairs(games) if over_pairs else design.contrasts(games)
            asked = design.control_columns(games, controls)
            others = [each for name, each in own.items() if SKILL not in name]
            naive = sparse.hstack([asked, *others], format="csr")
            self._fits[key] = Fits(
                within=self._regression(equations, [asked, *own.values()]),
                naive=Regression(games, equations, naive, outcome=self.outcome),
                beside=None if over_pairs else self._beside(equations, controls, own),
            )
        return self._fits[key]

    def _split_by_title(self, title: pd.Series) -> None:
        """Each title's moves become a group of their own."""
        self.careers = titles.apart(self.recorded, title)
        split = titles.apart(self.games, title)
        moves = split.moves.assign(group=split.moves["group"] + " in " + split.moves["title"])
        origins = {}
        for n, group, name in split.moves[["group", "title"]].drop_duplicates().itertuples():
            could = self.choosers(group) & (title == name).to_numpy()
            origins[moves["group"][n]] = self.source_of(group), could
        self._origins = origins
        self.games = replace(self.games, moves=moves.drop(columns="title"), made=split.made)

    def _keep_to(self, holds: np.ndarray) -> None:
        """Value only these rows' moves. In the others, each has a worth that is allowed for."""
        games = self.games
        made = sparse.csc_array(games.made.multiply(holds[:, None]) > 0, dtype=np.int8)
        self._terms["other versions", ""] = games.any_by_side(games.made - made)
        self._terms |= allowances.by_title(self.recorded, self.seats, pd.Series(holds))
        groups = games.moves["group"].unique()
        self._origins = {g: (self.source_of(g), self.choosers(g) & holds) for g in groups}
        kept = np.flatnonzero(np.diff(made.indptr))
        start = holds.argmax()
        who = indicator(games.player[:start], games.n_players)
        self.made_before = sparse.csr_array(who.T @ games.made[:start, kept])
        moves = games.moves.iloc[kept].reset_index(drop=True)
        self.games = replace(games, moves=moves, made=made[:, kept])

    def _standard_terms(self) -> Terms:
        found: Terms = {}
        if self._title is not None:
            found |= allowances.by_title(self.recorded, self.seats, self._title)
        if len(self.games.size) - len(self.games) < allowances.FEWEST:
            return found
        can_rate = not (self._by_habits or self.log)
        found |= allowances.for_skill(
            self.careers, self.seats, drifts=self.drifts, can_rate=can_rate
        )
        if not self.log:  # one person's main cannot be told from its worth
            found |= allowances.for_comfort(self.careers, self._choices)
        return found

    def _regression(self, equations: design.Equations, terms: list[sparse.sparray]) -> Regression:
        kind = habits.HabitRegression if self._by_habits else Regression
        controls = sparse.hstack(terms, format="csr", dtype=float)
        return kind(self.recorded, equations, controls, self._unit, outcome=self.outcome)

    def _beside(
        self, equations: design.Equations, controls: list[str], own: Terms
    ) -> Beside | None:
        """Comfort and the table's own columns may go with the choice, if there is one."""
        games = self.recorded
        free = [
            self.careers.made_in(moves)
            for name, moves in self._choices.items()
            if not self.allows_for(name)
        ]
        columns = [c for c in controls if fold(c) in map(fold, games.rows)]
        comfort = [each for key, each in own.items() if key[0].startswith(COMFORT)]
        beside = sparse.hstack([design.control_columns(games, columns), *comfort], format="csr")
        if self.is_plain or not free or not 0 < beside.shape[1] <= MOST_BESIDE:
            return None
        rest = [design.control_columns(games, [c for c in controls if c not in columns])]
        rest += [each for key, each in own.items() if not key[0].startswith(COMFORT)]
        with_choices = self._regression(equations, [*rest, *map(games.any_by_side, free)])
        is_asked = any(c in self.asked and fold(c) not in map(fold, self.seats) for c in columns)
        least = LEAST_IF_ASKED if is_asked else LEAST
        return Beside(self._regression(equations, rest), with_choices, beside, least)

    @cached_property
    def _unit(self) -> np.ndarray:
        return design.skill_units(self.careers, self.fixed_skill)

    @cached_property
    def _choices(self) -> dict[str, np.ndarray]:
        return allowances.choices(self.careers)

    @cached_property
    def _by_habits(self) -> bool:
        return habits.is_needed(self.games, self._unit)
