"""Visitors who are slow or costly, for a real site."""

import json
import socket
import uuid
from urllib.parse import urlsplit

# The longest sum that is read, which is then sent back to be typed again.
COSTLY_FORMULA = f"sum({'+'.join(['2^x'] * 34)})/0"


def connect(site, source="127.0.0.1"):
    url = urlsplit(site.url)
    return socket.create_connection((url.hostname, url.port), 60, (source, 0))


def send(site, path, body=None, token=None, source="127.0.0.1", missing_bytes=0):
    """Send a request, or all but the end of its body. Return the connection with nothing read."""
    content = b"" if body is None else json.dumps(body).encode()
    head = (
        f"{'GET' if body is None else 'POST'} /api/v1/{path} HTTP/1.1\r\nHost: localhost\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(content) + missing_bytes}\r\n"
        + (f"Authorization: Bearer {token}\r\n" if token else "")
    )
    connection = connect(site, source)
    connection.sendall(f"{head}\r\n".encode() + content)
    return connection


def stall_upload(site, token=None):
    return send(site, "answers/", {}, token, missing_bytes=1000)


def find_question(site, key):
    """One of the bundled lesson on least squares, as an answer names it."""
    questions = site.call("lessons/ML01.4.2/").json()["questions"]
    (found,) = (item for item in questions if item["key"] == key)
    return {"question": found["id"], "variant": found["variant"]}


def write_answer(question, response):
    return {"id": str(uuid.uuid4()), **question, "response": response}


def write_costly_batch(question):
    """For `origin-formula`. No two are alike, so that no mark is remembered."""
    formulas = (COSTLY_FORMULA.replace("2", str(2 + number / 1000), 1) for number in range(1000))
    return {"answers": [write_answer(question, {"formula": text}) for text in formulas]}
