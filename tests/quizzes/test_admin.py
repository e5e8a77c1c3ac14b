import re

from accounts.models import EmailState, Learner
from quizzes import admin_paging
from quizzes.admin import AnswerAdmin
from quizzes.models import Answer
from tests.feedback.staff import log_in_with
from tests.support.client import Api
from tests.support.content import RIGHT


def test_staff_see_an_answer_and_can_neither_change_nor_delete_it(learner, asked, admin_client):
    answer = learner.answer(asked["fit"], {"slope": "28/15", "intercept": "0.5", "mse": "0.05"})
    url = f"/admin/quizzes/answer/{answer['id']}/"
    assert "slope: 28/15" in admin_client.get("/admin/quizzes/answer/?q=fit").text
    assert "mixed_divisors" in admin_client.get(f"{url}change/").text
    assert admin_client.post(f"{url}change/", {}).status_code == 403
    assert admin_client.post(f"{url}delete/", {"post": "yes"}).status_code == 403
    assert admin_client.get("/admin/quizzes/answer/add/").status_code == 403
    assert Answer.objects.count() == 1


def test_every_admin_page_opens(learner, asked, admin_client):
    from django.contrib import admin

    learner.answer(asked["seven"], {"value": "7"})
    learner.post("tell-us/", {"lesson": "T.1", "message": "Hello"}, 201)
    for model in admin.site._registry:
        url = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        rows = [f"{url}{row.pk}/change/" for row in model.objects.all()]
        for page in (url, f"{url}?q=a", *rows):
            assert admin_client.get(page).status_code == 200, page


def test_an_admin_can_add_an_account_but_staff_need_a_confirmed_address(admin_client, client):
    password = "a long enough phrase"
    form = {"email": "Staff@Example.com", "password1": password, "password2": password}
    assert (
        admin_client.post("/admin/accounts/learner/add/", form | {"is_staff": "on"}).status_code
        == 302
    )
    assert client.login(username="staff@example.com", password=password)
    assert client.get("/admin/").status_code == 302
    added = Learner.objects.filter(email="staff@example.com")
    added.update(email_state=EmailState.CONFIRMED, is_staff=True)
    assert client.get("/admin/").status_code == 200
    assert client.get("/admin/quizzes/answer/").status_code == 403


def test_answers_are_found_by_learner_question_lesson_id_or_date(
    clock, learner, asked, admin_client
):
    first = learner.answer(asked["seven"], {"value": "7"})["id"]
    clock("2030-03-02 12:00")
    account = {"email": "pupil@example.com", "password": "a long enough phrase"}
    second = Api(Api().post("auth/signup/", account, 201)["token"]).answer(
        asked["way"], RIGHT["way"]
    )
    guest = str(Answer.objects.get(pk=first).learner)
    for term, found in [
        *((term, [first]) for term in ("SEVEN", guest, first, "2030-03-01")),
        ("Pupil@example.com", [second["id"]]),
        ("T.1", [second["id"], first]),
        *((term, []) for term in ("nothing", "9" * 30, "0001-01-01", "9999-12-31")),
    ]:
        page = admin_client.get("/admin/quizzes/answer/", {"q": term})
        assert [str(answer.pk) for answer in page.context["cl"].result_list] == found, term


def test_a_long_list_of_answers_is_paged_without_being_counted_to_its_end(
    learner, asked, admin_client, monkeypatch, django_assert_max_num_queries
):
    monkeypatch.setattr(admin_paging, "MOST_LISTED", 4)
    monkeypatch.setattr(AnswerAdmin, "list_per_page", 2)
    for value in range(6):
        learner.answer(asked["seven"], {"value": str(value)})
    with django_assert_max_num_queries(7):
        page = admin_client.get("/admin/quizzes/answer/?p=2")
    assert [answer.response["value"] for answer in page.context["cl"].result_list] == ["3", "2"]
    assert "Only the newest 4 are counted" in page.text


def test_an_answer_leads_to_the_learners_other_answers_and_not_to_their_account(learner, asked):
    support = log_in_with("quizzes.view_answer")
    learner.answer(asked["way"], RIGHT["way"])
    answer = learner.answer(asked["seven"], {"value": "7"})
    html = support.get(f"/admin/quizzes/answer/{answer['id']}/change/").text
    assert "/admin/accounts/" not in html
    address = re.search(r'href="([^"]+)">all their answers', html)[1]
    assert len(support.get(address).context["cl"].result_list) == 2
