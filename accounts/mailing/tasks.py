from celery import shared_task

from accounts.mailing.sending import send_waiting


@shared_task
def send_letters() -> None:
    send_waiting()
