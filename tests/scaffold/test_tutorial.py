import re
import shlex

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
