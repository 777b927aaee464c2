"""Usage: findings_table.py EDGEWISE [BACKEND]...

Replays corpus/findings/ on the pinned compilers, and rewrites their rows in the table that ends
docs/findings.md. Without a BACKEND, on all of them.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/findings.md"
HEADER = "| Backend | Bug | Program | Expected | Got | Upstream |\n|---|---|---|---|---|---|\n"
TABLE = (ROOT / "backends/external/outside.def").read_text()
# For each backend with recorded bugs, the package that is under test.
PACKAGES = {
    backend: package
    for backend, package in re.findall(r'^OUTSIDE\(\w+, "(.+?)", "(.+?)"', TABLE, re.MULTILINE)
    if any(ROOT.glob(f"corpus/findings/{backend}.*.json"))
}
MOST_ELEMENTS = 4
MOST_CHARACTERS = 90

Json = dict[str, Any]


def pinned(package: str) -> str:
    for path in sorted(ROOT.glob("backends/external/workers/compilers/*-requirements.txt")):
        if match := re.search(rf"^{package}==(\S+)", path.read_text(), re.MULTILINE):
            return f"{package} {match[1]}"
    sys.exit(f"{package} is not pinned")


def code(text: str) -> str:
    return "`" + text.replace("`", "'").replace("|", "\\|") + "`"


def elements(tensor: Json) -> str:
    """Nothing, unless there are a few."""
    data = tensor["data"]
    return " = " + ", ".join(map(str, data)) if 0 < len(data) <= MOST_ELEMENTS else ""


def described(declaration: str, run: Json, is_silent: bool) -> str:
    """With its dynamic sizes, and its values if they may matter: floats seldom cause an error."""
    name, _, kind = declaration.partition(": ")
    tensor = run["inputs"][name]
    sizes = "" if kind.endswith(str(tensor["shape"])) else f" as {tensor['shape']}"
    return declaration + sizes + (elements(tensor) if is_silent or "float" not in kind else "")


def program(case: Json, result: Json) -> str:
    run, is_silent = failing_run(case, result), result["verdict"].startswith("wrong-")
    inputs = [described(declaration, run, is_silent) for declaration in case["inputs"]]
    return "<br>".join(map(code, inputs + case["program"]))


def failing_run(case: Json, result: Json) -> Json:
    match = re.match(r"run (\d+)", result["message"])
    run: Json = case["runs"][int(match[1]) - 1 if match else 0]
    return run


def expected_and_got(case: Json, result: Json) -> tuple[str, str]:
    message = result["message"]
    if result["verdict"].startswith("wrong-"):
        if match := re.search(r"(?:(\[[\d, ]+\]) )?expected (.+?), got (.+)", message):
            place = f" at {match[1]}" if match[1] else ""
            return code(match[2]) + place, f"**{code(match[3])}**"
        sys.exit(f"{result['case']}: no difference can be read from: {message}")
    outputs = failing_run(case, result)["outputs"]
    expected = ", ".join(code(f"{o['dtype']}{o['shape']}{elements(o)}") for o in outputs)
    line = re.sub(r" \(in [^()]*\)$", "", message.partition("\n")[0])
    if len(line) > MOST_CHARACTERS:
        line = line[:MOST_CHARACTERS].rstrip() + "…"
    return expected, f"{result['verdict']}: {code(line)}"


def upstream(case: Json) -> str:
    links = re.finditer(r"https://github\.com/(\S+)/(?:issues|pull)/(\d+)", case.get("origin", ""))
    return ", ".join(f"[{link[1]}#{link[2]}]({link[0]})" for link in links)


def row(backend: str, result: Json) -> str:
    if result["verdict"] in ("pass", "unsupported", "inconclusive", "internal"):
        sys.exit(f"{result['case']} shows no bug: {result['verdict']}")
    case = json.loads((ROOT / result["case"]).read_text())
    cells = (
        f"`{backend}`<br>{pinned(PACKAGES[backend])}",
        f"[{case['note']}](../{result['case']})",
        program(case, result),
        *expected_and_got(case, result),
        upstream(case),
    )
    return "| " + " | ".join(cells) + " |\n"


def replay(edgewise: Path, backend: str) -> list[Json]:
    paths = sorted(p.relative_to(ROOT) for p in ROOT.glob(f"corpus/findings/{backend}.*.json"))
    command = [str(edgewise), "replay", *map(str, paths), "-b", backend, "--json"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    results: list[Json] = json.loads(done.stdout)["results"]
    return results


def replace_rows(backend: str, new_rows: list[str]) -> None:
    text, _, table = PAGE.read_text().partition(HEADER)
    old_rows = table.splitlines(keepends=True)
    rows = {name: [r for r in old_rows if r.startswith(f"| `{name}`")] for name in PACKAGES}
    rows[backend] = new_rows
    PAGE.write_text(text + HEADER + "".join(map("".join, rows.values())))


def main() -> None:
    backends = sys.argv[2:] or list(PACKAGES)
    if len(sys.argv) < 2 or not set(backends) <= set(PACKAGES):
        sys.exit(__doc__)
    edgewise = Path(sys.argv[1]).resolve()
    for backend in backends:
        rows = [row(backend, result) for result in replay(edgewise, backend)]
        replace_rows(backend, rows)
        print(f"{len(rows)} bugs of {backend} are in {PAGE.relative_to(ROOT)}", flush=True)


if __name__ == "__main__":
    main()
