"""Fill in the page, from the sections' tables and their answers."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

import skillbias
from skillbias.errors import SeriousNote, warn
from skillbias.games import Games
from skillbias.support.words import as_list, count, fold, noun, printable
from skillbias.tool.fit.batches import side_by_side
from skillbias.tool.present import tiers
from skillbias.tool.present.answers import phrases
from skillbias.tool.present.answers.players import OF_A_RECORD
from skillbias.tool.present.captions import game_of, scope_of
from skillbias.tool.present.report import layout, sections
from skillbias.tool.present.report.placebos import placebo_findings
from skillbias.tool.present.report.privacy import People
from skillbias.tool.present.report.sections import Section
from skillbias.tool.questions import cautions, checks, request, titles, versions
from skillbias.tool.questions.catalogue import Questions
from skillbias.tool.read.formats.files import Source
from skillbias.tool.read.layout import read_as
from skillbias.tool.results.notes import Note
from skillbias.tool.writing import check_place, write_whole


def write_report(
    games: Games,
    path: str | os.PathLike[str] = "report.html",
    controls: request.Names = None,
    *,
    fixed_skill: bool = False,
    min_games: int = 10,
    win_chances: str = "auto",
    name: str = "",
    no_names: bool = False,
    by: str | None = None,
    events: Source | None = None,
    date_order: str | None = None,
    heading: str | None = None,
    outcome: str = "win",
    version: str | None = None,
    only: request.Names = None,
    allow: request.Names = None,
) -> Path:
    """Write one web page on the moves, the players and whatever else the games allow.

    Parameters
    ----------
    games, controls, fixed_skill, min_games, win_chances, outcome, version, only
        As for `move_values`. Without moves, the page ranks the players.
    path : str or Path
        The .html file. An old one is replaced only by a whole one.
    name : str
        Where the games came from. If it or `path` says "simulated", so do the charts.
    no_names : bool
        Leave out the players, `name`, and any column that tells who someone is, for publishing.
    allow : str or list of str, optional
        Choices and columns that may be published, although they look like a player's name.
    by : str, optional
        As for `values_by`, which then gets a section.
    events, date_order : optional
        As for `timed_values`, which then gets a section.
    heading : str, optional
        The title of the page, and of the tier list's picture.

    Returns
    -------
    Path
        The file.

    Examples
    --------
    >>> sb.write_report(club, "club.html", name="A simulated club").name
    'club.html'
    """
    path = check_place(path, [".html", ".htm"])
    request.require_games(games)
    people = People(games, as_list(allow)) if no_names else None
    if people:
        games, by = people.without_their_columns(), people.if_fit_to_show(by)
    questions = Questions(games)
    fitting: dict[str, Any] = {
        "controls": as_list(controls),
        "fixed_skill": fixed_skill,
        "min_games": min_games,
        "version": version,
    }
    timing = fitting | {"events": events, "date_order": date_order}
    fitting["outcome"] = outcome
    study = questions.study(**fitting)
    if people:
        people.require_none_in([*games.moves.to_numpy().ravel(), *titles.names_in(games)])
        people.require_none_in(pd.Series(versions.of_rows(games)).dropna().unique())

    parts: dict[str, Any] = {}
    found: list[Section] = []
    if len(games.moves):
        found += sections.about_values(
            questions, fitting | {"win_chances": win_chances, "only": as_list(only)}
        )
        parts["details"] = layout.beyond(found[0].answer)
        placebos = 50 if len(games) < 5_000 else 12  # many games measure each one precisely
        by_wins = questions.study(**fitting | {"outcome": "win"})
        parts["placebos"] = placebo_findings(checks.placebo_means(by_wins, placebos))
    if events is not None:
        found.append(sections.ask(questions, "timing", "Events", "timing", **timing))
        if people:
            people.require_none_in(found[-1].answer.result.facts["standing"])
    if by:
        found.append(sections.ask(questions, "by", f"By {by}", "values", by=by, **fitting))
    # The players need none of the moves' fits.
    of_players, of_moves = side_by_side(
        lambda: [] if people else list(sections.about_players(questions, min_games)),
        lambda: [each for each in sections.about_moves(questions, fitting) if each.id != by],
        len(games.rows),
    )
    if of_players:
        parts["look_up"] = layout.look_up(games, of_players[0].answer.lines)
        parts["next_game"] = layout.next_game(games, of_players[0].answer.lines)
    notes = [*cautions.about_the_games(study.recorded, study.fixed_skill), *study.doubts]
    notes += [note for each in found for note in each.answer.result.notes if note.text]
    warn(dict.fromkeys(map(str, notes)))
    found += of_players + [each for each in of_moves if not (people and _seats_name(each, people))]

    page = _template().render(
        **parts,
        **_for_the_maker(games, list(dict.fromkeys(notes)), found, people),
        sections=found,
        games=games,
        opening=_opening(found, is_log=bool(study.log)),
        heading=heading or titles.only_one(games),
        game="" if people else game_of(games, name),
        scope=scope_of(games, people.are_in_column if people else lambda test: False),
        source="" if people else name,
        allowed_for="" if people and people.head_any(study.allowed_for) else study.allowed_for,
        version=study.version,
        drifts=study.drifts,
        mark=" (simulated)" * ("simulated" in fold(f"{name} {path.name} {heading}")),
    )
    write_whole(path, page.encode("utf-8", "backslashreplace"))
    return path


def _seats_name(section: Section, people: People) -> bool:
    """Whether it values seats by a column that tells who someone is."""
    result = section.answer.result
    return section.id == "seats" and (
        people.are_in_column(result.facts["of"]) or any(map(people.are_in, result.rows["move"]))
    )


def _opening(found: list[Section], *, is_log: bool) -> list[str]:
    """The main sections' own sentences, so that the opening cannot disagree with them."""
    answers = {section.id: section.answer for section in found}
    said = list(answers["moves"].sentences) if "moves" in answers else []
    if "timing" in answers:
        said += answers["timing"].sentences[:2]
    if "by" in answers:
        said += dict.fromkeys([answers["by"].sentences[0], answers["by"].sentences[-1]])
    if "players" in answers and not is_log:
        said.append(" ".join(answers["players"].sentences))
    leaders = [
        f"{phrases.name(section.answer.cells.iloc[0, 0])} at {printable(section.heading)}"
        for section in found
        if section.id == "titles" and section.answer.is_found
    ]
    return said + [f"Ahead so far: {', '.join(leaders)}."] * bool(leaders)


def _for_the_maker(
    games: Games, notes: list[Note], found: list[Section], people: People | None
) -> dict[str, Any]:
    """The notes and the commands. Those that come from the reader may hold a player's name."""
    of_reading = [*games.notes, *(note.text for note in notes if note.code == "events")]
    serious: list[str] = [note for note in of_reading if isinstance(note, SeriousNote)]
    doubts = [note for note in notes if note.code != "events"]
    reading = dict(sorted(games.layout.keywords().items())) if games.layout and not people else {}
    commands = [(section.id, section.command(reading)) for section in found]
    if people:
        doubts = [note for note in doubts if not people.head_any(str(note))]
        commands = [(id, words) for id, words in commands if not people.head_any(words)]
        left_out = (
            f"This page leaves out {count(len(of_reading), 'note')} on how the games were read, "
            "since notes may name players. `skillbias read FILE` shows them."
        )
        of_reading, serious = [left_out] * bool(of_reading), [left_out] * bool(serious)
    return {
        "read_as": "" if people else read_as(games),
        "serious": serious,
        "doubts": [note.text for note in doubts],
        "notes": [*(of_reading or ["Every row of the file was used."]), *map(str, doubts)],
        "commands": commands,
    }


@cache
def _template() -> jinja2.Template:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("skillbias.tool.present.report", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    pages.filters.update(printable=printable, noun=noun)
    pages.globals.update(
        layout=layout,
        tiers=tiers,
        as_html=phrases.as_html,
        count=count,
        release=skillbias.__version__,
        OF_A_RECORD=OF_A_RECORD,
    )
    return pages.get_template("page.html")
