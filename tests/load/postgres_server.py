"""A throwaway PostgreSQL server on loopback, from the system's own packages."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

PASSWORD = "tills-0pen"
BIN = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, port):
        self.port, self.url = port, f"postgresql://shop:{PASSWORD}@127.0.0.1:{port}/postgres"

    def psql(self, *arguments):
        return [BIN / "psql", self.url, "-XAtq", "-v", "ON_ERROR_STOP=1", *arguments]

    def run(self, script):
        return subprocess.run(self.psql(), input=script, text=True, check=True, stdout=subprocess.PIPE).stdout.strip()


@contextmanager
def started():
    user, port = "nobody" if os.geteuid() == 0 else None, free_port()  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder:

        def call(program, *arguments):
            command = [BIN / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(PASSWORD)
        for path in (folder, Path(folder, "password")) if user else ():
            shutil.chown(path, user)
        call("initdb", "-U", "shop", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N")
        settings = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        call("pg_ctl", "start", "-w", "-l", "log", "-o", settings)
        try:
            yield Server(port)
        finally:
            call("pg_ctl", "stop", "-m", "immediate")
