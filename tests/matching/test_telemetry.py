"""Unless told not to, onnxruntime saves an id for the machine and reports to its maker."""

import subprocess
import sys


def test_loading_the_runtime_starts_no_telemetry(tmp_path):
    # A bare environment, because onnxruntime stays quiet by itself where it sees signs of CI.
    command = [sys.executable, "-c", "import curator.matching.encoder"]
    subprocess.run(command, env={"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []
