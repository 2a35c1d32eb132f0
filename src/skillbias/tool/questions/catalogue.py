"""Every question under its command's name. The command line and the report both ask here, so a
result's `options` always give it again."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from skillbias.errors import InputError, naming
from skillbias.games import Games
from skillbias.support.words import fold
from skillbias.tool.fit.design import FORM
from skillbias.tool.questions import cautions, players, request, seats, versions
from skillbias.tool.questions.allowances import COMFORT
from skillbias.tool.questions.combos import combos
from skillbias.tool.questions.groups import by_level
from skillbias.tool.questions.matchups import matchups
from skillbias.tool.questions.study import Study
from skillbias.tool.questions.timing import timed_from
from skillbias.tool.questions.values import analyse
from skillbias.tool.results.result import Kind, Result

FITTING = ["controls", "fixed_skill", "min_games", "outcome", "version"]  # the options of a `Study`
DEFAULTS = {"min_games": 10, "outcome": "win", "win_chances": "auto"}


class Questions:
    """Of some games. Questions with the same `FITTING` options share their fits."""

    def __init__(self, games: Games) -> None:
        self.games = games
        self._studies: dict[str, Study] = {}

    def ask(self, command: str, in_full: bool = True, **options: Any) -> Result:
        """Unless it is `in_full`, slow columns that only `--details` shows may be left empty."""
        result = self._ask(command, in_full, _stated(options))
        is_of_a_version = result.version and result.kind == Kind.VALUES and command == "values"
        return self.with_scores(result) if is_of_a_version else result

    def _ask(self, command: str, in_full: bool, options: dict[str, Any]) -> Result:
        if command == "players":
            result = players.answer(self.games, in_full=in_full, **options)
        else:
            version = request.version_for(self.games, options.get("by"), options.get("version"))
            study = self.study(**options | {"version": version})
            with naming(study.version and f"In version {study.version.name}"):
                result = self._of_moves(command, study, in_full, options)
            notes = [*cautions.about_the_games(study.recorded, study.fixed_skill), *result.notes]
            result = replace(result, notes=tuple(dict.fromkeys(notes)))
        return replace(result, options=options)

    def with_scores(self, values: Result) -> Result:
        """With the same by the scores, if there are real ones, and with what the latest version
        changed. That is tested just once: by the scores if possible, for they say more."""
        options, related = dict(values.options), {}
        if not values.unit.is_margin:
            with suppress(InputError):
                related["scores"] = self._ask("values", False, options | {"outcome": "margin"})
        if values.version and not (values.facts["too_new"] or "version" in options):
            options = dict(related.get("scores", values).options) | {"by": versions.CHANGE}
            related["change"] = self._ask("values", False, options)
        return replace(values, related=related)

    def study(self, **options: Any) -> Study:
        fitting = _stated({name: options.get(name) for name in FITTING})
        if str(fitting) not in self._studies:
            self._studies[str(fitting)] = Study(self.games, **fitting)
        return self._studies[str(fitting)]

    def _of_moves(self, command: str, study: Study, in_full: bool, options: dict) -> Result:
        own = {name: value for name, value in options.items() if name not in FITTING}
        if command == "timing":
            return timed_from(study, **own)
        if command == "values" and "by" in own:
            return by_level(study, own["by"], only=own.get("only"), against=own.get("against"))
        if command == "values":
            return analyse(study, with_paper=in_full, **own)
        if command == "matchups":
            return matchups(study, **own)
        return combos(study, **own) if command == "combos" else _seats(study)


def _stated(options: dict[str, Any]) -> dict[str, Any]:
    """Without those that are as by default. The events may be a whole table."""
    return {
        name: value
        for name, value in options.items()
        if name == "events" or (value not in (None, [], DEFAULTS.get(name)) and value is not False)
    }


def _seats(study: Study) -> Result:
    """The values of the seats, from the first column that holds them."""
    games = study.games
    columns = [name for name in study.seats if name in games.rows and name != seats.SIZE]
    if not columns:
        raise InputError("No column says where each side sat, or who started. Add one named seat.")
    # A move that belongs to one seat, as an opening does to a colour, would hide its worth.
    allowed = {*map(fold, games.rows), FORM} - {fold(columns[0])}
    study = study.with_controls([name for name in study.asked if fold(name) in allowed])
    study = study.without_terms(COMFORT).with_moves(*seats.as_moves(games, columns[0]))
    result = analyse(study.in_its_version(), with_paper=False, with_preference=False)
    return replace(result, facts={**result.facts, "of": columns[0]})
