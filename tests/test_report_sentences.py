"""Each sentence, from a table small enough to check by eye, and the tiers."""

import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import skillbias as sb
from skillbias.questions.players import ranked
from skillbias.questions.tiers import rank_range, tiers
from skillbias.report import sentences


def words(html):
    return BeautifulSoup(html if isinstance(html, str) else "\n".join(html), "html.parser").text


def move(name, guess, verdict="unclear", margin=2.0, **others):
    """A row of `move_values`. Arguments are in points, and the value is twice the best guess."""
    numbers = {"shrunk": guess, "shrunk_low": guess - margin, "shrunk_high": guess + margin}
    numbers |= {"value": 2 * guess, "naive": 2 * guess, "se": 1, "preference": 0}
    numbers |= {"preference_se": 1, "chance_best": np.nan} | others
    row = {"group": "deck", "move": name, "games": 1200, "verdict": verdict, "note": ""}
    return row | {column: number / 100 for column, number in numbers.items()}


def findings(*moves):
    return words(sentences.findings(pd.DataFrame(moves))).splitlines()


def test_the_best_and_the_worst_are_the_extremes_and_the_others_are_named():
    assert findings(
        move("Mild", -3, "bad"),
        move("Fine", 3, "good"),
        move("Awful", -9, "misleading"),
        move("Lucky", 20),
        move("Poor", -5, "bad"),
        move("Great", 7, "difficult"),
    ) == [
        "Best: Great really helps. Its best guess is +7.0 points, likely between +5.0 and +9.0, "
        "from 1,200 games. Stronger players seem not to have noticed. Also clearly good: Fine.",
        "Worst: Awful really hurts. Its best guess is -9.0 points, likely between -11.0 and -7.0, "
        "from 1,200 games. Stronger players have it the wrong way round. Also clearly bad: Poor "
        "and Mild.",
    ]


@pytest.mark.parametrize("verdict", ["good", "unclear"])
def test_a_doubt_stands_beside_the_move_that_is_named(verdict):
    fox = move("Fox", 3, verdict, chance_best=80) | {"note": "it follows results"}
    assert findings(fox)[0].endswith("(Note: it follows results.)")


def test_a_range_that_holds_0_is_only_probable_and_a_guess_against_the_value_is_no_finding():
    best, worst = findings(move("A", 1, "good"), move("B", 3, "bad", value=-9))
    assert best.startswith("Best: A probably helps.") and best.endswith("games.")
    assert worst == "No move clearly hurts."


@pytest.mark.parametrize(
    ("moves", "ending"), [(9, "6, 7 and 8."), (10, "7 and 2 more in the table.")]
)
def test_a_long_list_counts_the_rest(moves, ending):
    assert findings(*(move(str(n), 30 - n, "good") for n in range(moves)))[0].endswith(ending)


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        ({}, {}, " The likeliest best deck: Nomads (41%), then Pirates (22%)."),
        ({}, {"chance_best": 40.8}, " The likeliest best deck: Nomads (41%) and Pirates (41%)."),
        ({}, {"shrunk": -1}, " The likeliest best deck: Nomads (41%)."),
        ({"chance_best": 99.9}, {"value": -1}, " The likeliest best deck: Nomads (>99%)."),
        ({"shrunk": -1}, {}, ""),
    ],
)
def test_the_likeliest_best_never_hurts(first, second, said):
    assert findings(
        move("Monks", 3, chance_best=10),
        move("Pirates", 2, **{"chance_best": 22} | second),
        move("Nomads", 1, **{"chance_best": 41} | first),
    ) == [f"No move is clearly better or worse than the others.{said}"]


def test_skill_is_blamed_only_on_evidence_of_who_chooses():
    assert findings(
        move("Slightly", 0, naive=2, preference=5),
        move("Flattered", 0, naive=4, preference=2.5),
        move("Noisy", 0, naive=6, preference=5, se=3),
        move("No evidence", 0, naive=9, preference=3, preference_se=2),
        move("Wrong way", 0, naive=-9, preference=5),
        move("Wronged", 1, naive=-3, preference=-5),
    )[1:] == [
        "Flattered looks better than it is, because stronger players choose it: +4.0 with skill "
        "left in, 0.0 with skill removed.",
        "Wronged looks worse than it is, because weaker players choose it: -3.0 with skill left "
        "in, +2.0 with skill removed.",
    ]
    assert not findings(move("Tiny", 0, naive=0.9, preference=9))[1:]
    crowd = [move(str(n), 0) for n in range(50)]
    assert not findings(move("One of many", 0, naive=4, preference=2.5), *crowd)[1:]


@pytest.mark.parametrize(("verdict", "sign"), [("overrated", 1), ("underrated", -1)])
def test_a_verdict_on_an_illusion_comes_first(verdict, sign):
    larger = move("Larger", 0, naive=9 * sign, preference=9 * sign)
    assert findings(larger, move("Judged", 0, verdict, naive=sign / 2))[1].startswith("Judged")


def strongest(*players, **options):
    table = pd.DataFrame(players, columns=["player", "chance", "games"])
    table = table.assign(chance_low=table["chance"] - 0.05, chance_high=table["chance"] + 0.05)
    return words(sentences.strongest(ranked(table, 10), 10, **options))


def test_the_strongest_player():
    lead = "Strongest player: Ada, who would beat an average player about 70% of the time."
    ada, weak = ("Ada", 0.7, 10), ("Di", 0.3, 50)
    assert strongest(("Bo", 0.62, 50), ada, ("New", 0.69, 9)) == lead
    assert strongest(weak, ("Bo", 0.64, 50), ada) == f"{lead} The lead over Bo may be luck."
    assert strongest(ada, ("Cy", 0.8, 9), ("Ed", 0.75, 2)) == (
        f"{lead} Rated higher, but too new to count with under 10 games: Cy and Ed."
    )
    assert strongest(ada, ("Bo", 0.7, 50), ("Cy", 0.69, 50)) == (
        "Tied for strongest: Ada and Bo. Each would beat an average player about 70% of the time."
    )
    assert strongest(ada, in_teams=True).endswith(
        "Ada, who would add about +20.0 points to an average team's chance of winning."
    )
    assert strongest(("New", 0.9, 9)).startswith("Nobody has the 10 games")


@pytest.mark.parametrize(
    ("margin", "more", "said"),
    [
        (0.012, 0, "Yes: a typical move's value is known to ±1.2 points."),
        (0.064, 4_549, "Only for big effects: a typical move's value is known to ±6.4 points. ±2 "
         "would take about 4,500 more."),
        (0.11, 87, "Not yet: a typical move's value is known to ±11.0 points. ±2 would take about "
         "87 more."),
        (np.nan, 87, "Not yet: moves need more games, and players who vary their choices."),
    ],
)  # fmt: skip
def test_enough_games_is_about_the_median_move(margin, more, said):
    advice = pd.DataFrame({"margin": margin, "more_games": more}, range(3)).mul([0.9, 1, 9], axis=0)
    assert sentences.enough_games(advice) == f"Enough games? {said}"


@pytest.mark.parametrize(("handicap", "said"), [(-6.25, "gave up about 6.2"), (7, "got about 7.0")])
def test_the_handicap_is_the_largest_clear_one(handicap, said):
    table = pd.DataFrame({"move": [*"ABC"], "handicap": [2, handicap, 20]})
    found = sentences.handicaps(table.assign(verdict=["bad", "good", "unclear"]))
    assert words(found) == f"By the scores, B would be fair if it {said} of the game's own points."
    assert not sentences.handicaps(table.assign(verdict="unclear"))


@pytest.mark.parametrize(
    ("tied_to", "value", "noise", "said"),
    [
        ("skill", 0.005, 0.002, "favour. They show +9.0 points with skill left in, and +0.5 "
         "with skill removed. Passed"),
        ("skill", 0.001, 0.0001, "Passed"),
        ("experience", -0.007, 0.002, "Some bias is left, so distrust values about this small."),
        ("results", 0.007, 0.002, "small, or allow for each player's last three results"),
        ("results", 0.07, 0.011, "too few games to check moves that players turn to after a loss"),
    ],
)  # fmt: skip
def test_placebos(tied_to, value, noise, said):
    check = pd.DataFrame({"tied_to": [tied_to], "placebos": 2, "naive": 0.09})
    check = check.assign(value=value, noise=noise)
    assert said in words(sentences.placebo_findings(check))
    assert sentences.is_biased(check).item() == ("small" in said)


def test_tiers_part_only_what_can_be_told_apart():
    guesses = {"a": 1, "B": -1, "c": 1.9, "Top": 12, "Up": 3, "also up": 4, "Down": -3, "Low": -9}
    table = pd.DataFrame([move(name, guess) for name, guess in guesses.items()])
    assert set(tiers(table)["tier"]) == {"B"}  # nothing has a verdict
    table.loc[3, "verdict"] = "good"
    found = tiers(table)
    assert found.groupby("tier", observed=True)["move"].agg(" ".join).to_dict() == {
        "S": "Top", "A": "also up Up", "B": "a B c", "C": "Down", "D": "Low"
    }  # fmt: skip
    ranks = [
        rank_range(*ends) for ends in zip(found["best_rank"], found["worst_rank"], strict=True)
    ]
    assert (ranks[0], ranks[1], ranks[-1]) == ("rank 1", "rank 2 to 4", "rank 8")
    table.loc[1, "games"], table.loc[5, "note"] = 9_999, "no verdict: one player"
    assert tiers(table, most=5)["move"].tolist() == ["Top", "Up", "B", "Down", "Low"]


@pytest.mark.parametrize(("verdict", "sign", "tier"), [("good", 1, "A"), ("bad", -1, "C")])
def test_a_verdict_leaves_the_middle_tier_only_with_its_best_guess(verdict, sign, tier):
    table = pd.DataFrame([move("a", sign, verdict), move("b", -sign, verdict, value=5 * sign)])
    assert tiers(table).set_index("move")["tier"].to_dict() == {"a": tier, "b": "B"}


def test_the_plot_shows_each_move_in_its_tier():
    table = pd.DataFrame([move("$a$", 9, "good"), move("b", 0), move("c", np.nan)])
    ax = sb.plot_tiers(table, title="Decks")
    assert [text.get_text() for text in ax.texts] == [
        *["A", "likely helps", "$a$", "+9.0, rank 1"],
        *["B", "no clear effect", "b", "0.0, rank 2"],
    ]
    assert re.search(r"Not\sshown:\sthe\s1\s", ax.get_xlabel())
    with pytest.raises(sb.InputError, match="one move column"):
        sb.plot_tiers(table.assign(group=[*"xyz"]))


def test_differences_name_the_moves_that_differ_and_the_worth_of_newness():
    table = pd.DataFrame(
        {"group": "deck", "move": ["all choices", "Fox", "Fox", "Owl", "Owl", "Rare"]}
    ).assign(value=-0.02, low=-0.03, high=-0.01, p=[0.01, 0.001, 0.001, 0.5, 0.5, np.nan])
    said = re.sub("<.*?>", "", sentences.differences(table.assign(differs=table["p"] < 0.05)))
    assert said == (
        "A deck that is new to its player is worth -2.0 points (-3.0 to -1.0) against a practised "
        "one. Of 2 moves that can be compared, the value clearly differs for Fox."
    )
    assert sentences.differences(table[1:].assign(differs=False)).endswith("differs for none.")


def test_events_are_named_on_the_side_of_their_verdict():
    table = pd.DataFrame({"move": [*"ABC"], "verdict": ["bad", "unclear", "good"]})
    assert words(sentences.given_the_standing(table)).endswith("helps: C; it clearly hurts: A.")
    assert sentences.given_the_standing(table[1:2]).endswith("for none.")


def test_the_helpers_of_released_notebooks_escape_text():
    assert sentences.bullets(["<b>"]) == "<ul><li>&lt;b&gt;</li></ul>"
    assert sentences.bullets(["<b>"], are_html=True) == "<ul><li><b></li></ul>"
    assert words(sentences.sortable(pd.DataFrame({"a": ["<b>"]}))).split() == ["a", "<b>"]


def test_moves_of_several_columns_are_named_with_theirs():
    best, _ = findings(move("1", 3, "good") | {"group": "seat"}, move("Fox", 0))
    assert best.startswith("Best: 1 (seat) ")
