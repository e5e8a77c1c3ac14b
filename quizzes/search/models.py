from django.db import models

from courses.models import LessonRevision


class Document(models.Model):
    """A live revision's search terms. Each field has a line for each piece of text.

    The migration adds the database's own full-text index of `text`.
    """

    revision = models.OneToOneField(
        LessonRevision, models.CASCADE, primary_key=True, related_name="search_document"
    )
    title = models.TextField()
    key_terms = models.TextField(help_text="Those of the front matter, and the title itself.")
    bold_terms = models.TextField(help_text="What the text puts in bold, or defines in a list.")
    headings = models.TextField()
    text = models.TextField(help_text="The blocks, the front matter, then each word once.")

    def __str__(self) -> str:
        return f"search terms of {self.revision}"
