from django.db import connection

from accounts.models import Learner
from courses.catalogue import list_entries
from courses.models import ContentVersion, Course, LessonRevision
from tests.support import content


def read_version():
    return ContentVersion.objects.get().stamp


def test_content_that_is_changed_by_any_means_shows_at_once(publish):
    publish(content.LINES)
    assert list_entries() is list_entries()
    LessonRevision.objects.update(title="From a shell")
    assert list_entries()[0].title == "From a shell"
    with connection.cursor() as cursor:
        cursor.execute("UPDATE courses_course SET title = 'By SQL'")
    assert list_entries()[0].course_title == "By SQL"


def test_adding_and_deleting_are_changes_too(db):
    versions = [read_version()]
    course = Course.objects.create(code="N", title="New")
    versions.append(read_version())
    course.delete()
    assert len({*versions, read_version()}) == 3


def test_writes_that_change_no_content_keep_the_caches(publish, learner):
    publish(content.LINES)
    version = read_version()
    Course.objects.filter(code="missing").update(title="Nothing")
    Learner.objects.all().delete()
    assert read_version() == version
