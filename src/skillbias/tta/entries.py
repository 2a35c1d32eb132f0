"""What kind of entry a journal's title is, who acts in it, and which card it names."""

import re
from functools import lru_cache

COLOURS = ("Orange", "Purple", "Green", "Grey")
COLOUR = "|".join(COLOURS)
USING = r"(?: using .+)?"

# After a colour. The first match wins.
BY_A_PLAYER = {
    "take": r"takes (?P<card>.+) in hand",
    "put back": r"puts (?P<card>.+) back in the row",
    "elect": r"elects (?P<card>.+)",
    "discover": rf"discovers (?P<card>.+?){USING}",
    "revolution": rf"revolutions{USING}",
    "wonder": r"builds \d+ stages? of (?P<card>.+)",
    "build": rf"builds (?P<card>.+?){USING}",
    "upgrade": rf"upgrades .+? to (?P<card>.+?){USING}",
    "grow": r"increases population",
    "remove": r"(?:destroys|disbands) (?P<card>.+)",
    "must remove": r"must destroy/disband",
    "event": r"plays event",
    "new tactic": r"sets up new tactics|plays Tactics",
    "adopted tactic": r"adopts existing tactics",
    "attack": rf"(?:plays .+ against|declares .+ on) (?:{COLOUR})",
    "action card": r"plays .+",
    "reply": r"(?:produces|spends|loses) \d+ (?:food|resource).*|declines",
    "other": r"passes(?: Political Phase)?|discards \d+ cards?|bids \d+|wins .+|colonizes an? .+"
    r"|(?:loses|annexes) .+ Territory.*|defends|tries to defend|concedes defeat|raids \d+ .+"
    r"|takes spoils of war|proposes .+ to \w+|accepts pact offer|declines offer|cancels .+"
    r"|can't place .+ back|thought he could play .+",
}
WITHOUT_A_COLOUR = {
    "end of turn": r"End turn|Status Quo",
    "end of game": r"End of game",
    "start": r"Game .*created\.",
    "enlist": r"Barbarossa enlists an? .+",
    "discover": rf"Charlemagne discovers (?P<card>.+?){USING}",
    "build": rf"Charlemagne builds (?P<card>.+?){USING}",
    "upgrade": rf"(?:Charlemagne |Johannes Sebastian Bach ?)upgrades .+? to (?P<card>.+?){USING}",
    "other": r"|All players have joined\.|Action Phase begins|(?:No )?Discard Phase|Last turn"
    r"|Impact of .+|(?:Bill Gates|Sagrada Familia) scoring|.+ quits|International Agreement"
    r"|(?:Christopher )?Columbus discovers .+|Alexander dies .+|I have nothing to offer .+"
    r"|Ravages of Time|Terrorists destroy .+|Insufficient task force|concedes defeat"
    r"|Operation successful|Raid casualties|War resolution - .+",
}
PATTERNS = [
    *((k, re.compile(rf"(?P<colour>{COLOUR}) (?:{p})")) for k, p in BY_A_PLAYER.items()),
    *((k, re.compile(p)) for k, p in WITHOUT_A_COLOUR.items()),
]


@lru_cache(maxsize=100_000)
def classify(title: str) -> tuple[str, str | None, str]:
    """The kind (or "unknown"), the colour if the title has one, and the card or ""."""
    title = " ".join(title.split())
    for kind, pattern in PATTERNS:
        if match := pattern.fullmatch(title):
            found = match.groupdict()
            return kind, found.get("colour"), found.get("card") or ""
    return "unknown", None, ""
