"""A scratch home with the test kit's fakes, no keychain and no way off this machine."""

import json
import os
import subprocess
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple, Optional

from .meter import Run, measure

KEY = "nvapi-test-0123456789abcdef"
WITHOUT_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Programs(NamedTuple):
    errand: Path
    testkit: Path


class Home:
    def __init__(self, programs: Programs, cleanup: ExitStack) -> None:
        self.programs, self.cleanup = programs, cleanup
        # /tmp may be in memory, where writing the history would cost nothing.
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir="/var/tmp")))
        self.model_origin = ""
        self.env = {
            "ERRAND_HOME": str(self.folder / "errand"),
            "ERRAND_OFFLINE": "1",
            "HOME": str(self.folder),
            "PATH": os.defpath,
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/no-bus",
        }

    def run(self, *args: str, stdin: Optional[Path] = None) -> Run:
        return measure([str(self.programs.errand), *args], self.env, self.folder, stdin or Path(os.devnull))

    def write(self, name: str, contents: bytes) -> Path:
        path = self.folder / name
        path.write_bytes(contents)
        return path

    def write_sparse(self, name: str, start: bytes, size: int) -> Path:
        path = self.write(name, start)
        os.truncate(path, size)
        return path

    def set_servers(self, count: int, *flags: str) -> None:
        """They are named s0, s1 and so on."""
        entry = {"command": str(self.programs.testkit), "args": ["mcp", *flags]}
        servers = {f"s{number}": entry for number in range(count)}
        self.write("errand/mcp.json", json.dumps({"mcpServers": servers}).encode())

    def start_model(self, *replies: object) -> None:
        command = [str(self.programs.testkit), "model", "--key", KEY]
        model = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self.cleanup.enter_context(model)
        self.cleanup.callback(model.kill)
        assert model.stdout
        base = model.stdout.readline().strip()
        self.env.update(NVIDIA_API_BASE=base, NVIDIA_API_KEY=KEY)
        self.model_origin = base.removesuffix("/v1")
        headers = {"Content-Type": "application/json"}
        script = urllib.request.Request(f"{self.model_origin}/script", json.dumps(replies).encode(), headers)
        WITHOUT_PROXY.open(script).close()

    def heard(self, role: str) -> str:
        """The messages with this role in the model's latest request, as JSON."""
        with WITHOUT_PROXY.open(f"{self.model_origin}/requests") as response:
            messages = [message for request in json.load(response)[-1:] for message in request["messages"]]
        return json.dumps([message["content"] for message in messages if message["role"] == role])


@contextmanager
def scratch_home(programs: Programs) -> Iterator[Home]:
    with ExitStack() as cleanup:
        home = Home(programs, cleanup)
        # This makes the database, which is no part of an input's cost.
        home.run("history", "list")
        yield home
