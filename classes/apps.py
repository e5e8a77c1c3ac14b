from django.apps import AppConfig


class ClassesConfig(AppConfig):
    name = "classes"

    def ready(self) -> None:
        from classes.members import select_places_in_course
        from classes.signals import announce_new_marks
        from courses.visibility import admit_with
        from quizzes.log import marks_replaced

        admit_with(select_places_in_course)
        marks_replaced.connect(announce_new_marks)
