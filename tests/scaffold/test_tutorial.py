import re
import shlex
from datetime import date

from grounding_kit.scaffold.sample import synthetic_orders
from tests.support import REPOSITORY, kit

# A fenced block, with the last file name that the paragraph before it mentions.
BLOCK = re.compile(r"(?:`([\w./]+\.(?:csv|yaml))`[^`\n]*\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def test_the_tutorials_commands_print_what_it_shows(tmp_path):
    folder, ran = tmp_path, []
    for file, kind, text in BLOCK.findall((REPOSITORY / "docs/tutorial.md").read_text("utf-8")):
        if kind in ("csv", "yaml"):
            with (folder / file).open("a", encoding="utf-8") as saved:
                saved.write(text)
        for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:] if kind == "console" else []:
            line, _, shown = step.partition("\n")
            program, *arguments = shlex.split(line)
            if program == "cd":
                folder /= arguments[0]
                continue
            done = kit(*arguments, cwd=folder)
            assert done.code == int("DATA_NOT_FOUND" in shown), done.err
            for excerpt in shown.split("…\n"):
                assert excerpt in done.err + done.out, line
            ran.append(arguments[0])
    assert set(ran) == {"new", "query", "check", "add", "call", "connect"}


def test_the_readmes_commands_run(tmp_path, declining_model):
    (tmp_path / "orders.csv").write_bytes(synthetic_orders(date.today()))
    readme = (REPOSITORY / "README.md").read_text("utf-8")
    folder, codes = tmp_path, {}
    for line in re.search(r"```sh\n(grounding-kit new .*?)```", readme, re.DOTALL)[1].splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "cd":
            folder /= arguments[0]
        else:
            model = declining_model if arguments[0] in ("ask", "eval") else []
            codes[arguments[0]] = kit(*arguments, *model, cwd=folder).code
    # This model declines every question, which `ask` tells by exiting 1.
    assert codes == {"new": 0, "query": 0, "ask": 1, "eval": 0, "connect": 0}
