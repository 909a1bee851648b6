"""Plant one fault at a time in the mathematics, and list those that the tests miss.

`python -m tools.mutate core`, or `python -m tools.mutate solvers/smo.py --again`. Cosmic Ray makes
the mutants. Each is tested in a copy of the project, by a process forked with the libraries loaded.
"""

import argparse
import difflib
import json
import multiprocessing
import os
import random
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator
from joblib import Parallel, delayed

from tools import ROOT
from tools.mutant_process import VERDICT, run_tests

LIBRARY = ROOT / "svrlib"
PARTS = {
    "core": ["problem.py", "solution.py", "certificate.py"],
    **{
        part: sorted(f"{part}/{path.name}" for path in LIBRARY.glob(f"{part}/*.py"))
        for part in ("solvers", "derivations")
    },
}
# A file is judged by the tests that bear its name, and by those of the first line that names it.
SHARED_TESTS = {
    "problem solution certificate": "certificate problem cvxpy_solvers reference",
    "conic dual features frame hard_tube polish primal": "cvxpy_solvers reference hard_inputs",
    "coordinate linear newton": "linear",
    "face fast gram selection smo working_set": "fast working_set",
    "derivations": "language rules documents",
}
OPERATORS = [
    *(f"ReplaceBinaryOperator_{swap}" for swap in ("Add_Sub", "Sub_Add", "Mul_Div", "Div_Mul")),
    *(
        f"ReplaceComparisonOperator_{swap}"
        for swap in ("Lt_GtE", "GtE_Lt", "Gt_LtE", "LtE_Gt", "Eq_NotEq", "NotEq_Eq")
    ),
    *("ReplaceUnaryOperator_Delete_USub", "ReplaceUnaryOperator_Delete_Not", "NumberReplacer"),
    *("ReplaceAndWithOr", "ReplaceOrWithAnd", "ReplaceTrueWithFalse", "ReplaceFalseWithTrue"),
]
BOOK_TESTS = "tests/equations/test_book.py"
# The processor time that one test may take, and more where it must first compile the file.
SECONDS, COMPILING_SECONDS = 8, 30
RECORDS = ROOT / "_build/mutation"
LEFT_OUT = shutil.ignore_patterns(".*", "_build", "_static", "*.ipynb", "*.pyc", "*.png")


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Yield each mutant's changed lines, which name it, and its source."""
    nodes, seen = list(ast_nodes(get_ast(source))), Counter[str]()
    for operator in (get_operator(f"core/{name}")() for name in OPERATORS):
        for occurrence in range(sum(1 for n in nodes for _ in operator.mutation_positions(n))):
            changed = mutate_code(source, operator, occurrence)
            diff = difflib.unified_diff(source.splitlines(), changed.splitlines(), n=0, lineterm="")
            lines = "\n".join(list(diff)[3:])
            seen[lines] += 1
            yield f"{lines}  # {seen[lines]}" if seen[lines] > 1 else lines, changed


def tests_of(file: str) -> list[str]:
    """Return the test files that judge a file of the library."""
    words = set(Path(file).with_suffix("").parts)
    shared = next((tests for files, tests in SHARED_TESTS.items() if words & {*files.split()}), "")
    folder = "tests/equations" if "derivations" in words else "tests/library"
    names = dict.fromkeys(f"{folder}/test_{name}.py" for name in [Path(file).stem, *shared.split()])
    # The book's own equations take a minute, so they are no part of this.
    return [name for name in names if (ROOT / name).exists() and name != BOOK_TESTS]


def first_failure(project: Path, file: str, kills: Counter[str], seconds: float) -> str:
    """Return the first of a file's tests to fail, or "" if all pass. The deadliest run first."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tools.mutant_process"])
    process = context.Process(target=run_tests, args=(project, tests_of(file), kills, seconds))
    (project / VERDICT).write_text("a crash, or no end", encoding="utf-8")
    process.start()
    process.join()
    return (project / VERDICT).read_text(encoding="utf-8")


def mutate_file(project: Path, file: str, share: float, again: bool, jobs: int) -> list[bool]:
    """Test a file's mutants, print the survivors, and return whether each mutant was caught."""
    path = RECORDS / f"{file.replace('/', '.')}.json"
    known = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    source = (project / "svrlib" / file).read_text(encoding="utf-8")
    every, seconds = mutants(source), COMPILING_SECONDS if "@compiled" in source else SECONDS
    chosen = {name: code for name, code in every if random.Random(name).random() < share}
    if not chosen:
        return []
    killers = {name: known[name] for name in chosen if again and known.get(name)}
    if failure := first_failure(project, file, Counter(), COMPILING_SECONDS):
        sys.exit(f"Before any mutation, this fails: {failure}")

    def test(name: str) -> tuple[str, str]:
        with TemporaryDirectory() as folder:
            shutil.copytree(project, folder, dirs_exist_ok=True, ignore=LEFT_OUT)
            Path(folder, "svrlib", file).write_text(chosen[name], encoding="utf-8")
            kills = Counter((known | killers).values())
            kills[known.get(name, "")] += kills.total()  # Its last killer goes first.
            return name, first_failure(Path(folder), file, kills, seconds)

    run = Parallel(jobs, prefer="threads", return_as="generator_unordered")
    for name, killer in run(delayed(test)(name) for name in chosen.keys() - killers.keys()):
        killers[name] = killer
        path.write_text(json.dumps(known | killers, indent=1), encoding="utf-8")
        if not killer:
            print(f"{file}\n{name}", flush=True)
    return [bool(killer) for killer in killers.values()]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.mutate", description=__doc__)
    choices = [*PARTS, *(file for files in PARTS.values() for file in files)]
    parser.add_argument("names", nargs="+", choices=choices, metavar="PART_OR_FILE")
    parser.add_argument("--share", type=float, default=1, help="test a fixed sample, such as 0.1")
    parser.add_argument("--again", action="store_true", help="skip those that were caught before")
    parser.add_argument("--jobs", type=int, default=-1, help="how many to test at once")
    options = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    RECORDS.mkdir(parents=True, exist_ok=True)
    caught = []
    with TemporaryDirectory() as folder:
        shutil.copytree(ROOT, folder, ignore=LEFT_OUT, dirs_exist_ok=True)
        for file in (file for name in options.names for file in PARTS.get(name, [name])):
            found = mutate_file(Path(folder), file, options.share, options.again, options.jobs)
            print(f"{file}: caught {sum(found)} of {len(found)}.", flush=True)
            caught += found
    print(f"In all, caught {sum(caught)} of {len(caught)}.")
    sys.exit(sum(caught) < 0.9 * len(caught))


if __name__ == "__main__":
    main()
