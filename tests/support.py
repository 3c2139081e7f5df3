"""Helpers for tests that drive the kit as a user does."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent
SAMPLES = REPOSITORY.parent / "shared" / "samples"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the public sample files are not beside the checkout")


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def kit(*arguments, cwd=None, stdin="", env=None):
    """Run the command line in a process of its own. No run may end in a traceback."""
    done = subprocess.run(
        [sys.executable, "-m", "grounding_kit", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        input=stdin,
        cwd=cwd,
        env=os.environ | (env or {}),
        timeout=600,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return Run(done.returncode, done.stdout, done.stderr)
