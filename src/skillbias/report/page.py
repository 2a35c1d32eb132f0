"""Fill in the page, from the tables of sections.py and the words of sentences.py."""

import os
import re
from html import escape
from pathlib import Path
from typing import Any

import jinja2

import skillbias
from skillbias import text, verdicts
from skillbias.errors import SeriousNote, warn
from skillbias.games import Games
from skillbias.questions import cautions, logs, request, tiers
from skillbias.questions.study import Study
from skillbias.questions.timing import timed
from skillbias.read.events import read_events
from skillbias.read.formats.files import Source
from skillbias.read.layout import read_as
from skillbias.report import layout, sections, sentences
from skillbias.support.words import count, fold, printable
from skillbias.support.writing import check_place, write_whole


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
) -> Path:
    """Write one web page on the moves, the players and whatever else the games allow.

    Parameters
    ----------
    games, controls, fixed_skill, min_games, win_chances
        As for `move_values`. Without moves, the page ranks the players.
    path : str or Path
        The .html file. An old one is replaced only by a whole one.
    name : str
        What the page calls the games. If it or `path` says "simulated", so do the charts.
    no_names : bool
        Leave the players out of the page, for publishing it.
    by : str, optional
        As for `values_by`, which then gets a section.
    events, date_order : optional
        As for `timed_values`, which then gets a section.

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
    study = Study(games, controls, fixed_skill=fixed_skill, min_games=min_games)
    parts: dict[str, Any] = {"doubts": study.doubts}
    history = None if events is None else read_events(events, study.games, date_order=date_order)
    if len(games.moves):
        study, checked = sections.with_remedy(study, win_chances)
        parts |= checked | sections.about_moves(study, games, win_chances)
        parts["placebos"] = sentences.placebo_findings(parts["check"])
        parts["levels"], blanks = sections.for_whom(study, by)
        parts["doubts"] += blanks
    elif by:
        request.require_moves(games)
    if not no_names:
        parts |= sections.about_players(games, min_games)
    if history:
        parts["timing"] = timed(study, history).sort_values("value", ascending=False)
        if "moves" not in parts:
            parts["doubts"] += cautions.about_the_games(games, fixed_skill)
    of_events = history.notes if history else []
    warn(parts["doubts"] + of_events)

    page = _template().render(
        **parts,
        **_notes(games, name, [*games.notes, *of_events], parts["doubts"], names=not no_names),
        answers=_answers(study, parts),
        seats=sections.seats(study),
        games=games,
        controls=study.controls,
        drifts=study.drifts,
        simulated="simulated" in fold(f"{name} {path.name}"),
    )
    write_whole(path, page.encode("utf-8", "backslashreplace"))
    return path


def _answers(study: Study, parts: dict[str, Any]) -> list[str]:
    """The opening: what was found, then at once whatever puts it in doubt."""
    answers = []
    if "moves" in parts:
        moves, check = parts["moves"], parts["check"]
        answers += sentences.findings(moves[~moves["group"].str.startswith(logs.OPPONENTS)])
        if "mended" in parts:
            answers.append(sentences.remedy(parts["mended"], check))
        answers += sentences.placebo_findings(check[sentences.is_biased(check)])
        if parts["margins"] is not None and not study.log:
            answers += sentences.handicaps(parts["margins"])
    if "timing" in parts:
        answers.append(sentences.given_the_standing(parts["timing"]))
    if study.log:
        answers.append(escape(study.log.note))
    elif "players" in parts:
        in_teams = study.games.has_teams
        answers.append(sentences.strongest(parts["players"], study.min_games, in_teams=in_teams))
    if "moves" in parts:
        answers.append(sentences.enough_games(parts["advice"]))
    return answers


def _notes(
    games: Games, name: str, of_reading: list[str], doubts: list[str], *, names: bool
) -> dict[str, Any]:
    """The words that come from the reader or the user, and so may hold a player's name."""
    serious = [note for note in [*of_reading, *doubts] if isinstance(note, SeriousNote)]
    if of_reading and not names:  # they quote cells, in spellings that are no longer known
        of_reading = [
            f"This page leaves out {count(len(of_reading), 'note')} on what was set aside or "
            "merged, since notes may name players. `skillbias read FILE` shows them."
        ]
    players = [] if names else games.rows["player"].astype(str).unique()
    words = sorted((re.escape(p) for p in players if not p.isdigit()), key=len, reverse=True)
    a_player = re.compile(rf"(?<![^\W_])({'|'.join(words)})(?![^\W_])", re.IGNORECASE)

    def hide(note: str) -> str:
        return a_player.sub("…", note) if words else note

    return {
        "name": hide(name),
        "read_as": hide(read_as(games, names=names)),
        "serious": [hide(note) for note in serious],
        "notes": [*(of_reading or ["Every row of the file was used."]), *map(hide, doubts)],
    }


def _template() -> jinja2.Template:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("skillbias.report", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    pages.filters.update(points=text.points, printable=printable)
    pages.globals.update(
        layout=layout,
        differences=sentences.differences,
        count=count,
        rank_range=tiers.rank_range,
        version=skillbias.__version__,
        TIERS=tiers.TIERS,
        TIER_KEY=tiers.KEY,
        MEANINGS=verdicts.MEANINGS | verdicts.PAIR_MEANINGS,
        MOST_PLAYED=sections.MOST_PLAYED,
        WORDS=["verdict", "differs", "note"],
    )
    return pages.get_template("page.html")
