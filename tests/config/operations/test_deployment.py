"""The services that a public site sits among, each a real process."""

import resource
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import psycopg
import pytest
import requests

from tests.support.client import answer_body
from tests.support.content import LINES, RIGHT, write_course
from tests.support.mail import MailServer
from tests.support.needs import need_program, need_variable
from tests.support.servers import OwnPgBouncer, OwnRedis
from tests.support.site import Site, list_children, wait_for
from tests.support.site_templates import make_migrated_site

PING_REDIS = """
from accounts.limits import Limit, count
from config.celery import app
count(Limit.GUESTS_BY_ADDRESS, "probe")
with app.connection_for_write() as connection:
    connection.ensure_connection(max_retries=0).default_channel.client.set("from-celery", 1)
"""


def answer_seven(site, token, **more):
    asked = {item["key"]: item for item in site.call("lessons/T.1/").json()["questions"]}
    return site.call("answers/", answer_body(asked["seven"], RIGHT["seven"], **more), token)


def test_a_site_works_through_pgbouncer_with_redis_on_a_socket(tmp_path, request):
    site = make_migrated_site(tmp_path, need_variable("TEST_POSTGRES_URL", "a PostgreSQL server"))
    request.addfinalizer(site.close)
    site.hurry()
    mail = MailServer()
    pooler, broker = OwnPgBouncer(site.database_url), OwnRedis()
    for server in (mail, pooler, broker):
        request.addfinalizer(server.stop)
    site.environment |= {
        "DATABASE_URL": pooler.url,
        "REDIS_URL": f"unix://{broker.socket}?db=0",
        "EMAIL_URL": mail.url,
    }
    assert site.run("import_course", write_course(site.folder / "course", [LINES])).returncode == 0
    # A worker that imported from its working folder would run this.
    (site.folder / "billiard.py").write_text("raise SystemExit('ran a stray file')")
    processes = [site.serve(), site.start("worker"), site.start("beat")]
    login = dict(zip(("email", "password"), site.admin_login, strict=True))
    token = site.call("auth/login/", login).json()["token"]
    long_ago = (datetime.now(UTC) - timedelta(days=30)).isoformat()
    for _ in range(12):
        assert answer_seven(site, token, answered_at=long_ago).status_code == 201
    wait_for(lambda: not site.query("SELECT 1 FROM quizzes_unscheduled"))
    assert broker.client.keys("LIMITS*")

    with psycopg.connect(site.database_url) as connection:
        connection.execute(
            "UPDATE accounts_learner SET reminders = true, email = 'admin@example.com',"
            " reminder_hour = extract(hour FROM now() AT TIME ZONE 'UTC')"
        )
    remind = "from review.reminders import queue_reminders; queue_reminders()"
    assert site.run("shell", "-c", remind).stderr == ""
    lines = [line for process in processes for line in process.log.read_text().splitlines()]
    assert [line for line in lines if '"ERROR"' in line and "MailError" not in line] == []
    # The mail server has been away so far.
    wait_for(
        lambda: site.query("SELECT 1 FROM operations_jobrun WHERE failure LIKE '%mail waits%'")
    )
    mail.start()
    wait_for(lambda: site.query("SELECT 1 FROM mailing_letter WHERE sent_at IS NOT NULL"))
    assert [message["Subject"] for message in mail.messages] == ["1 question to review today"]
    assert site.run("backup", site.folder / "site.gz").returncode == 0


def test_a_workers_first_requests_may_all_come_at_once(production_site):
    production_site.serve()
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(production_site.call, ["guests/"] * 8, [{}] * 8))
    assert {reply.status_code for reply in replies} == {201}


def test_redis_over_tls_is_used_only_with_a_certificate_that_fits(tmp_path, request):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subprocess.run(
        [
            *(need_program("openssl"), "req", "-x509", "-newkey", "ed25519", "-nodes"),
            *("-keyout", key, "-out", certificate, "-subj", "/CN=test"),
            *("-addext", "subjectAltName=IP:127.0.0.1"),
        ],
        check=True,
        capture_output=True,
    )
    broker, site = OwnRedis(tls=(certificate, key)), Site(tmp_path)
    request.addfinalizer(broker.stop)

    def list_keys_after(host, options):
        site.environment["REDIS_URL"] = f"rediss://{host}:{broker.tls_port}/0{options}"
        result = site.run("shell", "-c", PING_REDIS)
        assert result.returncode == 0 or "CERTIFICATE_VERIFY_FAILED" in result.stderr
        return sorted(key[:6] for key in broker.client.scan_iter())

    trusted = f"?ssl_ca_certs={certificate}"
    assert list_keys_after("127.0.0.1", "") == []
    assert list_keys_after("localhost", trusted) == []
    assert list_keys_after("127.0.0.1", trusted) == [b"LIMITS", b"from-c"]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_site_that_cannot_write_is_not_ready(tmp_path, request):
    site = make_migrated_site(tmp_path, holding="lines")
    request.addfinalizer(site.close)
    server = site.serve()
    token = site.guest()

    def limit_files_to(size):
        for pid in list_children(server):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def probe(name):
        return requests.get(f"{site.url}/{name}", timeout=60).status_code

    assert probe("readyz") == 200
    limit_files_to(0)
    assert answer_seven(site, token).status_code == 503
    wait_for(lambda: probe("readyz") == 503)
    assert probe("healthz") == 200
    limit_files_to(resource.RLIM_INFINITY)
    assert probe("readyz") == 200
    assert answer_seven(site, token).status_code == 201
