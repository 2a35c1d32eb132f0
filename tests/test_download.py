import hashlib
import socket
import sys
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler

import download
import pytest
from journals import serving

pytestmark = pytest.mark.slow


@pytest.fixture
def make_data(tmp_path, monkeypatch):
    """Runs the downloader against a host, and gives its complaint, if any."""
    (tmp_path / "site").mkdir()
    (registry := tmp_path / "list.txt").write_text(
        f"# files\ntta/a.csv {hashlib.sha256(b'games').hexdigest()} a.csv\n"
    )
    (tmp_path / "site/a.csv").write_text("games")
    monkeypatch.setenv("SKILLBIAS_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(time, "sleep", lambda _: None)  # between tries

    def run(host):
        monkeypatch.setattr(sys, "argv", ["download", "--host", host, "--registry", str(registry)])
        try:
            return download.main()
        except SystemExit as stop:
            return stop.code

    return run


def test_downloads_are_checked_and_mended(make_data, tmp_path):
    saved = tmp_path / "data/tta/a.csv"
    with serving(partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")) as host:
        assert not make_data(host) and saved.read_text() == "games"
        saved.write_text("damaged")
        assert not make_data(host) and saved.read_text() == "games"
        (tmp_path / "site/a.csv").write_text("tampered")
        assert not make_data(host)  # what is already right is not fetched again
        saved.unlink()
        assert "does not match" in make_data(host) and not list(saved.parent.iterdir())
        (tmp_path / "site/a.csv").unlink()
        assert "404" in make_data(host)


def test_a_busy_server_is_asked_again(make_data, tmp_path):
    refusals = [429]

    class Busy(SimpleHTTPRequestHandler):
        def do_GET(self):
            return self.send_error(refusals.pop()) if refusals else super().do_GET()

    with serving(partial(Busy, directory=tmp_path / "site")) as host:
        assert not make_data(host) and not refusals


def test_offline_is_one_line(make_data):
    with socket.socket() as ours:  # bound but not listening, so that connections are refused
        ours.bind(("127.0.0.1", 0))
        complaint = make_data(f"http://127.0.0.1:{ours.getsockname()[1]}")
    assert "offline" in complaint and "\n" not in complaint


def test_the_pinned_checksums_are_the_real_files(downloaded):
    lines = [line.split() for line in download.REGISTRY.read_text().splitlines()[1:]]
    assert len(lines) == 2 + 4 + 60 + 26
    for name, checksum, _ in lines[:-26]:
        assert hashlib.sha256(downloaded(name).read_bytes()).hexdigest() == checksum
