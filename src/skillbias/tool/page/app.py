"""The page from top to bottom. Streamlit runs this file again after each change.

It renders Markdown in labels and alerts, so users' words go only to `st.text`, `st.code`, tables
and the options of drop-downs.
"""

import sys
import traceback
import warnings
from pathlib import Path

import streamlit as st

from skillbias.errors import InputError, SkillBiasWarning
from skillbias.games import Games
from skillbias.support.words import count, some
from skillbias.tool.commands import as_flags, quoted
from skillbias.tool.page import form
from skillbias.tool.page.controls import LABELS, for_page
from skillbias.tool.page.files import Files, Options, is_usable, readings_of, report_of, table_of
from skillbias.tool.present.answers.phrases import as_text
from skillbias.tool.present.answers.summary import answer_of
from skillbias.tool.present.saved import plan_csv, tidy_csv
from skillbias.tool.questions import allowances, plans, players
from skillbias.tool.read.asking import require_contests
from skillbias.tool.read.build import games_from
from skillbias.tool.read.gate import objections_to
from skillbias.tool.read.guess.columns import draft
from skillbias.tool.read.readings import sample_of
from skillbias.tool.read.sentences import first_games
from skillbias.tool.read.sheet import PLAYS, Request, Sheet

EXAMPLE = Path(__file__).with_name("simulated-club.csv")
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
}
SCROLL = """<script>setTimeout(() => document.querySelector("#the-report").scrollIntoView(), 300)
</script>"""


def main() -> None:
    st.set_page_config("skillbias", layout="wide")
    st.title("What is each choice worth?", anchor=False)
    if not (files := choose_files()):
        return
    table, opening = show_table(files, remembered(files))
    st.header("Did we read it right?", anchor=False)
    # Another file or sheet may be another game, with other rules, whatever its headers.
    key = str((hash(tuple(files)), {**opening, "encoding": None}, [*table.frame]))
    if key not in st.session_state:
        if (reading := choose_reading(table, readings_of(files, **opening))) is None:
            return
        st.session_state[key] = form.answers_for(reading)
        if files[0][0] == EXAMPLE.name:
            st.session_state[key]["moves"] = "faction"
        st.rerun()
    sentences, questions = st.columns(2, gap="large")
    with questions:
        options = form.ask(table, st.session_state[key])
    with sentences:
        games = show_games(table, options and options | opening)
    if games:
        offer_report(files, games, st.session_state[key])
        offer_plan(games, st.session_state[key])


def choose_files() -> Files:
    label = "Drop a spreadsheet of your games here, or several. They stay on this machine."
    if uploads := st.file_uploader(label, accept_multiple_files=True):
        files = [(upload.name, upload.getvalue()) for upload in uploads]
        if len(files) == 1 or is_usable(files) or not is_usable(files[-1:]):
            return files
        # A file that failed before stays in the list, and must not stand in a later one's way.
        if bad := [file for file in files if not is_usable([file])]:
            st.text(f"Left out {some(dict(bad))}, which cannot be used. Drop it alone to see why.")
        return [file for file in files if file not in bad]
    names = [str(EXAMPLE)] if st.toggle("Or try the example club (simulated)") else sys.argv[1:]
    paths = [Path(name + end) for name in names for end in ("", "-wal")]  # SQLite's latest games
    return [(path.name, path.read_bytes()) for path in paths if path.exists()]


def remembered(files: Files) -> Options:
    """The answers on how to open these very files."""
    return st.session_state.setdefault(str(hash(tuple(files))), {})


def show_table(files: Files, answers: Options) -> tuple[Sheet, Options]:
    """The cells, and the keywords that open them."""
    preview, row = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        encoding = form.pick(answers, "encoding", LABELS["encoding"], ENCODINGS, blank="Guess")
        opening: Options = {"encoding": encoding} if encoding else {}
        table = table_of(files, **opening)
        if table.origin == PLAYS:
            plays = table_of(files, title="all", **opening).frame.groupby("title")["game"].nunique()
            plays = plays.sort_values(ascending=False, kind="stable")
            titles = {title: f"{title} ({count(n, 'play')})" for title, n in plays.items()}
            titles["all"] = "All titles"
            opening["title"] = form.pick(answers, "title", LABELS["title"], titles, blank=None)
        if len(table.sheets) > 1:
            sheets = {name: name for name in table.sheets}
            blank = None if table.sheet else "All that hold games"
            answers["sheet"] = answers.get("sheet") or table.sheet
            sheet = form.pick(answers, "sheet", LABELS["sheet"], sheets, blank=blank)
            opening |= {"sheet": sheet} if sheet else {}
        is_bare = not table_of(files, **opening).has_header
        label, key = "The table has no headers", f"bare {id(answers)} {is_bare}"
        if not table.origin and st.checkbox(label, is_bare, key=key, disabled=is_bare):
            opening["header"] = False
    table = table_of(files, **opening)
    cells = table.frame.iloc[:200, :200].astype("string").fillna("")
    preview.dataframe(cells.apply(lambda column: column.str[:200]), height=180)
    return table, opening


def choose_reading(table: Sheet, readings: list[Options]) -> Options | None:
    if not readings:
        require_contests(sample_of(table))
    if len(readings) < 2:  # if none passes, begin with what the headers say
        return readings[0] if readings else draft(table, Request()).keywords()
    st.info("Several readings fit, and they disagree. Take the best: you can correct it next.")
    for number, reading in enumerate(readings, 1):
        games = games_from(sample_of(table, reading.get("game")), reading)
        box = st.container(border=True)
        box.text("\n".join([games.layout.describe(), *first_games(games, with_scores=True)]))
        if box.button(f"Take reading {number}"):
            return reading
    return None


def show_games(table: Sheet, options: Options | None) -> Games | None:
    if options is None:
        st.info("Answer the questions on who played and who won, and the games will appear here.")
        return None
    try:
        with st.spinner("Reading the games"):
            games = games_from(table, options)
    except InputError as error:
        complain("These answers do not fit the table. Change or add one.", error.args[0])
        return None
    st.container(border=True).text("\n".join(first_games(games, with_scores=True)))
    st.text(f"{games.summary}. {games.layout.describe()} {games.layout.tally}")
    if doubts := objections_to(games):
        st.warning("This reading looks wrong. The notes below say why.")
    for note in games.notes:
        st.text(for_page(note))
    if not games.ordered:
        st.caption("If a column holds the dates, pick it under *Teams, dates and more*.")
    if doubts and not st.checkbox("It is right all the same", key=str((id(table), options))):
        return None
    return games


def offer_report(files: Files, games: Games, answers: Options) -> None:
    st.header("The report", anchor="the-report")
    columns = {name: name for name in games.rows if name not in ("game", "player", "score")}
    with st.expander("Heading, things to allow for, and events"):
        controls = form.pick(answers, "controls", "Allow for", columns, True)
        groups = {name: name for name in ("skill", "practice", "year", "players")} | columns
        options = {"by": form.pick(answers, "by", LABELS["by"], groups)}
        options["heading"] = form.typed(answers, "heading", "Heading")
        upload = st.file_uploader("A file of what happened during the games")
    always = st.session_state.setdefault("for every file", {})
    options["no_names"] = form.tick(always, "no_names", "Leave the players' names out")
    if options["no_names"]:
        options["allow"] = form.pick(answers, "allow", LABELS["allow"], _labels(games), True)
        st.caption(
            "This covers the report and its tier list. The tidy table and a plan do name players."
        )
    events = [(upload.name, upload.getvalue())] if upload else []
    options["events"] = upload and upload.name
    reading = games.layout.keywords()
    flags = as_flags(reading | options | {"control": controls})
    command = quoted(["skillbias", "report", *dict(files), *flags])
    if not len(games.moves):
        st.info("Until you say what they chose, the report only ranks the players.")
    wanted = (command, files, events)
    if is_new := st.button("Make the report", type="primary"):
        options |= {"controls": controls, "date_order": reading.get("date_order")}
        with st.spinner("Making the report", show_time=True):
            report = report_of(files, events, reading, options)
            st.session_state["made"] = wanted, report, tidy_csv(games)[0]
    made_for, report, table = st.session_state.get("made", (None, b"", b""))
    if made_for == wanted:
        buttons = st.container(horizontal=True)
        buttons.download_button("Save the report", report, "report.html", on_click="ignore")
        if not options["no_names"]:
            buttons.download_button("Save the tidy table", table, "tidy.csv", on_click="ignore")
        # Without a base of its own, the report's links to its sections would load this page.
        st.iframe(report.decode() + '<base href="about:srcdoc">', alt="The report")
        st.caption("Next time, this command makes it, in the folder that holds your file:")
        st.code(command, language=None, wrap_lines=True)
        if is_new:
            st.html(SCROLL, unsafe_allow_javascript=True)


def offer_plan(games: Games, answers: Options) -> None:
    if not (columns := list(allowances.choices(games))) or games.mostly_teams:
        return
    with st.expander("What to play next"):
        names = {name: name for name in sorted(map(str, players.names(games)))}
        present = form.pick(answers, "present", "Who will play?", names, True, "Those of late")
        more = st.number_input("How many games?", 1, plans.MOST_GAMES, 12)
        seats = st.number_input("How many seats?", 2, value=None, placeholder="As usual")
        if st.button("Plan the games"):
            try:
                result = plans.plan(games, columns[0], more, present, seats)
            except InputError as error:
                return complain("That cannot be planned.", error.args[0])
            st.text(as_text(" ".join(answer_of(result).sentences)))
            st.dataframe(result.rows, hide_index=True)
            label = "Save the plan, which names the players"
            st.download_button(label, plan_csv(result, games), "plan.csv", on_click="ignore")


def _labels(games: Games) -> dict[str, str]:
    """The choices and columns that a report could show."""
    names = [*games.moves["move"], *games.moves["group"], *games.rows.columns[3:]]
    return {name: name for name in names}


def complain(headline: str, message: str) -> None:
    st.error(headline)
    st.text(for_page(message))


if __name__ == "__main__":
    warnings.simplefilter("ignore", SkillBiasWarning)  # the page and the report show the notes
    try:
        main()
    except InputError as error:
        complain("That did not work.", error.args[0])
    except Exception as error:
        traceback.print_exc()  # for the terminal, and a bug report
        complain("That did not work. Try saving the file again as .xlsx or CSV.", repr(error))
