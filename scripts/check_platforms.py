"""Print the table in docs/install.md: what installs on each platform without a compiler.

It asks uv's resolver, so it needs `uv` and the package index. Nothing is installed.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[1]
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
PLATFORMS = {
    "Linux, x86-64": "x86_64-manylinux_2_28",
    "Linux, ARM": "aarch64-manylinux_2_28",
    "Alpine, x86-64": "x86_64-unknown-linux-musl",
    "Alpine, ARM": "aarch64-unknown-linux-musl",
    "macOS 14, Apple silicon": "aarch64-apple-darwin",
    "macOS 14, Intel": "x86_64-apple-darwin",
    "Windows, x86-64": "x86_64-pc-windows-msvc",
    "Windows, ARM": "aarch64-pc-windows-msvc",
}


def resolve(platform: str, python: str, *options: str) -> set[str]:
    """Each package that would be installed, as `name==version`; none if that is impossible."""
    command = ["uv", "pip", "compile", "pyproject.toml", "--no-header", "--no-annotate", *options]
    command += ["--extra", "mcp", "--extra", "serve"]
    command += ["--python-platform", platform, "--python-version", python]
    variables = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    done = subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)
    if done.returncode and "No solution found" not in done.stderr:
        sys.exit(done.stderr)
    return set(done.stdout.split())


def verdict(platform: str, python: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        options = []
        if "musl" in platform:  # no marker tells musl from glibc, so users leave it out themselves
            excludes = Path(folder, "excludes.txt")
            excludes.write_text("onnxruntime\n", encoding="utf-8")
            options = ["--excludes", str(excludes)]
        wheels = resolve(platform, python, *options, "--only-binary", ":all:")
        if not wheels:
            return "Needs a compiler"
        # A plain install takes the newest release, even where only older ones have a wheel.
        built = sorted(
            pin.partition("==")[0] for pin in resolve(platform, python, *options) - wheels
        )
    has_models = any(pin.startswith("onnxruntime==") for pin in wheels)
    words = "Yes" if has_models else "No models"
    return f"{words}; older {', '.join(built)}" if built else words


def main() -> None:
    print(f"| Platform | {' | '.join(PYTHONS)} |")
    print("|---" * (len(PYTHONS) + 1) + "|")
    with ThreadPoolExecutor() as threads:
        for name, platform in PLATFORMS.items():
            cells = threads.map(verdict, [platform] * len(PYTHONS), PYTHONS)
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
