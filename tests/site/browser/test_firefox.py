"""The search and the language switch in Firefox, which is driven by its own protocol, Marionette."""

import json
import socket
import subprocess

import pytest

from support import program, wait_until
from support.search import BOX, FILTER, PASTE

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
ENTER = "\ue007"

# Firefox's own stand-in for an input method. Enter commits the composition.
COMPOSE = """
const processor = Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor);
processor.beginInputTransactionForTests(window);
processor.setPendingCompositionString(arguments[0]);
processor.appendClauseToPendingComposition(arguments[0].length, processor.ATTR_RAW_CLAUSE);
processor.flushPendingComposition();
window.processor = processor;
"""
COMMIT = 'window.processor.commitComposition(new KeyboardEvent("", {key: "Enter", code: "Enter"}));'


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.call("WebDriver:NewSession")

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result.get("value") if result else None

    def run(self, script, *arguments):
        return self.call("WebDriver:ExecuteScript", script=script, args=arguments)

    def run_as_browser(self, script, *arguments):
        self.call("Marionette:SetContext", value="chrome")
        self.run(script, *arguments)
        self.call("Marionette:SetContext", value="content")

    def act(self, action, selector, **parameters):
        (element,) = self.call("WebDriver:FindElement", using="css selector", value=selector).values()
        self.call(f"WebDriver:Element{action}", id=element, **parameters)

    def wait_for_first(self, box, ending):
        script = f"return document.querySelector('{box.split()[0]} .fb-row a')?.href ?? ''"
        wait_until(lambda: self.run(script).endswith(ending), timeout=15)

    def wait_for_url(self, url):
        wait_until(lambda: self.call("WebDriver:GetCurrentURL") == url, timeout=15)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    options = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote", "--profile"]
    command = [program("firefox-esr", "firefox"), *options, profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port_file = profile / "MarionetteActivePort"
            port = int(wait_until(lambda: port_file.exists() and port_file.read_text()))
            with socket.create_connection(("127.0.0.1", port), 60) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()


def test_every_box_finds_and_the_language_switch_keeps_the_search(firefox, reference):
    firefox.call("WebDriver:Navigate", url=reference + "/errors/")
    for box, text, key in (
        (PASTE, 'body="{\\"code\\":\\"processing_failed\\"}"', "async/processing_failed"),
        (BOX, "動画の処理がこけた", "async/processing_failed"),
        (FILTER, "429", "rate-limit-exceeded"),
    ):
        firefox.act("SendKeys", box, text=text)
        firefox.wait_for_first(box, f"/errors/{key}/")
    firefox.act("Click", ".md-select button")
    wait_until(
        lambda: firefox.run(
            "return !document.querySelector('.md-select').getAnimations({subtree: true}).length"
        )
    )
    firefox.act("Click", "header a[hreflang=ja]")
    firefox.wait_for_url(reference + "/ja/errors/?q=429")
    firefox.wait_for_first(FILTER, "/ja/errors/rate-limit-exceeded/")


@pytest.mark.parametrize("box", [FILTER, BOX])
def test_enter_during_composition_only_commits_the_text(firefox, reference, box):
    firefox.call("WebDriver:Navigate", url=reference + "/ja/errors/")
    firefox.act("Click", box)
    firefox.run("addEventListener('compositionend', () => (document.title = 'committed'))")
    firefox.run("addEventListener('submit', () => (document.title = 'submitted'))")
    firefox.run_as_browser(COMPOSE, "レート制限")
    firefox.wait_for_first(box, "/ja/errors/rate-limit-exceeded/")
    firefox.run_as_browser(COMMIT)
    wait_until(lambda: firefox.call("WebDriver:GetTitle") == "committed", timeout=15)
    assert firefox.run(f"return document.querySelector('{box}').value") == "レート制限"
    firefox.act("SendKeys", box, text=ENTER)
    firefox.wait_for_url(reference + "/ja/errors/rate-limit-exceeded/")
