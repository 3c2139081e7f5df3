"""Model-written, model-labelled statements.

Under `## EVIDENCE`, a line opens with + if it is true and - if not. A ? marks a true one that is still refused.
"""

import json
from decimal import Decimal
from pathlib import Path

FOLDER = Path(__file__).parent / "statements"
EVIDENCE = json.loads((FOLDER / "evidence.json").read_text("utf-8"), parse_float=Decimal)


def statements(pattern="*.txt"):
    for path in sorted(FOLDER.glob(pattern)):
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("## "):
                name = line[3:]
            elif line[0] != "?":
                yield name, line[2:].replace("\\n", "\n"), line[0] == "+"
