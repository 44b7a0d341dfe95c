"""A real nginx in front of a server."""

import os
import re
import shutil
import subprocess
from contextlib import asynccontextmanager

import pytest

from harness.ports import free_port
from tests.support.net.clients import eventually
from tests.support.paths import ROOT

# The minimal configuration that most guides to websockets give.
HURRIED = """events {}
server {
    listen 443 ssl;
    ssl_certificate /etc/ssl/play.pem;
    ssl_certificate_key /etc/ssl/play.key;
    location / {
        proxy_pass http://127.0.0.1:8765;
        proxy_http_version 1.1;
        proxy_set_header Upgrade $http_upgrade;
        proxy_set_header Connection upgrade;
    }
}"""


def documented():
    text = (ROOT / "docs/how-to/deploy.md").read_text()
    site, main = re.findall(r"```nginx\n(.*?)```", text, re.DOTALL)
    return main + site


@asynccontextmanager
async def nginx(folder, upstream, configuration):
    """Run nginx on a free port, and yield the port. Its certificate is `play.pem` in `folder`."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not (program and shutil.which("openssl")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx or openssl is absent")
    port = _configure(folder, upstream, configuration)
    with _start(program, folder) as process:
        try:
            await eventually(lambda: (folder / "pid").exists() or process.poll())
            yield port
        finally:
            process.kill()


def _start(program, folder):
    return subprocess.Popen([program, "-p", folder, "-e", "stderr", "-c", "nginx.conf"])


def _configure(folder, upstream, configuration):
    certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    certify += " -subj /CN=play -addext subjectAltName=IP:127.0.0.1 -keyout play.key -out play.pem"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    port = free_port()
    swaps = (" 443", f" 127.0.0.1:{port}"), (":8765", f":{upstream}"), ("/etc/ssl", folder)
    for old, new in swaps:
        assert old in configuration
        configuration = configuration.replace(old, str(new))
    main, opening, site = configuration.partition("server {")
    spools = "".join(
        f"{each}_temp_path {folder}/{each};"
        for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log stderr;\n{main}\n"
        f"http {{ access_log off; {spools}\n{opening}{site}}}"
    )
    return port
