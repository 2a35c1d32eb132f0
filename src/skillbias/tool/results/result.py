"""The `Result`, and the way from it to a DataFrame and back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from skillbias.errors import InputError, warn
from skillbias.games import move_names
from skillbias.support.words import listing, noun, some
from skillbias.tool.results.findings import with_ranges
from skillbias.tool.results.notes import Note

OPPONENTS = "opponent's "  # in one person's log, before the groups and moves that are not theirs


class Kind(StrEnum):
    """Each has the name of the function that asks it."""

    FORECAST = "predict"
    PICKS = "picks"
    PLAN = "plan_games"
    BACKTEST = "backtest"
    MATCHUPS = "matchup_values"
    COMBOS = "combo_values"
    EVENTS = "timed_values"
    HALVES = "compare_halves"
    LEVELS = "values_by"
    RECORD = "player_moves"
    VALUES = "move_values"
    PLAYERS = "player_skills"
    TEAMS = "team_skills"


ESTIMATE = "move games naive value low high finding"
# The columns that each kind is shown from. A table that has lost its `attrs` goes by the first.
COLUMNS = {
    Kind.FORECAST: "from_skill from_seat from_choices game player chance low high",
    Kind.PICKS: "gain_low gain_high move chance low high games",
    Kind.BACKTEST: "log_loss model se slope gain gain_se",
    Kind.MATCHUPS: f"against expected shrunk {ESTIMATE}",
    Kind.COMBOS: f"partner {ESTIMATE}",
    Kind.EVENTS: f"skill_removed {ESTIMATE}",
    Kind.HALVES: "stronger weaker all move differs",
    Kind.LEVELS: f"level group differs p change {ESTIMATE}",
    Kind.RECORD: "expected move games win_rate low high",
    Kind.VALUES: f"value group shrunk shrunk_low shrunk_high chance_best verdict {ESTIMATE} "
    "se preference preference_se to_settle",
    Kind.TEAMS: "team games chance chance_low chance_high",
    Kind.PLAYERS: "chance player games chance_low chance_high",
    Kind.PLAN: "game player",
}
ESTIMATES = [Kind.VALUES, Kind.LEVELS, Kind.MATCHUPS, Kind.COMBOS, Kind.EVENTS]
SUBJECTS = {Kind.PLAYERS: "player", Kind.FORECAST: "player", Kind.TEAMS: "team"}  # or else a move
SUBJECTS |= {Kind.BACKTEST: "model", Kind.PLAN: "player"}


class Unit(NamedTuple):
    """Chances of winning, as fractions, or margins in the game's own points."""

    is_margin: bool = False
    lowest_wins: bool = False

    @property
    def scale(self) -> int:
        """What turns a number into points."""
        return 1 if self.is_margin else 100


@dataclass(frozen=True, eq=False)
class Result:
    kind: Kind
    rows: pd.DataFrame
    unit: Unit = Unit()
    reference: str = ""  # the move that each value is set against, if not all the others
    version: str = ""  # of the game, if the values are for one of several
    by: str = ""  # what the rows' levels are of
    allowed_for: str = ""
    notes: tuple[Note, ...] = ()  # on the whole answer
    facts: Mapping[str, Any] = field(default_factory=dict)  # what else its sentences need
    options: Mapping[str, Any] = field(default_factory=dict)  # those that a command would give
    related: Mapping[str, "Result"] = field(default_factory=dict)  # that are told along with it

    def table(self, quiet: bool = False) -> pd.DataFrame:
        """What a public function returns. Whatever changes the meaning of a number is a column,
        which outlasts being saved. The rest is in `attrs`."""
        if not quiet:
            warn(map(str, self.notes), depth=2)
        meanings = {"outcome": "margin" * self.unit.is_margin, "lowest_wins": self.unit.lowest_wins}
        meanings |= {"reference": self.reference, "of_version": self.version}
        table = self.rows.drop(columns="remark", errors="ignore")
        table = table.assign(**{name: cell for name, cell in meanings.items() if cell})
        remarks = dict(zip(self.rows.get("note", ()), self.rows.get("remark", ()), strict=False))
        table.attrs = {"kind": str(self.kind), "by": self.by, "allowed_for": self.allowed_for}
        table.attrs |= {"facts": dict(self.facts), "remarks": remarks}
        return table

    @classmethod
    def of(cls, table: pd.DataFrame, *kinds: Kind) -> "Result":
        """From a question's table, which may have been filtered, added to or saved."""
        rows = table if isinstance(table, pd.DataFrame) else pd.DataFrame()
        rows = rows.reset_index([name for name in rows.index.names if name and name not in rows])
        attrs = getattr(table, "attrs", {})
        telling = (kind for kind, columns in COLUMNS.items() if columns.split()[0] in rows)
        kind = Kind(attrs["kind"]) if "kind" in attrs else next(telling, Kind.PLAN)
        if (kind == Kind.PLAN and not attrs) or (kinds and kind not in kinds):
            source = listing(kinds or [Kind.VALUES, "its like"], "or")
            raise InputError(f"This takes a question's table: call {source} first.")
        needed = COLUMNS[kind].split() + ["handicap"] * (kind == Kind.VALUES and "outcome" in rows)
        if lacking := [name for name in needed if name not in rows]:
            raise InputError(f"This table lacks {some(lacking)}. Keep all that {kind} gives.")
        if rows.empty and kind != Kind.RECORD:
            raise InputError("This table has no rows.")

        def stated(name: str) -> Any:
            cells = rows.get(name, pd.Series([""])).fillna("").unique()
            if len(cells) > 1:
                raise InputError(f"This table joins answers that differ in {name!r}. Take one.")
            return cells[0]

        words = rows.reindex(columns=["finding", "note", "codes"]).astype(object).fillna("")
        remark = words["note"].map(lambda note: attrs.get("remarks", {}).get(note, note))
        names = {name: rows[name].astype(str) for name in rows.filter(["group", "move", "against"])}
        rows = rows.assign(**words, **names, remark=remark).reset_index(drop=True)
        rows.attrs = {}
        return cls(
            kind,
            rows,
            unit=Unit(stated("outcome") == "margin", bool(stated("lowest_wins"))),
            reference=str(stated("reference")),
            version=str(stated("of_version")),
            by=attrs.get("by") or "level" * ("level" in rows),
            allowed_for=attrs.get("allowed_for", ""),
            facts=attrs.get("facts", {}),
        )

    @cached_property
    def lines(self) -> pd.DataFrame:
        """The rows as they are shown, each with its `name`, and an estimate `with_ranges`."""
        rows = self.rows.assign(name=self._names())
        rows = rows.assign(note=rows.get("note", ""), remark=rows.get("remark", ""))
        if self.kind not in ESTIMATES:
            return rows
        usual = rows["expected"] if self.kind == Kind.MATCHUPS else 0
        return with_ranges(rows, usual).assign(is_theirs=rows["move"].str.startswith(OPPONENTS))

    def _names(self) -> pd.Series:
        """'Ada', 'Troq vs Zane', 'Iron (cards)', 'seat 2'."""
        rows = self.rows
        subject = SUBJECTS.get(self.kind, "move")
        label = rows[subject].astype(str)
        if self.kind == Kind.MATCHUPS:
            return label + " vs " + rows["against"].astype(str)
        if self.kind == Kind.COMBOS:
            return label + " + " + rows["partner"].astype(str)
        if subject == "player":
            return label.mask(label.str.isdigit(), "player " + label)
        if "group" not in rows:
            return label
        group = rows["group"]
        is_theirs = group.str.startswith(OPPONENTS)
        has_columns = group[~is_theirs].nunique() > 1
        if has_columns and group.str.partition(" in ")[0].nunique() == 1:
            group = group.str.split(" in ", n=1).str[-1]  # the title
        full = move_names(rows.assign(group=group), always=has_columns).mask(is_theirs, label)
        return full.mask(label.str.isdigit(), group.map(noun) + " " + label)
