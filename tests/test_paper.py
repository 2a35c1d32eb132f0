import numpy as np
import pandas as pd
import pytest
import trueskill
from helpers import league, pairs_of
from scipy.stats import norm

import skillbias as sb
from skillbias import ratings


def worked_example():
    rows = [
        (game, name.upper(), name.isupper(), seat == 0)
        for game, pair in enumerate(["Ab", "Cb", "Ca", "cB", "bA"] * 20)
        for seat, name in enumerate(pair)
    ]
    return sb.read_games(
        pd.DataFrame(rows, columns=["game", "player", "won", "move"]), moves="move"
    )


def test_the_worked_example_of_section_iii():
    row = sb.move_values(worked_example(), quiet=True).iloc[0]
    assert (row.p_cond, row.p_skill) == pytest.approx((0.6, 0.64))
    assert (row.epsilon, row.paper, row.value) == pytest.approx((0.15275, -0.04918, 0), abs=1e-5)


def test_sampling_the_table_is_seeded_and_converges():
    few, again, many = (
        sb.move_values(worked_example(), samples=n, quiet=True)["p_skill"][0]
        for n in (50, 50, 10**6)
    )
    assert few == again != pytest.approx(0.64, abs=1e-6)
    assert many == pytest.approx(0.64, abs=0.001)


def eq_18(frame, chance):
    """Table 1 written out in full, for the move `rush`."""
    a, b, y = pairs_of(frame)
    who, made = frame["player"].to_numpy(), frame["rush"].to_numpy()
    first, second, y = np.r_[a, b], np.r_[b, a], np.r_[y, 1 - y]
    differ = made[first] > made[second]
    p_skill = chance.loc[who[first[differ]], who[second[differ]]].to_numpy().mean()
    lopsided = ((chance.loc[who[first], who[first]].to_numpy() - 0.5) ** 2).mean()
    return (y[differ].mean() - p_skill) / (1 - (p_skill - 0.5) ** 2 / lopsided)


@pytest.mark.parametrize("players", [6, 40])
def test_eq_18_from_the_table_with_mixed_sizes_and_ties(players):
    frame = league(players=players)
    a, b, y = pairs_of(frame)
    who = frame["player"].to_numpy()
    chance = pd.crosstab(
        who[np.r_[a, b]], who[np.r_[b, a]], np.r_[y, 1 - y], aggfunc="mean"
    ).fillna(0.5)
    table = sb.move_values(sb.read_games(frame, moves="rush"), win_chances="table", quiet=True)
    assert table["paper"][0] == pytest.approx(eq_18(frame, chance), abs=1e-12)


def test_binned_trueskill_chances_match_the_full_table():
    frame = league(players=60, games=200)
    games = sb.read_games(frame, moves="rush")
    rated = sb.player_skills(games).set_index("player")
    gap = np.subtract.outer(*[rated["trueskill"].to_numpy()] * 2)
    scale = np.sqrt(2 * (25 / 6) ** 2 + np.add.outer(*[rated["trueskill_sd"].to_numpy() ** 2] * 2))
    margin = trueskill.calc_draw_margin(np.mean(pairs_of(frame)[2] == 0.5), 2)
    chance = (norm.cdf((gap - margin) / scale) + norm.cdf((gap + margin) / scale)) / 2
    expected = eq_18(frame, pd.DataFrame(chance, rated.index, rated.index))
    assert sb.move_values(games, quiet=True)["paper"][0] == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("seed", range(3))
def test_ratings_agree_with_the_trueskill_package(seed):
    games = sb.read_games(league(seed))
    first, second, won = games.pairs
    assert len(won) == sum(n * (n - 1) // 2 for n in np.bincount(games.game)) and 0.5 in won
    world = trueskill.TrueSkill(tau=0, draw_probability=np.mean(won == 0.5))
    theirs = [world.create_rating() for _ in range(games.n_players)]
    for a, b, y in zip(games.player[first], games.player[second], won, strict=True):
        (theirs[a],), (theirs[b],) = world.rate([[theirs[a]], [theirs[b]]], ranks=[1 - y, y])
    np.testing.assert_allclose(
        np.transpose(ratings.rate(games)), [tuple(r) for r in theirs], atol=1e-4
    )


def test_the_table_is_chosen_only_when_games_far_outnumber_players_squared():
    assert ratings.table_is_enough(worked_example())
    assert not ratings.table_is_enough(sb.read_games(league(players=40)))


def test_failed_assumptions_are_warned_of():
    frame = league(players=150)
    frame["rush"] = frame["score"] > 10
    with pytest.warns(sb.SkillBiasWarning) as caught:
        table = sb.move_values(sb.read_games(frame, moves="rush"))
    said = " ".join(str(warning.message) for warning in caught)
    for reason in "far from a half", "epsilon is large", "Too few games a player":
        assert reason in said
    assert "far from a half" in table["note"][0]
