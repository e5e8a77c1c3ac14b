"""What staff do in the admin, as requests."""

from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile

from courses.models import Course, Lesson


def find(code="T.1"):
    return Lesson.objects.get(code=code)


def forget_codes():
    """Under other codes, the site's one course leaves it as good as empty for an import."""
    Course.objects.update(code="WAS")
    for pk in Lesson.objects.values_list("pk", flat=True):
        Lesson.objects.filter(pk=pk).update(code=f"WAS.{pk}")


def lesson_url(page, code="T.1"):
    return f"/admin/courses/lesson/{find(code).pk}/{page}"


def course_url(page, code="T"):
    return f"/admin/courses/course/{Course.objects.get(code=code).pk}/{page}"


def post(client, page, code="T.1", **form):
    form = {"based_on": find(code).latest.number} | form
    return client.post(lesson_url(page, code), form, follow=True)


def save(client, text, code="T.1", **form):
    return post(client, "change/", code, text=text, **form)


def ask_for_review(client, text, code="T.1"):
    return save(client, text, code, _review="")


def upload(client, name, content, **form):
    files = SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())
    return client.post(course_url("files/"), {"files": files} | form, follow=True)


class _FormReader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields, self.open_tag, self.name = {}, None, None

    def handle_starttag(self, tag, attributes):
        given, self.open_tag = dict(attributes), tag
        self.name = given.get("name", self.name)
        if tag == "input" and given["type"] == "checkbox":
            if "checked" in given:
                ticked = [*self.fields.get(self.name, []), given.get("value")]
                self.fields[self.name] = ticked if "value" in given else "on"
        elif tag == "input" and given["type"] == "radio":
            self.fields |= {self.name: given["value"]} if "checked" in given else {}
        elif tag == "input" and given["type"] not in ("submit", "search", "file"):
            self.fields[self.name] = given.get("value", "")
        elif tag == "option" and "selected" in given:
            self.fields[self.name] = given["value"]

    def handle_data(self, text):
        if self.open_tag == "textarea":
            self.fields[self.name] = text.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.open_tag = None


def read_form(page):
    """Return what a browser would send from a page, if nothing were typed."""
    reader = _FormReader()
    reader.feed(page.text)
    return reader.fields


def send(client, page, **typed):
    return client.post(page.wsgi_request.get_full_path(), read_form(page) | typed, follow=True)


def change_course(client, **typed):
    return send(client, client.get(course_url("change/")), **typed)


def read_html(api, code="T.1"):
    return "\n".join(block["html"] for block in api.get(f"lessons/{code}/")["blocks"])


def type_at_end(page, text):
    """Type into the code editor in a browser."""
    page.locator(".ace_content").click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def replace_text(page, text):
    page.locator(".ace_content").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(text)
