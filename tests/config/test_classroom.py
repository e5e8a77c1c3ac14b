"""A site that listens on every address, in a network namespace that holds nothing else."""

import subprocess

from tests.support.needs import need, need_program
from tests.support.site import wait_for

# The containers' bridge comes first, and mustn't be the address that is printed.
NETWORK = """
    ip link set lo up
    ip link add docker0 type veth peer name spare0 && ip address add 172.17.0.1/16 dev docker0
    ip link add wlan0 type veth peer name spare1 && ip address add 10.1.2.3/24 dev wlan0
    ip link set wlan0 up
"""
ASK = """
import sys, requests
session = requests.Session()
session.trust_env = False
url, *hosts = sys.argv[1:]
for number, host in enumerate(hosts):
    login = {"email": f"pupil{number}@example.com", "password": "a long enough phrase"}
    reply = session.post(f"{url}/api/v1/auth/signup/", json=login, headers={"Host": host})
    print(reply.status_code)
"""


def test_pupils_can_open_the_printed_address_and_links_use_it_whatever_the_host(site):
    isolated = [need_program("unshare"), "--map-root-user", "--net", "sh", "-ec"]
    is_possible = subprocess.run([*isolated, NETWORK], capture_output=True).returncode == 0
    need(is_possible, "needs leave to make a network namespace")
    python, command = site.command[0], site.command
    site.command = [*isolated, f'{NETWORK} exec "$@"', "sh", *command]
    server = site.serve("--host", "0.0.0.0")
    assert site.url.startswith("http://10.1.2.3:")
    assert f"Pupils open {site.url}/" in server.log.read_text()

    # The first is how a container is reached: by an address that it doesn't know as its own.
    hosts = ["192.168.7.20:8000", "10.1.2.3", "localhost", "other.example", "10.1.2.3.example"]
    inside = ["nsenter", f"--target={server.pid}", "--user", "--net", "--preserve-credentials"]
    statuses = subprocess.check_output([*inside, python, "-c", ASK, site.url, *hosts], text=True)
    assert statuses.split() == ["201", "201", "201", "400", "400"]
    wait_for(lambda: "To: pupil2@example.com" in server.log.read_text())
    letters = server.log.read_text().partition("To: pupil")[2]
    assert site.url in letters
    assert not any(host in letters for host in ("//192.168.7.20", "//127.0.0.1", "//localhost"))

    site.command = command
    assert site.url in site.run("invite", "author@example.com", "author").stdout
