import ast
import subprocess
import sys
from pathlib import Path

import rowpick.infer


def test_each_name_that_the_face_promises_is_there():
    source = ast.parse(Path(rowpick.infer.__file__).with_name("public.py").read_text("utf-8"))
    promised = [each for each in source.body if isinstance(each, ast.ImportFrom)]
    homes = {name.name: line.module for line in promised for name in line.names}
    assert "Draft" in homes
    for name, module in homes.items():
        assert getattr(rowpick.infer, name) is getattr(sys.modules[module], name)


def test_the_check_at_the_end_of_a_run_imports_only_what_it_needs():
    program = "import sys; from rowpick.infer import UnreadPages; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    parts = {each.split(".")[2] for each in done.stdout.split() if "rowpick.infer." in each}
    assert "pagination" in parts
    assert parts.isdisjoint({"draft", "fields", "lists", "selectors"})
