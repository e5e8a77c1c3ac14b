"""The class of `tests.classes.scene`, linked with an LMS that has no server."""

from functools import cache

from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from django.utils import timezone

from classes.lti.models import Identity, Launch, LmsCourse, RegistrationLink, ToolKey
from classes.lti.outbox import keep_column, queue_changed_scores
from classes.lti.registering import issue_link
from tests.classes.lti.lms import Launcher, make_key
from tests.classes.scene import ClassScene

ISSUER = "https://lms.example"


@cache
def write_tool_key():
    return (
        make_key("tool").private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()
    )


class LmsScene(ClassScene):
    """Its teacher has been asked for a deep link, and its student's score waits to be sent."""

    def __init__(self, teacher, student, questions):
        super().__init__(teacher, student, questions)
        # A test may make several scenes, and may delete their classes.
        name = f"scene-{teacher.pk}-{self.classroom.pk}"
        self.key = ToolKey.objects.create(
            key_id=name, private_key=write_tool_key(), signs_from=timezone.now()
        )
        lms = Launcher(ISSUER, client_id=name).register()
        self.platform, self.link = lms.platform, RegistrationLink(name="LMS", addresses=ISSUER)
        issue_link(self.link)
        lms_course = LmsCourse.objects.create(
            issuer=ISSUER,
            deployment_id="7",
            context_id=name,
            classroom=self.classroom,
            platform=self.platform,
        )
        for learner in (teacher, student):
            Identity.objects.get_or_create(learner=learner, issuer=ISSUER, subject=learner.pk)
        lms.ask_for_link(str(teacher.pk), course=name, name=None)
        self.launch = Launch.objects.get(platform=self.platform)
        Launch.objects.create(platform=self.platform, state=name, learner=student)
        keep_column(lms_course, self.platform, f"{ISSUER}/column", self.assignment.pk)
        queue_changed_scores()
        self.arrival = lms.begin("a newcomer", course=name)

    def name_ids(self, path):
        return {"id": self.launch.pk} if "lti/" in path else super().name_ids(path)

    def list_calls(self):
        launch, assignment = "lti/launches/{id}/", self.assignment.pk
        return super().list_calls() | {
            "POST lti/launches/": self.arrival | {"time_zone": "UTC"},
            f"PATCH {launch}": {"course": "T", "due_on": "2150-01-01", "with_others": True},
            f"POST {launch}link/": {"lesson": None, "assignment": assignment},
            "POST classes/{id}/lms/": {"retry": True, "sync": True, "add_column": assignment},
        }
