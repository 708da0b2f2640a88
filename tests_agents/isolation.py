"""Running an agent and the scripted model in namespaces of their own, with loopback alone.

`run` starts this file again as a program inside the namespaces. Whatever the agent leaves
running ends with it.
"""

import json
import subprocess
import sys
import threading

from scripted_model import ScriptedModel

_UNSHARE = ["unshare", "-rnpf", "--mount-proc", "--kill-child"]
_TIMEOUT = 300  # seconds


def run(command, scripts, folder, environment):
    """The requests that followed each script. The agent gets `environment` and nothing else."""
    job = {"command": [str(word) for word in command], "scripts": scripts, "env": environment}
    done = subprocess.run(
        [*_UNSHARE, sys.executable, __file__],
        input=json.dumps(job),
        cwd=folder,
        env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
        capture_output=True,
        text=True,
        timeout=_TIMEOUT,
    )
    print(done.stderr)  # pytest shows it when a test fails
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _inside():
    job = json.load(sys.stdin)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # Some kernels put idle tunnel devices in every namespace, so look at what is up.
    links = json.loads(subprocess.check_output(["ip", "-json", "link", "show", "up"]))
    if [link["ifname"] for link in links if link] != ["lo"]:
        sys.exit("This network has more than loopback, so the agent was not started.")
    model = ScriptedModel(job["scripts"])
    threading.Thread(target=model.serve_forever, daemon=True).start()
    agent = subprocess.run(
        job["command"], env=job["env"], stdin=subprocess.DEVNULL, stdout=sys.stderr
    )
    json.dump(model.requests, sys.stdout)
    sys.exit(agent.returncode)


if __name__ == "__main__":
    _inside()
