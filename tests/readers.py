"""What the readers' tests share."""

import warnings

import pandas as pd

import skillbias as sb


def read(source, **options):
    """The games, where the notes are beside the point or are looked up in `notes`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sb.SkillBiasWarning)
        return sb.read_games(source, **options)


def said(games):
    return " ".join(games.notes)


def played(games):
    """Each game in order, as its players' names, sides, places and moves, whatever its id."""
    moves = games.moves["move"].to_numpy()
    names = games.rows["player"].astype(str)
    seats = zip(
        names,
        names.groupby(games.side).transform("min"),
        games.rows["score"].groupby(games.game).rank(),
        (tuple(sorted(moves[row > 0])) for row in games.made.toarray()),
        strict=True,
    )
    return [sorted(game) for _, game in pd.Series(list(seats)).groupby(games.game)]


def content(source, moves=("leader", "cards", "rush"), **options):
    """All that a fit sees of the games. Players are numbers, which their names do not affect."""
    games = read(source, moves=moves, **options)
    return {
        "game": games.game.tolist(),
        "side": games.side.tolist(),
        "player": games.player.tolist(),
        "place": games.rows["score"].groupby(games.game).rank().tolist(),
        "move": games.moves["move"].str.lower().tolist(),
        "made": games.made.toarray().tolist(),
        "ordered": games.ordered,
    }


def saved(folder, data, name="games"):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder / name
