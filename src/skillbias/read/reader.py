"""`read_games`, the way in for every file and DataFrame."""

from collections.abc import Mapping, Sequence

from skillbias.errors import warn
from skillbias.games import Games
from skillbias.read.build import _games, _request
from skillbias.read.formats.files import Source
from skillbias.read.sheet import Request
from skillbias.support.commands import Refusal

Names = Sequence[str] | str | None


def read_games(
    source: Source,
    *,
    moves: Names | Mapping[str, Sequence[str]] = None,
    score: Names = None,
    rank: Names = None,
    won: Names = None,
    game: str | None = None,
    player: Names = None,
    order: str | None = None,
    where: Names | Mapping[str, object] = None,
    separator: str | None = None,
    date_order: str | None = None,
    title: Names = None,
    sheet: str | None = None,
    team: Names | bool = None,
    merge_spellings: bool = True,
    opponent: str | None = None,
    winners: Names = None,
    losers: Names = None,
    draw: str | None = None,
    names: Names = None,
    keep: Names | Mapping[str, Sequence[str]] = None,
    header: bool = True,
    encoding: str | None = None,
    depth: int | None = None,
) -> Games:
    """Read games from files or a DataFrame. What is not given is guessed: see docs/input.md.

    Parameters
    ----------
    source : DataFrame, path or list of paths
        A table, a PGN file, a log of plays, or a folder of them.
    moves, keep : str, list or dict, optional
        The columns that say what each player chose, and others to keep for each seat. With one row
        a game: {"deck": ["HomeDeck", "AwayDeck"]}.
    score, rank, won : str or list, optional
        The one result: a column, or with one row a game a column for each seat.
    game, player, opponent : str, optional
        The columns of ids and names. With one row a game, `player` lists a column for each seat.
        `opponent="none"` reads a log that does not name them.
    winners, losers, draw : str or list, optional
        The columns that hold those who won and lost, and one that marks a draw.
    names : str or list, optional
        Each seat's player, or a log's owner, where no column holds them.
    team : str, list or False, optional
        What teammates share. "none" or False means that everyone plays alone.
    order : str, optional
        The column that puts games in time, so that skill may drift. By default, `date`.
    where : str, list or dict, optional
        Keep the games in which some row meets each condition: "elo>=2000" or {"map": "Europe"}.
    separator, date_order, encoding : str, optional
        What stands between moves in a cell; "day-first", "month-first" or "year-first"; "cp1250".
    title, sheet : str, optional
        The titles to take from a log of plays (a list, or "all"), or the sheet of a workbook.
    depth : int, optional
        How many moves make a chess opening. By default, 1.
    header, merge_spellings : bool
        Whether the table has a header, and whether `Bo` and `BO` are one name.

    Returns
    -------
    Games
        Its `layout` says how it was read. What was set aside is warned of, and kept in `notes`.

    Examples
    --------
    >>> table = pd.DataFrame({"Home": ["Ann", "Bo"], "Away": ["Bo", "Cy"], "HG": 2, "AG": [0, 3]})
    >>> sb.read_games(table, player=["Home", "Away"], score=["HG", "AG"]).layout.describe()
    'one row a game; players in Home and Away; higher HG or AG wins'
    """
    given = {name: value for name, value in locals().items() if name != "source"}
    request = _request(given)
    asked = {k: getattr(request, k) for k in given if getattr(request, k) != getattr(Request, k)}
    try:
        games = _games(source, request, asked)
    except Refusal as refusal:
        refusal.options = refusal.options and {k: given[k] for k in asked} | refusal.options
        raise
    warn(games.notes)
    return games
