"""Slow and costly visitors beside an ordinary one, on one real server with default settings."""

import json
import re
import resource
import select
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPResponse

import pytest
import requests

from benchmarks.load.memory import read_peak_mib
from config.serving.front import THREADS
from tests.support import crowd
from tests.support.needs import need
from tests.support.site import list_children
from tests.support.site_templates import find_suite_postgres, make_migrated_site

RIGHT = {"formula": "sum(xy)/sum(x^2)"}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fair-share")
    with closing(make_migrated_site(folder, find_suite_postgres(), "library")) as site:
        # The limit on open files that most shells have.
        site.command = ["sh", "-c", 'ulimit -Sn 1024; exec "$@"', "sh", *site.command]
        site.server = site.serve()
        site.question = crowd.find_question(site, "origin-formula")
        # Begun here, so that its deadline passes while the other tests run.
        with crowd.stall_upload(site) as site.abandoned_upload:
            yield site
        assert not re.search(r'"logger": "(config|django|_?granian)', site.server.log.read_text())


@pytest.fixture
def hold():
    """Keep a connection open until the test ends."""
    with ExitStack() as stack:
        yield stack.enter_context


def read_reply(connection):
    with HTTPResponse(connection) as reply:
        reply.begin()
        return reply.status, json.loads(reply.read())


def list_unanswered(connections):
    poll = select.poll()
    for connection in connections:
        poll.register(connection, select.POLLIN)
    answered = {number for number, _ in poll.poll(0)}
    return [connection for connection in connections if connection.fileno() not in answered]


def check_that_a_bystander_is_served(site):
    assert site.call("lessons/ML01.4.2/").status_code == 200
    reply = site.call("answers/", crowd.write_answer(site.question, RIGHT), site.guest())
    assert (reply.status_code, reply.json()["correct"]) == (201, True)


def test_stalled_headers_and_bodies_hold_nobody_up_and_can_still_finish(served, hold):
    body, token = crowd.write_answer(served.question, RIGHT), served.guest()
    uploads = [
        hold(crowd.send(served, "answers/", body, token, missing_bytes=1)) for _ in range(200)
    ]
    for _ in range(20):
        hold(crowd.connect(served)).sendall(b"GET /healthz HTTP/1.1\r\nHost: loc")
    check_that_a_bystander_is_served(served)
    assert list_unanswered(uploads) == uploads
    uploads[0].sendall(b" ")
    assert read_reply(uploads[0])[0] == 201


def test_two_thousand_idle_connections_leave_room_for_another(served, hold):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    need(most >= 4096, "needs leave to open 4,096 files")
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
    idle = [hold(crowd.connect(served)) for _ in range(2000)]
    check_that_a_bystander_is_served(served)
    # None had to be closed to make the room.
    assert list_unanswered(idle) == idle


def test_padded_answers_come_in_small_pages_and_unread_exports_hold_nobody_up(served, hold):
    token = served.guest()
    answers = [crowd.write_answer(served.question, RIGHT) for _ in range(40)]
    served.call("answers/batch/", {"answers": answers}, token)
    padded = json.dumps({"formula": "x", "padding": ["a-key"] * 30_000})
    served.query(
        f"UPDATE quizzes_answer SET response = '{padded}' "
        "WHERE learner_id = (SELECT max(id) FROM accounts_learner) RETURNING id"
    )
    url, seen = f"{served.url}/api/v1/answers/?limit=1000", []
    while url:
        reply = requests.get(url, headers={"Authorization": f"Bearer {token}"})
        assert 200_000 < len(reply.content) < 2**20
        seen, url = seen + [item["id"] for item in reply.json()["results"]], reply.json()["next"]
    assert sorted(seen) == sorted(answer["id"] for answer in answers)

    readers = [hold(crowd.send(served, "me/export/", token=token)) for _ in range(12)]
    for reader in readers:
        # Each has its first bytes, although nobody has read the 10 MB of those before it.
        assert reader.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 200"
    check_that_a_bystander_is_served(served)
    assert len(read_reply(readers[0])[1]["answers"]) == 40
    assert read_peak_mib(*list_children(served.server)) < 200


def test_one_learners_queue_of_costly_batches_lets_another_upload(served, hold):
    batch, token = crowd.write_costly_batch(served.question), served.guest()
    queue = [hold(crowd.send(served, "answers/batch/", batch, token)) for _ in range(8)]
    check_that_a_bystander_is_served(served)
    own = {"answers": [crowd.write_answer(served.question, RIGHT)]}
    assert served.call("answers/batch/", own, served.guest()).json()["results"][0]["status"] == 201
    assert len(list_unanswered(queue)) >= 4
    first, *_ = select.select(queue, [], [], served.timeout)[0]
    assert read_reply(first)[1]["results"][0]["status"] == 422
    assert read_peak_mib(*list_children(served.server)) < 200


def test_marking_stops_when_its_sender_has_gone(served):
    batch, token = crowd.write_costly_batch(served.question), served.guest()
    for answer in batch["answers"]:
        answer["response"]["formula"] = answer["response"]["formula"].removesuffix("/0")
    with crowd.send(served, "answers/batch/", batch, token):
        time.sleep(0.3)
    # A learner's uploads are marked one after another, so this one shows that the first is over.
    last = served.call("answers/batch/", {"answers": batch["answers"][-1:]}, token)
    assert last.json()["results"][0]["status"] == 201


def test_a_queue_of_log_ins_stops_neither_learners_nor_another_address(served, hold):
    def sign_up(name, **options):
        login = {"email": f"{name}@example.com", "password": "a long enough phrase"}
        return hold(crowd.send(served, "auth/signup/", login, **options))

    queue = [sign_up(f"pupil{number}") for number in range(120)]
    check_that_a_bystander_is_served(served)
    assert read_reply(sign_up("elsewhere", source="127.0.0.2"))[0] == 201
    assert len(list_unanswered(queue)) > 60
    for connection in queue:
        connection.close()
    # It is behind them all, so by its reply each has been hashed or dropped.
    assert read_reply(sign_up("latecomer"))[0] == 201
    assert len(served.query("SELECT id FROM accounts_learner WHERE email LIKE 'pupil%'")) < 70


def test_a_large_upload_is_read_only_from_staff(served):
    url, file = f"{served.url}/admin/courses/course/import/", {"file": b" " * 5 * 2**20}
    with crowd.send(served, "guests/", {}, missing_bytes=5 * 2**20) as unsent:
        assert read_reply(unsent)[0] == 413
    with requests.Session() as browser:
        browser.get(url)
        form = dict(zip(("username", "password"), served.admin_login, strict=True))
        token = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        browser.post(f"{served.url}/admin/login/", form | token, allow_redirects=False)
        token = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert browser.post(url, token, files=file, allow_redirects=False).status_code == 200


def test_a_body_that_never_comes_is_given_up(served):
    status, problem = read_reply(served.abandoned_upload)
    assert (status, problem["code"]) == (408, "timeout")


def test_bursts_of_requests_use_the_same_few_postgresql_connections(production_site):
    site, seen = production_site, set()
    site.serve()
    token = site.guest()
    for _ in range(3):
        with ThreadPoolExecutor(30) as pool:
            replies = list(pool.map(lambda _: site.call("me/", token=token), range(60)))
        assert {reply.status_code for reply in replies} == {200}
        seen.update(
            site.query(
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database() "
                "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
            )
        )
    assert 2 <= len(seen) < sum(threads for threads, _ in THREADS.values())
