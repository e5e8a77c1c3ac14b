"""Cards appear in the database though nothing reads them through the API."""

from concurrent.futures import ThreadPoolExecutor

import redis

from tests.support.client import answer_body
from tests.support.content import RIGHT_LINE
from tests.support.site import wait_for


def open_site(site, *arguments):
    site.hurry()
    site.serve(*arguments)
    return answer_body(site.call("lessons/T.1/").json()["questions"][0], RIGHT_LINE), site.guest()


def list_cards(site):
    return site.query("SELECT stability, reviews FROM review_card")


def test_a_real_worker_schedules_an_answer_through_redis(production_site):
    site = production_site
    body, token = open_site(site)
    assert site.call("answers/", body, token).status_code == 201
    site.start("beat")
    queue = redis.Redis.from_url(site.environment["REDIS_URL"])
    queue.delete("celery")
    # Two beats are longer than the embedded timer would have taken, had it been running.
    wait_for(lambda: queue.llen("celery") >= 2)
    assert list_cards(site) == []
    site.start("worker", "--concurrency", "1")
    assert wait_for(lambda: list_cards(site)) == [(2.3065, 1)]


def test_the_embedded_timer_schedules_an_answer_that_many_clients_sent_at_once(lines_site):
    site = lines_site
    body, token = open_site(site, "--workers", "2")
    with ThreadPoolExecutor(16) as pool:
        statuses = list(
            pool.map(lambda _: site.call("answers/", body, token).status_code, range(16))
        )
    assert sorted(statuses) == [200] * 15 + [201]
    assert wait_for(lambda: list_cards(site)) == [(2.3065, 1)]
    assert site.query("SELECT count(*) FROM quizzes_mark") == [(1,)]


def test_answers_are_taken_while_redis_is_away(lines_site):
    site = lines_site
    site.environment["REDIS_URL"] = f"unix://{site.folder}/no-such-socket"
    body, token = open_site(site)
    assert site.call("answers/", body, token).status_code == 201
    assert len(site.call("review/cards/", token=token).json()["results"]) == 1
