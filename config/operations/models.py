from django.db import models


class JobRun(models.Model):
    """When a background job last ran, and last failed."""

    name = models.CharField(max_length=100, primary_key=True)
    last_ran_at = models.DateTimeField()
    last_failed_at = models.DateTimeField(null=True)
    failure = models.CharField(max_length=100, blank=True, help_text="The log has the rest.")

    class Meta:
        verbose_name = "background job"

    def __str__(self) -> str:
        return self.name


class WriteProbe(models.Model):
    """One row that `/readyz` overwrites, to learn whether the database still takes writes."""

    filler = models.BinaryField()

    def __str__(self) -> str:
        return "write probe"
