"""The pods of `kubernetes/` as processes on loopback, with their own commands, variables and config."""

import os
import re
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx2
import psutil
import yaml

FOLDER = Path(__file__).parents[2] / "kubernetes"
NAME = "tabbridge-browsers.tabbridge.svc.cluster.local."
SECRET = "secret-path"


def container(file, port):
    """With `port` for 3000, which may be taken on this machine."""
    text = (FOLDER / file).read_text().replace("3000", str(port)).replace("/opt/tabbridge/bin/python", sys.executable)
    workload = next(each for each in yaml.safe_load_all(text) if "template" in each["spec"])
    return workload["spec"]["template"]["spec"]["containers"][0]


def variables(container, address=""):
    """As the kubelet fills them in."""
    sources, found = {"metadata.namespace": "tabbridge", "status.podIP": address, "path": SECRET}, {}
    for each in container["env"]:
        if source := each.get("valueFrom"):
            found[each["name"]] = sources[
                source["fieldRef"]["fieldPath"] if "fieldRef" in source else source["secretKeyRef"]["key"]
            ]
        else:
            found[each["name"]] = re.sub(r"\$\((\w+)\)", lambda name: found[name[1]], each["value"])
    return found


async def passes(probe, url):
    headers = {each["name"]: each["value"] for each in probe["httpGet"].get("httpHeaders", [])}
    async with httpx2.AsyncClient(trust_env=False, verify=False, timeout=30) as http:
        with suppress(httpx2.ConnectError):
            return (await http.get(url + probe["httpGet"].get("path", "/"), headers=headers)).status_code == 200
    return False


def can_listen_on(address):
    with (
        suppress(OSError),
        socket.create_server((address, 0), family=socket.AF_INET6 if ":" in address else socket.AF_INET),
    ):
        return True
    return False


class BrowserPod:
    """A page tells the pods apart by their time zones."""

    def __init__(self, address, port, zone, folder):
        self.address, self.zone, self.container = address, zone, container("browsers.yaml", port)
        self.place = f"[{address}]:{port}" if ":" in address else f"{address}:{port}"
        ours = {"TZ": zone, "TMPDIR": str(folder), "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        self._variables, self._processes = os.environ | variables(self.container, address) | ours, []

    def start(self):
        init, dashes, *command = self.container["command"]
        assert (init, dashes) == ("tini", "--")
        self._run(command)

    async def is_ready(self):
        return await passes(self.container["readinessProbe"], f"http://{self.place}")

    def pre_stop(self):
        return self._run(self.container["lifecycle"]["preStop"]["exec"]["command"])

    def kill(self):
        """Returns what it has logged."""
        logged = ""
        while self._processes:
            if (started := self._processes.pop()).poll() is None:
                for process in [root := psutil.Process(started.pid), *root.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            logged += started.communicate()[0]
        return logged

    def _run(self, command):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self._processes.append(subprocess.Popen(command, env=self._variables, text=True, **streams))
        return self._processes[-1]
