import json
import subprocess
import sys
from contextlib import contextmanager

from support import faultbook, free_port, program, server

NGINX = """
daemon off;
master_process off;
pid "{work}/nginx.pid";
events {{}}
http {{
    include /etc/nginx/mime.types;
    access_log off;
    client_body_temp_path "{work}/temp";
    proxy_temp_path "{work}/temp";
    fastcgi_temp_path "{work}/temp";
    uwsgi_temp_path "{work}/temp";
    scgi_temp_path "{work}/temp";
    {server}
}}
"""


@contextmanager
def nginx(work, server_block):
    """`server_block` as the manual has it, moved to a free port on loopback."""
    port = free_port()
    block = server_block.replace("listen 80;", f"listen 127.0.0.1:{port};")
    assert block != server_block
    (work / "nginx.conf").write_text(NGINX.format(work=work, server=block), "utf-8")
    with server([program("nginx"), "-e", work / "error.log", "-c", work / "nginx.conf"], port) as url:
        yield url


@contextmanager
def file_server(folder):
    port = free_port()
    command = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "--directory", folder, port]
    with server(command, port, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as url:
        yield url


def probe(project, url, *options):
    """The findings, without the note on the URN. The exit code must agree with them."""
    result = faultbook(project, "probe", url, "--format", "json", *options)
    findings = [finding for finding in json.loads(result.stdout) if finding["rule"] != "skipped-uri"]
    assert result.returncode == any(finding["severity"] == "error" for finding in findings)
    return findings


def rules(findings):
    return [(finding["rule"], finding["file"].rpartition("/")[2]) for finding in findings]
