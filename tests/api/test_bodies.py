import io

import pytest
import requests


def upload(client, path):
    return client.post(path, {"file": io.BytesIO(b" " * 5 * 2**20)}).status_code


@pytest.mark.parametrize("path", ["/admin/login/", "/", "/api/v1/guests/"])
def test_a_stranger_cannot_upload_a_large_file_anywhere(db, client, path):
    assert upload(client, path) == 413


def test_staff_can_upload_a_large_file_to_the_admin_only(admin_client):
    assert upload(admin_client, "/admin/courses/course/import/") == 200
    assert upload(admin_client, "/") == 413


def test_a_chunked_body_is_refused_and_not_taken_for_an_empty_one(site):
    site.serve()
    headers = {"Content-Type": "application/json"}
    chunks = iter([b'{"time_zone": ', b'"Asia/Tokyo"}'])
    reply = requests.post(f"{site.url}/api/v1/guests/", chunks, headers=headers)
    assert (reply.status_code, reply.json()["code"]) == (411, "length_required")
    assert site.query("SELECT id FROM accounts_token") == []


def test_a_body_of_a_million_values_is_refused_before_it_is_parsed(anyone):
    unfinished = '{"x": [' + "[]," * 10**6
    assert "500,000 values" in anyone.post("fit/", unfinished, 400)["detail"]
