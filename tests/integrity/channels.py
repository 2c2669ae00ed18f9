"""A real mail server and a real webhook on loopback, either of which a test can take down."""

import json
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.webserver import Response, free_port


class Mailbox:
    def __init__(self):
        self.port = free_port()
        self.url = f"mailto://127.0.0.1:{self.port}?from=yardwatch@ops.example&to=ops@ops.example"
        self.messages, self.rejected, self._server = [], set(), None

    def start(self):
        self._server = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="localhost")
        self._server.start()

    def stop(self):
        self._server.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.rejected:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


class Hook:
    def __init__(self, site):
        self.status, self.titles, self.bodies = 200, [], []
        self.answer, self.pinged = "OK", []
        self.url, self.heartbeat = f"json://127.0.0.1:{site.port}/secret", f"{site.url}/secret"
        site.otherwise = self._answer

    def _answer(self, request):
        if request.method == "GET":
            self.pinged.append(request.path)
        elif self.status == 200:
            message = json.loads(request.body)
            self.titles.append(message["title"].removeprefix("Yardwatch: "))
            self.bodies.append(message["message"])
        return Response(self.status, self.answer)
