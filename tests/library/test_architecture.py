"""docs/architecture.md lists every module, and imports run the way that it says."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def listed(heading):
    """Return the names in the second column of each row of the table with this first heading."""
    rows = PAGE.split(f"| {heading} |")[1].split("\n\n")[0].splitlines()[2:]
    return [re.findall(r"`(\w+)`", row.split("|")[2]) for row in rows]


def test_every_solver_file_is_listed():
    files = {path.stem for path in (ROOT / "svrlib" / "solvers").glob("[a-z]*.py")}
    assert files == {name for row in listed("Entry point") for name in row}


def test_imports_run_one_way():
    depth = {name: index for index, row in enumerate(listed("Layer")) for name in row}
    for path in (ROOT / "svrlib").rglob("[a-z]*.py"):
        module = path.relative_to(ROOT / "svrlib").parts[0].removesuffix(".py")
        imported = re.findall(r"from svrlib\.(\w+)", path.read_text(encoding="utf-8"))
        assert [name for name in imported if depth[name] > depth[module]] == [], path


def test_only_one_module_says_how_loops_are_compiled():
    sources = {path: path.read_text(encoding="utf-8") for path in (ROOT / "svrlib").rglob("*.py")}
    assert [path.name for path, text in sources.items() if "njit" in text] == ["compiled.py"]
