"""A real sshd on loopback that plays a board, and an `ssh` that knows it by the name "board"."""

import os
import shutil
import socket
from pathlib import Path

from .paths import BUILD
from .processes import Running, run
from .waiting import wait_for


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


class Board(Running):
    """`env` is for the desktop. The board's PATH has the folder `programs`."""

    def __init__(self, programs=BUILD):
        folder = Path("board").resolve()
        folder.mkdir()
        for key in ("host", "user"):
            run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key)
        port = free_port()
        (folder / "sshd_config").write_text(f"""
            ListenAddress 127.0.0.1:{port}
            HostKey {folder}/host
            AuthorizedKeysFile {folder}/user.pub
            PasswordAuthentication no
            StrictModes no
            PidFile none
            AllowTcpForwarding no
            SetEnv PATH={programs}:/usr/bin:/bin HOME={folder} XDG_CONFIG_HOME=/nonexistent \
                VHUD_SOCKET_DIR={os.environ["VHUD_SOCKET_DIR"]}
        """)
        (folder / "ssh_config").write_text(f"""
            Host board
            HostName 127.0.0.1
            Port {port}
            IdentityFile {folder}/user
            UserKnownHostsFile {folder}/known_hosts
            BatchMode yes
        """)
        host_key = (folder / "host.pub").read_text()
        (folder / "known_hosts").write_text(f"[127.0.0.1]:{port} {host_key}")
        ssh = folder / "ssh"
        ssh.write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {folder}/ssh_config "$@"\n')
        ssh.chmod(0o755)
        # The desktop's own sockets are elsewhere, so only ssh leads to the board's apps.
        self.env = {"PATH": f"{folder}:{os.environ['PATH']}", "VHUD_SOCKET_DIR": folder}
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        super().__init__("/usr/sbin/sshd", "-D", "-e", "-f", folder / "sshd_config")
        wait_for(lambda: "listening" in self.err or not self.is_alive, "sshd")
        assert self.is_alive, self.err

    @property
    def logins(self):
        return self.err.count("Accepted publickey")
