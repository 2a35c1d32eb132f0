"""Short journals written for the tests, and a local stand-in for boardgaming-online."""

import csv
import html
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import numpy as np

from skillbias.tta.cards import key_cards

START = "Orange", "Game Friday, again created.##"


def end_turn(colour, culture=1, science=2, food=3, eats=1, resources=4, before="", after=""):
    return colour, (
        f"End turn#{colour} scores: {before}{culture} culture (now 5) {science} science (now 6) "
        f"{food} food - consumption: {eats} (now 7) {resources} resources (now 8) {after}#"
    )


def ending(places="WINNER IS ZOÉ LE 2ND AS ORANGE (120 PTS) 2nd is Bo as Purple (99 pts)"):
    return "Orange", f"End of game#Impact of Science {places} #"


def as_rows(entries):
    """The site's order, newest first. Every time and round is the same, so neither can be used."""
    return [["2021-03-04 10:00:00", colour, "I", "1", text] for colour, text in reversed(entries)]


def write(path, entries):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [[n, *row] for n, row in enumerate(as_rows(entries))]
        csv.writer(file, lineterminator="\n").writerows(
            [["", "time", "player", "age", "round", "text"], *rows]
        )
    return path


def invented_game(seed):
    """Three of six players, three rounds. Whoever finishes the Pyramids scores 40 more."""
    rng = np.random.default_rng(seed)
    cards = key_cards()
    colours, names = (
        ["Orange", "Purple", "Green"],
        rng.choice(["Zoé", "Bo", "Cy", "Di", "Ed", "Flo"], 3, replace=False),
    )
    wonders = rng.permutation(cards.query("age == 'A' and type == 'wonder'")["card"])
    leaders = rng.permutation(cards.query("age == 'II' and type == 'leader'")["card"])
    entries = [START]
    for turn in range(3):
        for colour, wonder, leader in zip(colours, wonders, leaders, strict=False):
            acts = [
                f"builds 3 stages of {wonder}#Wonder completed #",
                f"elects {leader}##",
                "increases population##",
            ]
            entries += [
                (colour, f"{colour} {acts[turn]}"),
                end_turn(colour, *rng.integers(5, size=5)),
            ]
    scores = rng.integers(100, 140, 3) + 40 * (wonders[:3] == "Pyramids")
    places = [
        f"{place} {names[n]} as {colours[n]} ({scores[n]} pts)"
        for place, n in zip(["Winner is", "2nd is", "3rd is"], np.argsort(-scores), strict=True)
    ]
    return [*entries, ending(" ".join([places[0].upper(), *places[1:]]))]


@contextmanager
def serving(handler):
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


class Site:
    """Ten entries a page and five games a list. `faults` maps a request's number to a misdeed."""

    def __init__(self, games=7):
        self.games = {str(900 - n): invented_game(n) for n in range(games)}
        self.faults, self.requests, self.times = {}, [], []

    def page(self, query, form, cookie):
        number = int(query.get("pg", 1))
        if "identifiant" in form:
            return "deconnexion" if form["mot_de_passe"] == "sésame" else LOGIN
        if cookie != "session=1":
            return LOGIN
        if query["cnt"] == "14":
            ids = list(self.games)[5 * number - 5 : 5 * number] if form["idJeu"] == "10" else []
            rows = "".join(
                f'<tr><td rowspan="2">{id}</td>{"<td>x</td>" * 11}</tr>'
                "<tr><td>77</td><td>Bo</td></tr>"
                for id in ids
            )
            return f'deconnexion<table class="tableau2"><tr>{"<td>Id</td>" * 12}</tr>{rows}</table>'
        if self.games[query["pl"]] is None:
            return "deconnexion<table><tr><td>No entries found.</td></tr></table>"
        entries = as_rows(self.games[query["pl"]])
        near = [n for n in (number - 1, number + 1) if 0 < n <= (len(entries) + 9) // 10]
        links = "".join(f'<a class="numPageLien" href="index.php?pg={n}">{n}</a>' for n in near)
        rows = "".join(map(entry_html, entries[10 * number - 10 : 10 * number]))
        return f"<table><tr><td>deconnexion</td></tr></table>{links}<table>{rows}</table>"

    def handler(site):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                query, form = (
                    {k: v[0] for k, v in parse_qs(q, encoding="latin-1").items()}
                    for q in (urlsplit(self.path).query, sent)
                )
                site.requests.append(query)
                site.times.append(time.monotonic())
                fault = site.faults.get(len(site.requests), lambda: {})()
                body = fault.get("body", site.page(query, form, self.headers["Cookie"])).encode(
                    "latin-1"
                )
                self.send_response(fault.get("status", 200))
                headers = {"Set-Cookie": "session=1", "Content-Length": len(body)} | fault.get(
                    "headers", {}
                )
                for name, value in headers.items():
                    self.send_header(name, value)
                try:
                    self.end_headers()
                    self.wfile.write(body)
                except ConnectionError:
                    pass  # the client gave up waiting

            do_POST = do_GET

            def log_message(self, *_):
                pass

        return Handler


LOGIN = '<form><input name="identifiant"><input name="mot_de_passe"></form>'


def entry_html(row):
    title, body, _ = map(html.escape, row[4].split("#"))
    cells = "".join(f"<td><p>{cell.replace(' ', '&nbsp;')}</p></td>" for cell in row[:4])
    body = body.replace(" (now", "<br />(now")
    return f'<tr>{cells}<td><p class="titre3">{title}</p><p class="texte">{body}</p></td></tr>'
