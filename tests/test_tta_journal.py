import io
import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import run, values
from journals import START, end_turn, ending, invented_game, write

import skillbias as sb
from skillbias.tta import classifiers, folder, read_journals
from skillbias.tta.cards import identify, key_cards
from skillbias.tta.journal import parse


@pytest.fixture
def turn(tmp_path):
    """Parse a game in which Orange does these things and ends the turn."""

    def parsed(*texts, **production):
        entries = [text if isinstance(text, tuple) else ("Orange", text) for text in texts]
        game = [START, *entries, end_turn("Orange", **production), end_turn("Purple"), ending()]
        journal = parse(write(tmp_path / "1.csv", game))
        assert not journal.unknown
        return journal

    return parsed


def test_the_88_cards():
    kinds = key_cards()["type"].value_counts()
    assert kinds.sum() == 88
    assert list(kinds[["leader", "wonder", "government", "special technology"]]) == [24, 16, 7, 12]
    assert (
        identify("Ocean Liner Service")[0] == "Ocean Liner"
        and identify("Engineering Genius") is None
    )
    assert identify("Jan \x8ei\x9eka") == identify("Jan Žižka") is not None


def test_played_is_not_taken(turn):
    journal = turn(
        "Orange takes Homer in hand#Orange uses 1 civil action #",
        "Orange elects Moses##",
        "Orange discovers Selective breeding using Breakthrough#Orange loses 4 science #",
        "Orange revolutions#Change government to Constitutional Monarchy 6 science points spent #",
        "Orange builds 1 stage of Colossus#Orange spends 3 resources #",
        "Orange plays Engineering Genius#Orange builds 1 stage of Pyramids Wonder completed #",
        "Christopher Columbus discovers I / Vast Territory##",
        "Orange takes spoils of war#Orange steals Masonry from Purple #",
        ("Orange", "Purple discovers Iron#Purple loses 4 science #"),
    )
    mine = ["Moses", "Selective Breeding", "Constitutional Monarchy", "Pyramids"]
    assert journal.plays == [*(("Orange", card, 1) for card in mine), ("Purple", "Iron", 1)]
    assert journal.turns["Purple"][0][4:] == [0, 0]  # it was not Purple's turn


EVENT = "Orange plays event#Current event: A / Development of {} #"


@pytest.mark.parametrize(
    ("texts", "used"),
    [
        (
            [
                "Orange takes Iron in hand#Orange uses 3 civil action #",
                "Orange increases population##",
                "Orange puts Iron back in the row#Orange gets 3 civil action #",
            ],
            [1, 0],
        ),
        (
            [
                "Orange takes Iron in hand#Orange uses 1 military action #",
                "Orange takes Moses in hand##",
            ],
            [0, 1],
        ),
        (
            [
                "Orange builds Bronze using Rich Land##",
                "Orange builds 2 stages of Colossus##",
                "Orange destroys Religion##",
            ],
            [3, 0],
        ),
        (
            [
                "Orange builds Warrior##",
                "Orange upgrades Warrior to Swordsmen##",
                "Orange disbands Knights##",
                "Barbarossa enlists a Knights ##",
            ],
            [0, 4],
        ),
        (
            [
                "Orange sets up new tactics#I / Legion #",
                "Orange adopts existing tactics#I / Phalanx #",
            ],
            [0, 3],
        ),
        (
            [
                "Orange plays Raid against Purple#It costs 9 military actions or fewer. "
                "Orange uses 2 military action #"
            ],
            [0, 2],
        ),
        (
            [
                "Orange increases population#Ocean Liner Service used #",
                "Johannes Sebastian Bachupgrades Religion to Opera##",
            ],
            [1, 0],
        ),
        (
            [EVENT.format("Religion"), "Orange builds Religion##", "Orange builds Religion##"],
            [1, 0],
        ),
        ([EVENT.format("Warfare"), "Orange builds Bronze##", "Orange builds Warrior##"], [1, 1]),
        (
            [EVENT.format("Civilization"), "Purple builds Bronze##", "Orange discovers Iron##"],
            [0, 0],
        ),
        (["Orange must destroy/disband##", "Orange destroys Bronze##"], [0, 0]),
        (
            [
                "Orange elects Maximillien Robespierre##",
                "Orange builds Warrior##",
                "Orange revolutions#Change government to Republic 3 science points spent #",
            ],
            [2, 0],
        ),
    ],
)
def test_actions_used(turn, texts, used):
    assert turn(*texts).turns["Orange"][0][4:] == used


def test_production_ignores_bonuses_and_keeps_its_signs(turn):
    noise = "FAMINE! Orange loses 8 culture. CORRUPTION! Orange loses 2 resources "
    journal = turn(
        food=-1, eats=2, resources=-5, before=noise, after="Orange draws 3 military cards "
    )
    assert journal.turns["Orange"] == [[1, 2, -3, -5, 0, 3]] and journal.edition == 2015


def test_rounds_are_counted_and_the_repeated_last_turn_is_dropped(tmp_path):
    uprising = "Orange", "End turn#UPRISING - NO PRODUCTION PHASE #"
    game = [
        START,
        uprising,
        end_turn("Purple"),
        ("Orange", "Orange elects Homer##"),
        end_turn("Orange"),
        end_turn("Purple"),
        end_turn("Purple"),
        ending(),
    ]
    journal = parse(write(tmp_path / "1.csv", game))
    assert journal.turns["Orange"][0] == [0] * 6 and len(journal.turns["Purple"]) == 2
    assert journal.plays == [("Orange", "Homer", 2)]


OLD_TURN = (
    "Orange",
    "End turn#Orange scores: 2 food - consumption: 1 (now 2) "
    "6 resources - corruption: 2 (now 8) 3 culture (now -1) 4 science (now 1) #",
)


def test_a_folder_reports_what_it_cannot_use_and_goes_on(tmp_path):
    places = "WINNER IS BO AS GREEN (50 PTS) WINNER IS AL VAN AS GREY (50 PTS) "
    places += "3rd is Zoé le 2nd as Purple (-3 pts) 4th is Cy as Orange (resigned)"
    write(
        tmp_path / "1.csv",
        [START, ("Orange", "Orange elects Homer##"), end_turn("Orange"), ending()],
    )
    write(
        tmp_path / "2.csv",
        [
            START,
            ("Orange", "Orange elects Zorro##"),
            ("Grey", "Grey sneezes##"),
            end_turn("Orange"),
            ending(places),
        ],
    )
    write(tmp_path / "3.csv", [START, end_turn("Orange")])
    write(tmp_path / "4.csv", [START, OLD_TURN, ending()])
    write(tmp_path / "5.csv", [end_turn("Orange"), ending()])
    (tmp_path / "6.csv").write_bytes(b"\xff\xfe nonsense")
    (tmp_path / "7.csv").write_text((tmp_path / "1.csv").read_text()[:-60])
    with pytest.warns(sb.SkillBiasWarning) as caught:
        table = read_journals(tmp_path).table()
    said = [str(warning.message) for warning in caught]
    for file, why in {
        2: "card 'Zorro'",
        3: "unfinished",
        4: "2006 edition",
        5: "cut off",
        6: "unreadable",
        7: "broken",
    }.items():
        assert any(why in line and f"{file}.csv" in line for line in said)
    assert any("entry 'Grey sneezes'" in line for line in said)
    assert list(table["player"]) == ["Zoé le 2nd", "Bo", "Bo", "AL VAN", "Zoé le 2nd", "Cy"]
    assert list(table["score"]) == [120, 99, 50, 50, -3, -4] and list(table["resigned"]) == [
        False
    ] * 5 + [True]
    assert list(table["leader_A"][:2]) == ["Homer", "No leader"]
    with pytest.warns(sb.SkillBiasWarning):
        older = read_journals(tmp_path, 2006)
    assert older.aspects[0, 0].tolist() == [3, 4, 1, 6, 0, 0]


@pytest.fixture
def collection(tmp_path):
    for seed in range(60):
        write(tmp_path / f"{seed}.csv", invented_game(seed))
    return tmp_path


def test_the_table_goes_into_values(collection, capsys):
    code, out, _ = run(capsys, "tta", "table", collection)
    table = values(pd.read_csv(io.StringIO(out)), ["cards", "leader_II"]).set_index("move")
    assert code == 0 and out.startswith("game,date,player,colour,score,")
    assert table["value"]["Pyramids"] == pytest.approx(0.5, abs=0.05)


def test_journals_are_parsed_again_only_when_one_changes(collection, monkeypatch):
    parsed = []
    monkeypatch.setattr(folder, "parse", lambda path: parsed.append(path) or parse(path))
    first, second = read_journals(collection), read_journals(collection)
    assert len(parsed) == 60 and first.table().equals(second.table())
    write(collection / "0.csv", [START])
    with pytest.warns(sb.SkillBiasWarning, match="unfinished"):
        assert read_journals(collection).players["game"].nunique() == 59


@pytest.mark.slow
def test_many_journals_are_parsed_in_parallel_to_the_same_result(
    collection, monkeypatch, tmp_path_factory
):
    copy = shutil.copytree(collection, tmp_path_factory.mktemp("copy") / "journals")
    expected = read_journals(collection)
    monkeypatch.setattr(folder, "BATCH", 7)
    assert read_journals(copy).table().equals(expected.table())
    np.testing.assert_array_equal(read_journals(copy).aspects, expected.aspects)


def test_features(collection):
    relative = classifiers.relative_aspects(read_journals(collection))
    np.testing.assert_allclose(relative.reshape(60, 3, -1).sum(axis=1), 0, atol=1e-5)
    rounds = np.array([[1, 2, 6, np.nan], [1, 3, 5, 7]])[:, :, None]
    np.testing.assert_allclose(classifiers.portions(rounds, 2)[:, :, 0], [[4 / 3, 14 / 3], [2, 6]])


def test_validation_never_splits_a_game():
    """Twin rows with random labels: a nearest neighbour is perfect if one twin is in training."""
    from sklearn.neighbors import KNeighborsClassifier

    rng = np.random.default_rng(0)
    twins = (np.repeat(x, 2) for x in (rng.random(1000), rng.random(1000) < 0.5, np.arange(1000)))
    assert classifiers.validate(*twins, model=KNeighborsClassifier(1))["accuracy"].mean() < 0.56
