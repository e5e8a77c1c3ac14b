"""A small site around Open edX's own LTI code. It runs as a program, apart from Slopewise.

Open edX's code builds and signs each launch, checks our login request, grants and checks access
tokens against our published keys, and checks deep links. This file adds what would need the rest of
Open edX: pages, users, and the storage behind the grade and roster services.

Usage: python open_edx.py PACKAGES TOOL_URL
"""

import json
import sys
import types
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import django
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from django.conf import settings
from django.template import Context, Engine

PACKAGES, TOOL = Path(sys.argv[1]), sys.argv[2]
COURSE = "course-v1:Uni+Stats+2030"
ROLES = {"teacher": "instructor", "first": "student", "second": "student"}
SCOPES = "https://purl.imsglobal.org/spec/lti-{}/scope/{}"

sys.path[0] = str(PACKAGES)
settings.configure(PLATFORM_NAME="Open edX", OPENEDX_TELEMETRY=[])
django.setup()
# The package's own __init__ imports the XBlock runtime, which its LTI code doesn't use.
sys.modules["lti_consumer"] = types.ModuleType("lti_consumer")
sys.modules["lti_consumer"].__path__ = [str(PACKAGES / "lti_consumer")]

from lti_consumer.data import Lti1p3LaunchData  # noqa: E402
from lti_consumer.lti_1p3.constants import LTI_1P3_CONTEXT_ROLE_MAP  # noqa: E402
from lti_consumer.lti_1p3.consumer import LtiAdvantageConsumer  # noqa: E402
from lti_consumer.lti_1p3.key_handlers import PlatformKeyHandler  # noqa: E402
from lti_consumer.utils import get_data_from_cache  # noqa: E402

KEY = rsa.generate_private_key(65537, 2048).private_bytes(
    serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
)
LAUNCH_PAGE = Engine().from_string(
    (PACKAGES / "lti_consumer/templates/html/lti_1p3_launch.html").read_text()
)
stored = {"links": [], "scores": {}}


def make_consumer():
    launch_url = f"{TOOL}/lti/launch/"
    consumer = LtiAdvantageConsumer(
        iss=URL,
        lti_oidc_url=f"{TOOL}/lti/login/",
        lti_launch_url=launch_url,
        client_id="block-1",
        deployment_id="1",
        rsa_key=None,
        rsa_key_id=None,
        redirect_uris=[launch_url],
        tool_keyset_url=f"{TOOL}/lti/keys/",
    )
    consumer.key_handler = SIGNER
    consumer.enable_deep_linking(launch_url, f"{URL}/linked")
    consumer.enable_ags(f"{URL}/columns", f"{URL}/columns/1")
    consumer.enable_nrps(f"{URL}/members")
    return consumer


def show_unit(values):
    """`frames` says how many blocks the unit has. With none, the launch opens in this window."""
    launch = Lti1p3LaunchData(
        user_id=values["user"],
        user_role=ROLES[values["user"]],
        config_id=1,
        resource_link_id="block",
        message_type=values.get("message", "LtiResourceLinkRequest"),
        custom_parameters={name: values[name] for name in ("course", "lesson") if name in values},
    )
    url = escape(make_consumer().prepare_preflight_url(launch))
    frame = f'<iframe name="block" title="Block" src="{url}" width="900" height="700"></iframe>'
    frames = frame * int(values.get("frames", 1))
    return f'<!doctype html><link rel="icon" href="data:,"><a href="{url}">Open</a><br>{frames}'


def authorize(values):
    launch, consumer = get_data_from_cache(values["lti_message_hint"]), make_consumer()
    consumer.set_user_data(launch.user_id, launch.user_role, full_name=f"The {launch.user_id}")
    consumer.set_resource_link_claim(launch.resource_link_id)
    consumer.set_context_claim(COURSE, context_title="Statistics")
    if launch.custom_parameters:
        consumer.set_custom_parameters(launch.custom_parameters)
    elif stored["links"]:
        link = stored["links"][-1]
        consumer.set_dl_content_launch_parameters(link["url"], link["custom"])
    request = stored["last_launch"] = consumer.generate_launch_request(values)
    page = LAUNCH_PAGE.render(
        Context({"launch_url": values["redirect_uri"], "launch_request": request})
    )
    return page.replace("<head>", '<head><link rel="icon" href="data:,">')


def answer(path, values, body, token):
    consumer = make_consumer()
    match path:
        case "/unit":
            return show_unit(values)
        case "/authorize":
            return authorize(values)
        case "/keys":
            return consumer.get_public_keyset()
        case "/token":
            return consumer.access_token(dict(parse_qsl(body)))
        case "/linked":
            jwt = dict(parse_qsl(body))["JWT"]
            stored["links"] += consumer.check_and_decode_deep_linking_token(jwt)
            return "<p>The link is saved.</p>"
        case "/members":
            assert consumer.check_token(
                token, [SCOPES.format("nrps", "contextmembership.readonly")]
            )
            roles = {user: LTI_1P3_CONTEXT_ROLE_MAP[role] for user, role in ROLES.items()}
            return {"members": [{"user_id": user, "roles": roles[user]} for user in roles]}
        case "/columns":
            assert consumer.check_token(token, [SCOPES.format("ags", "lineitem.readonly")])
            return []
        case "/columns/1/scores":
            assert consumer.check_token(token, [SCOPES.format("ags", "score")])
            stored["scores"][json.loads(body)["userId"]] = json.loads(body)
            return {}
    return stored


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        reply = answer(url.path, dict(parse_qsl(url.query)), body, token)
        is_page = isinstance(reply, str)
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        self.end_headers()
        self.wfile.write((reply if is_page else json.dumps(reply)).encode())

    do_POST = do_GET

    def log_message(self, *args):
        pass


# Loading a key is slow, so the consumers share one handler.
SIGNER = PlatformKeyHandler(KEY.decode(), "edx-key")
server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
URL = f"http://127.0.0.1:{server.server_port}"
print(URL, flush=True)
server.serve_forever()
