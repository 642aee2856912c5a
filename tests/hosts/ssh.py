"""OpenSSH between two test hosts, with keys and an account that exist only there."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from tests.cluster.processes import program, unavailable


@contextmanager
def ssh_access(client, server):
    """Within the block, `ssh ADDRESS` on the client reaches the server and asks nothing."""
    sshd = shutil.which("sshd") or shutil.which("sshd", path="/usr/sbin") or unavailable("sshd is not installed")
    for host in (client, server):
        (host.home / ".ssh").mkdir()
        host.run(program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", host.home / ".ssh/id_ed25519")
        # OpenSSH takes the home folder from here, and not from HOME.
        (host.home / "passwd").write_text(f"reader:*:0:0::{host.home}:/bin/sh\n{Path('/etc/passwd').read_text()}")
        host.run("mount", "--bind", host.home / "passwd", "/etc/passwd")
    server_key = server.home / ".ssh/id_ed25519"
    shutil.copy(client.home / ".ssh/id_ed25519.pub", server.home / ".ssh/authorized_keys")
    (client.home / ".ssh/known_hosts").write_text(f"{server.address} {server_key.with_suffix('.pub').read_text()}")
    (server.hide("/run") / "sshd").mkdir(mode=0o755)
    with server.start([sshd, "-D", "-e", "-f", "/dev/null", "-h", server_key, "-o", "StrictModes=no"]) as daemon:
        daemon.wait_for(lambda: "Server listening" in daemon.err, "sshd listened")
        yield
