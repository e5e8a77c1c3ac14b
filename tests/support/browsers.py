"""Firefox and WebKit as the system installs them, which Playwright can't drive.

Both take WebDriver's commands: WebKit over HTTP, and Firefox over its own Marionette socket.
"""

import base64
import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

from tests.support.needs import need_program
from tests.support.ports import find_free_port
from tests.support.site import wait_for

BACKSPACE, ENTER = "\ue003", "\ue007"
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_PATIENCE_SECONDS = 30
# Each command's HTTP route, by its name in Marionette.
_ROUTES = {
    "Navigate": "POST url",
    "Back": "POST back",
    "Refresh": "POST refresh",
    "ExecuteScript": "POST execute/sync",
    "ElementClick": "POST element/{id}/click",
    "ElementSendKeys": "POST element/{id}/value",
    "PerformActions": "POST actions",
    "DeleteAllCookies": "DELETE cookie",
    "SwitchToFrame": "POST frame",
    "SetWindowRect": "POST window/rect",
    "TakeScreenshot": "GET screenshot",
}
# Without these, Firefox calls its maker's services.
_FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.proxy.type": 0,
    "network.dns.forceResolve": "127.0.0.1",
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
_FIND = """
    const [selector, words] = arguments;
    const found = [...document.querySelectorAll(selector)].find((item) =>
        item.getClientRects().length && !item.disabled && item.textContent.includes(words));
    found?.scrollIntoView({block: "center", behavior: "instant"});
    return found;
"""


class CommandFailed(Exception):
    pass


class Browser:
    """A window. Whatever takes a selector waits for a visible element that holds `words`."""

    def __init__(self, send):
        self._send = send
        send("SetWindowRect", width=1280, height=900)

    def open(self, url):
        self._send("Navigate", url=url)

    def reload(self):
        self._send("Refresh")

    def go_back(self):
        self._send("Back")

    def run(self, script, *arguments):
        return self._send("ExecuteScript", script=script, args=arguments)

    def delete_cookies(self):
        self._send("DeleteAllCookies")

    def wait_until(self, script, *arguments):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            # A script fails if its page is being left.
            with suppress(CommandFailed):
                if result := self.run(script, *arguments):
                    return result
            time.sleep(0.05)
        shown = self.run("return document.body.innerText")
        raise AssertionError(f"Gave up on {arguments or script}. The page says:\n{shown}")

    def find(self, selector, words=""):
        return self.wait_until(_FIND, selector, words)

    def click(self, selector, words=""):
        self._send("ElementClick", id=self.find(selector, words)[_ELEMENT])

    def type(self, selector, text):
        self._send("ElementSendKeys", id=self.find(selector)[_ELEMENT], text=text)

    def press_keys(self, keys):
        """Type into whatever has the focus."""
        presses = [{"type": move, "value": key} for key in keys for move in ("keyDown", "keyUp")]
        self._send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": presses}])

    @contextmanager
    def in_frame(self):
        self._send("SwitchToFrame", id=0)
        yield
        self._send("SwitchToFrame", id=None)

    def take_screenshot(self):
        return base64.b64decode(self._send("TakeScreenshot", full=False))


@contextmanager
def start_firefox(folder):
    program = need_program("firefox-esr", "firefox")
    (folder / "user.js").write_text(
        "".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in _FIREFOX_PREFERENCES.items()
        )
    )
    port = folder / "MarionetteActivePort"
    with _run([program, "--headless", "--marionette", "--no-remote", "--profile", folder], folder):
        address = ("127.0.0.1", int(wait_for(lambda: port.exists() and port.read_text())))
        with socket.create_connection(address, 120) as link, link.makefile("rb") as replies:

            def receive():
                length = b"".join(iter(lambda: replies.read(1) or b":", b":"))
                return json.loads(replies.read(int(length)))

            def send(command, **parameters):
                message = json.dumps([0, 1, f"WebDriver:{command}", parameters])
                link.sendall(f"{len(message)}:{message}".encode())
                _, _, error, result = receive()
                if error:
                    raise CommandFailed(error["message"])
                return result and result.get("value")

            receive()  # Its greeting.
            send("NewSession")
            yield Browser(send)


@contextmanager
def start_webkit(folder):
    program = need_program("WebKitWebDriver")
    port = find_free_port()
    # WebKitGTK has no headless mode, so it gets a display that nobody sees.
    display = [need_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1000x24"]
    log = folder / "Xvfb.log"

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def call(method, path, body):
        url = f"http://127.0.0.1:{port}/{path}"
        reply = requests.request(method, url, json=body if method == "POST" else None, timeout=120)
        if not reply.ok:
            raise CommandFailed(reply.text)
        return reply.json()["value"]

    def send(command, **parameters):
        method, path = _ROUTES[command].format(**parameters).split()
        return call(method, f"session/{session}/{path}", parameters)

    with _run(display, folder):
        number = wait_for(lambda: next(filter(str.isdigit, log.read_text().splitlines()), None))
        # Drawing through an imitated graphics card is many times slower.
        variables = {"DISPLAY": f":{number}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        with _run([program, f"--port={port}"], folder, **variables):
            wait_for(is_listening)
            session = call("POST", "session", {"capabilities": {}})["sessionId"]
            yield Browser(send)


@contextmanager
def _run(command, folder, **variables):
    """Run a program with `folder` as its home, and at the end stop all that it has started."""
    with (folder / f"{Path(command[0]).name}.log").open("w") as log:
        process = subprocess.Popen(
            command,
            env={**os.environ, "HOME": str(folder), **variables},
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()
