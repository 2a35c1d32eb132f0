"""The questions. Each takes a world and gives `claims`, or None where it does not apply."""

import re

import numpy as np
import pandas as pd

import skillbias as sb
from skillbias.assembly import alone
from skillbias.tool.present.answers import moves, phrases, summary
from skillbias.tool.questions.catalogue import Questions
from skillbias.tool.results.findings import NEAR
from skillbias.tool.results.result import Result

NIL = 0.005  # a smaller true effect counts as none, so that to claim it is false
LARGE = 0.04  # a true effect of this size is there to be found
WITHHELD = "no verdict|is understated"  # notes that take a row's range back
UP = {"counters": 1, "synergy": 1, "countered": -1, "clash": -1, "good": 1, "bad": -1}


def claims(table, said, effect, truth=np.nan, unit=1):
    """A row for each of a table's. `said` is +1, -1 or 0 for the direction that it claims, `effect`
    is the truth about that, and `truth` what its range should hold."""
    note = table["note"] if "note" in table else pd.Series("", table.index, str)
    has_range = table["low"].notna() & ~note.str.contains(WITHHELD)
    effect, truth = (pd.Series(x, table.index, float) for x in (effect, truth))
    return pd.DataFrame(
        {
            "said": said != 0,
            "false": (said != 0) & (said * effect < NIL * unit),
            "range": has_range & truth.notna(),
            "held": has_range & truth.between(table["low"], table["high"]),
            "planted": effect.abs() >= LARGE * unit,
            "found": (effect.abs() >= LARGE * unit) & (said * effect > 0),
            "withheld": ~has_range & (note != ""),
        }
    )


def by_move(found, table):
    """With each row's move as its index, so that the worst move's coverage can be judged."""
    return found.set_axis(pd.Index(table["group"] + ": " + table["move"], name="move"))


def truth_of(world, question, table, *columns):
    """For each row. With nothing planted, or no entry, it is 0."""
    if question not in world.truth:
        return np.zeros(len(table))
    if world.truth[question].index.nlevels > len(columns):  # it differs from title to title
        columns = "group", *columns
    keys = table.set_index(list(columns)).index
    return world.truth[question].reindex(keys).fillna(0).to_numpy()


def applies(world, question):
    return len(world.games.moves) > 0 and (question in world.truth or not world.planted)


def direction(table):
    """What the `verdict` says of a value."""
    matters = table["verdict"].isin(["simple", "misleading", "difficult"])
    return table["verdict"].map(UP).fillna(np.sign(table["value"]).fillna(0) * matters)


def table_of_values(world, outcome="win"):
    if outcome not in world.answers:
        world.answers[outcome] = sb.move_values(world.games, world.controls, outcome=outcome)
    return world.answers[outcome]


def values(world):
    if not applies(world, "values"):
        return None
    table = table_of_values(world)
    truth = truth_of(world, "values", table, "move")
    found = claims(table, direction(table), truth, truth)
    if "preference" in world.truth:
        lean = truth_of(world, "preference", table, "move")
        verdict, agrees = table["verdict"], lean * table["value"] > 0
        found["false"] |= (verdict == "difficult") & (np.abs(lean) > LARGE)
        found["false"] |= ((verdict == "simple") & ~agrees) | ((verdict == "misleading") & agrees)
    return by_move(found, table)


def by_score(world):
    if not applies(world, "by score") or "players" not in world.truth:
        return None
    table = table_of_values(world, "margin")
    truth = truth_of(world, "by score", table, "move")
    found = claims(table, direction(table), truth, truth, unit=45)  # points of score in a win
    return by_move(found, table)


def findings(world):
    """What the screen and the tiers say of each move: its finding, and the range that is shown."""
    if not applies(world, "values"):
        return None
    table = Result.of(table_of_values(world)).lines
    truth = truth_of(world, "values", table, "move")
    said = table["is_found"] * np.sign(table["guess"]).fillna(0)
    found = claims(table.assign(low=table["least"], high=table["most"]), said, truth, truth)
    is_wrongly_average = (table["finding"] == "about average") & (np.abs(truth) > NEAR)
    found[["said", "false"]] = found[["said", "false"]].mask(is_wrongly_average, True, axis=0)
    return by_move(found, table)


def opening(world):
    """The sentences with which the report opens, read as text, beyond the `findings` themselves."""
    if not applies(world, "values"):
        return None
    table = table_of_values(world)
    answer = summary.answer_of(Result.of(table))
    sentences = list(answer.sentences)
    if "margin" in world.answers:
        sentences += moves.handicap(Result.of(world.answers["margin"]), answer.result)
    if "players" in world.answers:
        sentences += summary.answer_of(Result.of(world.answers["players"])).sentences
    words = phrases.as_text("\n".join(sentences))
    worth = pd.Series(truth_of(world, "values", table, "move"), table["move"])
    lean = world.truth.get("preference", None if world.truth else worth)

    holds = []
    for move, verb in re.findall(r"To make (\S+).* fair, (add|take)", words):
        holds.append(worth[move] * (1 if (verb == "take") != world.lowest_wins else -1) > 0)
    for move, who in re.findall(r"(\S+)(?: \(.*\))? looks .* because (stronger|weaker)", words):
        if lean is not None:
            holds.append(lean.get(move, 0) * (1 if who == "stronger" else -1) > 0)
    for move in re.findall(r"(.+) leads, .* is (?:9[5-9]|>99)%", words):
        rivals = worth[table["group"].to_numpy() == table["group"][table["move"] == move].iloc[0]]
        holds.append(worth[move] >= max(rivals.max() - NIL, NIL))
    for player in re.findall(r"The strongest player is player (\d+)", words):
        holds.append(world.truth["players"].idxmax() == player)
    return said_and_true(holds)


def said_and_true(holds):
    """Claims that have no range."""
    table = pd.DataFrame({"low": np.nan, "high": np.nan}, range(len(holds)))
    return claims(table, pd.Series(1, table.index), NIL * np.array(holds, float))


def against(world):
    if not applies(world, "against") or not world.choice:
        return None
    first = world.games.moves.query("group == @world.choice")["move"].iloc[0]
    table = sb.move_values(world.games, world.controls, against=first)
    truth = truth_of(world, "against", table, "move")
    return claims(table, direction(table), truth, truth)


def matchups(world):
    if not applies(world, "matchups") or not world.choice:
        return None
    table = sb.matchup_values(world.games, world.choice, world.controls).query("move < against")
    counter, truth = (
        truth_of(world, q, table, "move", "against") for q in ("counters", "matchups")
    )
    return claims(table, direction(table), counter, truth)


def combos(world):
    games = world.games
    if not applies(world, "combos") or games.made.nnz <= len(games.size):
        return None
    most_played = np.argsort(-np.diff(games.made.indptr), kind="stable")[:10]
    table = sb.combo_values(games, world.controls, only=list(games.moves["move"][most_played]))
    truth = truth_of(world, "combos", table, "move", "partner")
    return claims(table, direction(table), truth, truth)


def by_level(world, question, by):
    """A move's first row holds the claim that it differs."""
    try:
        table = sb.values_by(world.games, by, world.controls)
    except sb.InputError:  # too few players to split, or no order of play
        return None
    if question == "by practice" and world.planted:
        table = table[(table["move"] == "all choices") & (table["group"] == world.choice)]
        truth = truth_of(world, question, table, "move")
        return claims(table, table["differs"] * np.sign(table["value"]), truth, truth)
    truth = pd.Series(truth_of(world, question, table, "move", "level"), table.index)
    is_first = ~table.duplicated(["group", "move"])
    spread = truth.groupby([table["group"], table["move"]]).transform(np.ptp)
    return claims(table, 1 * (table["differs"] & is_first), spread * is_first, truth)


def by_period(world):
    if applies(world, "by period") and world.period:
        return by_level(world, "by period", world.period)


def by_skill(world):
    if applies(world, "by skill"):
        return by_level(world, "by skill", "skill")


def by_practice(world):
    if applies(world, "by practice"):
        return by_level(world, "by practice", "practice")


def timing(world):
    if world.events is None:
        return None
    asked = list(world.truth["timing"].index)
    table = sb.timed_values(world.games, world.events, world.controls, only=asked)
    truth = truth_of(world, "timing", table, "move")
    return claims(table, direction(table), truth, truth)


def players(world):
    """With effects planted, a player's chance holds their favourite moves too."""
    if "players" not in world.truth or world.planted:
        return None
    table = world.answers["players"] = sb.player_skills(world.games)
    table = table.assign(low=table["chance_low"], high=table["chance_high"])
    table["note"] = np.where(table["low"].isna(), "withheld, with a warning", "")
    return claims(table, table["games"] * 0, 0, truth_of(world, "players", table, "player"))


def forecasts(world):
    """The last few games, from all before them: does each range hold the side's true chance? The
    claim is that the forecasts are nearer to the truth than even chances are."""
    if "forecasts" not in world.truth:
        return None
    games, rows = world.games, world.table
    ahead = min(len(games) // 20, 30)
    is_next = rows["game"] > rows["game"].max() - ahead
    model = sb.fit_model(alone(games, np.arange(len(games)) < len(games) - ahead))
    table = model.predict(rows[is_next].drop(columns=[] if games.has_teams else "team"))
    table = table.drop_duplicates(["game", "seat"])
    truth = world.truth["forecasts"].to_numpy()[-len(table) :]
    found = claims(table, table["chance"] * 0, 0, truth).reset_index(drop=True)
    even = 1 / games.size[0]
    if np.std(truth) > LARGE * 2:
        is_nearer = ((table["chance"] - truth) ** 2).mean() < np.mean((even - truth) ** 2)
        found.loc[0, ["planted", "found"]] = True, is_nearer
    return found


def change(world):
    """What the screen says changed from the version before."""
    if "change" not in world.truth:
        return None
    result = Questions(world.games).ask("values", in_full=False).related["change"]
    table = result.rows.dropna(subset="change")
    table = table.assign(low=np.nan, high=np.nan)
    truth = truth_of(world, "change", table, "move")
    return claims(table, table["differs"] * np.sign(table["change"]), truth, unit=100)


def more_games(world):
    """From the first quarter: how many games would narrow the intervals to what all of them give?
    The claim is false if it is out by more than a factor of two."""
    if not applies(world, "values") or not world.planted:
        return None
    games, whole = world.games, table_of_values(world)
    first = games.subset(np.arange(len(games)) < len(games) / 4)
    early, reached = sb.move_values(first, world.controls), (whole["high"] - whole["low"]) / 2
    is_advised = sb.games_needed(first, early)["more_games"].notna()
    # The advice is for more games like the first. A move that comes into fashion later has none.
    judged = is_advised & (4 * early["games"] / whole["games"]).between(2 / 3, 3 / 2)
    if not judged.any():
        return said_and_true([True]).assign(said=False, withheld=True)
    if not 0 < reached[judged].median() < 0.5:
        return None
    advice = sb.games_needed(first, early, reached[judged].median())["more_games"].astype(float)
    return said_and_true([0.5 <= (len(first) + advice[judged].median()) / len(games) <= 2])


QUESTIONS = {
    "values": values,
    "findings": findings,
    "by score": by_score,
    "against": against,
    "matchups": matchups,
    "combos": combos,
    "by period": by_period,
    "by skill": by_skill,
    "by practice": by_practice,
    "timing": timing,
    "players": players,
    "forecasts": forecasts,
    "change": change,
    "more games": more_games,
    "opening": opening,
}
