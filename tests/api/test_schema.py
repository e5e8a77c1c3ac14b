import io

from django.core.management import call_command

from api.urls import urlpatterns


def test_the_schema_is_valid_and_covers_every_call(anyone):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    schema = anyone.send("GET", "schema/").json()
    calls = sum(len(getattr(item, "url_patterns", [item])) for item in urlpatterns)
    assert len(schema["paths"]) == calls - len(["schema", "docs"])


def test_the_docs_page_works_without_any_other_host(site, page):
    site.serve()
    fetched, errors = [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto(f"{site.url}/api/v1/docs/")
    page.get_by_text("Mark an answer and store nothing").or_(
        page.get_by_text("/api/v1/grade/")
    ).first.wait_for()
    assert [url for url in fetched if not url.startswith((site.url, "data:"))] == []
    assert errors == []
