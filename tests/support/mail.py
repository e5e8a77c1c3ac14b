"""A real SMTP server, which a test can make slow or unwilling."""

import asyncio
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.ports import find_free_port


class MailServer:
    def __init__(self):
        self.port = find_free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.messages, self.recipients_tried = [], []
        # A reply such as "550 No such user", by recipient.
        self.refusals = {}
        self.seconds_to_acknowledge = 0
        self.hangs_up_on_data = False
        self._controller = None

    def start(self):
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=60)
        self._controller.start()
        return self

    def stop(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.recipients_tried.append(address)
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        if self.hangs_up_on_data:
            server.transport.abort()
        await asyncio.sleep(self.seconds_to_acknowledge)
        return "250 OK"
