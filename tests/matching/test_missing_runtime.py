"""Some platforms have no onnxruntime."""

import subprocess
import sys

from support import entry, occurrences

SCRIPT = """
import sys
sys.modules["onnxruntime"] = None
from curator.cli.main import main
main()
"""


def test_only_the_models_need_onnxruntime(repo):
    def curator(*arguments):
        command = [sys.executable, "-c", SCRIPT, *arguments]
        return subprocess.run(command, cwd=repo.root, capture_output=True, text=True)

    repo.append(occurrences("Never run `npm install` here") + entry("Avoid npm for installs", "s9"))
    repo.commit()
    failed = curator("run", "--matcher", "models")
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert "onnxruntime" in failed.stderr and "lexical" in failed.stderr
    assert curator("run", "--matcher", "lexical").returncode == 0
    assert "npm install" in curator("recall", "--command", "npm install").stdout
