"""Chromium and Firefox behind the few calls that the tests of tables need."""

import base64
import contextlib
import io
import json
import re
import shutil
import subprocess

import pytest
import websocket
from playwright.sync_api import sync_playwright
from pypdf import PdfReader


def installed(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    return path or pytest.skip(f"Install {names[0]} to check the pages in it.")


@contextlib.contextmanager
def chromium():
    """Its build without windows, if there is one, takes about half as long."""
    path = shutil.which("chromium-headless-shell")
    path = path or installed("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@contextlib.contextmanager
def firefox(profile):
    """Playwright drives only its own build, so this speaks the standard WebDriver BiDi."""
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [installed("firefox", "firefox-esr"), "--headless", "--profile", profile]
    with subprocess.Popen(
        [*command, "--remote-debugging-port=0"], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
            session = f"{address[0]}/session"
            yield FirefoxPage(websocket.create_connection(session, 120, suppress_origin=True))
        finally:
            process.terminate()


class FirefoxPage:
    """Named as on Playwright's `Page`."""

    def __init__(self, socket):
        self.socket = socket
        self._send("session.new", capabilities={})
        self.tab = {"context": self._send("browsingContext.create", type="tab")["context"]}

    def _send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def set_viewport_size(self, size):
        self._send("browsingContext.setViewport", viewport=size, **self.tab)

    def goto(self, url):
        self._send("browsingContext.navigate", url=url, wait="complete", **self.tab)

    def go_back(self):
        self._send("browsingContext.traverseHistory", delta=-1, **self.tab)
        self.evaluate(
            "new Promise(shown => document.readyState === 'complete' ? setTimeout(shown)"
            " : addEventListener('pageshow', () => setTimeout(shown)))"
        )

    def evaluate(self, code):
        asked = f"(async () => JSON.stringify(await ({code}) ?? null))()"
        reply = self._send("script.evaluate", expression=asked, target=self.tab, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def pdf(self, **_):
        a4 = {"width": 21.0, "height": 29.7}
        return base64.b64decode(self._send("browsingContext.print", page=a4, **self.tab)["data"])


def printed(page):
    """The text on each sheet."""
    pdf = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
    assert float(pdf.pages[0].mediabox.height) == pytest.approx(842, abs=2)  # A4
    return [" ".join(sheet.extract_text().split()) for sheet in pdf.pages]
