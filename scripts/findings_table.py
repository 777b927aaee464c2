"""Usage: findings_table.py [EDGEWISE [BACKEND]...]

Rewrites the counts and the tables of docs/findings.md from the cases and labels in
corpus/findings/. Given EDGEWISE, it first replays the cases on the pinned compilers: those of each
BACKEND, or all. Any other case keeps the results that the page has for it, and so does a bug that
needs another processor.
"""

import csv
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/findings.md"
TABLE = (ROOT / "backends/external/outside.def").read_text()
# For each backend, the package that is under test.
PACKAGES = dict(re.findall(r'^OUTSIDE\(\w+, "(.+?)", "(.+?)"', TABLE, re.MULTILINE))
MOST_ELEMENTS = 4
MOST_CHARACTERS = 90
NOT_REPLAYED = "Not replayed"
# How the column "Got" starts for each kind of bug. A limit may end in any way.
RESULTS = {"silent": r"\*\*", "crash": "crash:|timeout:", "refusal": "error:", "limit": ""}
STATUS = {"reported": "Reported", "fixed": "Fixed since", "not-found": "Not found", "-": ""}

Json = dict[str, Any]
# By the path of a case, its cells under Backend, Program, Expected and Got.
Replays = dict[str, list[str]]


@dataclass
class Finding:
    """A row of BACKEND.labels.tsv."""

    backend: str
    name: str
    kind: str
    minor: str
    optimization: str
    upstream: str
    links: str
    reason: str

    @property
    def path(self) -> str:
        return f"corpus/findings/{self.backend}.{self.name}.json"


COUNTS: dict[str, Callable[[Finding], bool]] = {
    "Silent": lambda f: f.kind == "silent",
    "Silent, minor": lambda f: f.kind == "silent" and f.minor == "yes",
    "Silent, needs an optimization": lambda f: f.kind == "silent" and f.optimization != "-",
    "Silent, not found upstream": lambda f: f.kind == "silent" and f.upstream == "not-found",
    "Crash": lambda f: f.kind == "crash",
    "Refusal": lambda f: f.kind == "refusal",
    "All bugs": lambda f: f.kind != "limit",
    "Limits": lambda f: f.kind == "limit",
}


def read_findings() -> list[Finding]:
    if subprocess.run([ROOT / "scripts/check-labels"], check=False).returncode:
        sys.exit(f"the labels need mending, so {PAGE.relative_to(ROOT)} is left as it was")
    findings = []
    for path in sorted(ROOT.glob("corpus/findings/*.labels.tsv")):
        lines = path.read_text().splitlines()
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        findings += [Finding(path.name.partition(".")[0], **row) for row in rows]
    return findings


def read_case(path: str) -> Json:
    case: Json = json.loads((ROOT / path).read_text())
    return case


def pinned(package: str) -> str:
    for path in sorted(ROOT.glob("backends/external/workers/compilers/*-requirements.txt")):
        if match := re.search(rf"^{package}==(\S+)", path.read_text(), re.MULTILINE):
            return f"{package} {match[1]}"
    sys.exit(f"{package} is not pinned")


def code(source: str) -> str:
    return "`" + source.replace("`", "'").replace("|", "\\|") + "`"


def text(words: str) -> str:
    """Markdown gives no meaning to an underscore within a word."""
    return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", words)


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


def program(case: Json, run: Json, is_silent: bool) -> str:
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
    # A path would be that of the machine that made the table.
    shown = re.split(r" /\w", line)[0][:MOST_CHARACTERS].rstrip()
    if shown != line.rstrip():
        line = shown + "…"
    return expected, f"{result['verdict']}: {code(line)}"


def replayed_cells(backend: str, result: Json) -> list[str]:
    if result["verdict"] in ("pass", "unsupported", "inconclusive", "internal"):
        sys.exit(f"{result['case']} shows no bug: {result['verdict']}")
    case = read_case(result["case"])
    return [
        f"`{backend}`<br>{pinned(PACKAGES[backend])}",
        program(case, failing_run(case, result), result["verdict"].startswith("wrong-")),
        *expected_and_got(case, result),
    ]


def needs_another_processor(backend: str, result: Json) -> bool:
    """Such a bug passes here, and its known issue accepts that."""
    known = (ROOT / f"corpus/findings/{backend}.known").read_text()
    entry = rf"\|pass +@{re.escape(result['case'])}\s"
    return result["verdict"] == "pass" and re.search(entry, known) is not None


def replay(edgewise: Path, backend: str, findings: list[Finding]) -> Replays:
    paths = [finding.path for finding in findings if finding.backend == backend]
    command = [str(edgewise), "replay", *paths, "-b", backend, "--json"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return {
        result["case"]: replayed_cells(backend, result)
        for result in json.loads(done.stdout)["results"]
        if not needs_another_processor(backend, result)
    }


def replays_on_the_page() -> Replays:
    replays = {}
    for line in PAGE.read_text().splitlines():
        if match := re.match(r"\| `.*?\]\(\.\./(corpus/findings/\S+?\.json)\)", line):
            backend, _, source, expected, got = re.split(r"(?<!\\)\| ", line)[1:6]
            replays[match[1]] = [cell.strip() for cell in (backend, source, expected, got)]
    return {path: cells for path, cells in replays.items() if cells[-1] != NOT_REPLAYED}


def upstream(finding: Finding) -> str:
    lines = [STATUS[finding.upstream]]
    for url in re.findall(r"https://\S+", finding.links):
        name = re.sub(r"/(issues|pull)/", "#", url.removeprefix("https://github.com/"))
        lines.append(f"[{text(name)}]({url})")
    return "<br>".join(filter(None, lines))


def finding_cells(finding: Finding, replays: Replays) -> dict[str, str]:
    case = read_case(finding.path)
    first_run = program(case, case["runs"][0], finding.kind == "silent")
    unknown = [f"`{finding.backend}`", first_run, "", NOT_REPLAYED]
    backend, source, expected, got = replays.get(finding.path, unknown)
    if got != NOT_REPLAYED and not re.match(RESULTS[finding.kind], got):
        sys.exit(f"{finding.path} is labelled {finding.kind}, but its replay gave {got}")
    lines = [f"[{text(case['note'])}](../{finding.path})"]
    lines += ["It is minor."] * (finding.minor == "yes")
    lines += [text(finding.reason)] * (finding.reason != "-")
    return {
        "Backend": backend,
        "Finding": "<br>".join(lines),
        "Program": source,
        "Expected": expected,
        "Got": got,
        "Kind": finding.kind,
        "Optimization": "" if finding.optimization == "-" else text(finding.optimization),
        "Upstream": upstream(finding),
    }


def table(columns: list[str], rows: Iterable[list[str]]) -> str:
    header, *lines = (f"| {' | '.join(cells)} |\n" for cells in (columns, *rows))
    return header + "|---" * len(columns) + "|\n" + "".join(lines)


def findings_table(rows: list[dict[str, str]], kinds: list[str], *label_columns: str) -> str:
    """replays_on_the_page reads the first five columns back."""
    columns = ["Backend", "Finding", "Program", "Expected", "Got", *label_columns, "Upstream"]
    chosen = [row for kind in kinds for row in rows if row["Kind"] == kind]
    return table(columns, ([row[column] for column in columns] for row in chosen))


def counts_table(findings: list[Finding]) -> str:
    distinct = [finding for finding in findings if "Same bug as" not in finding.reason]
    groups = {f"`{f.backend}`": [d for d in distinct if d.backend == f.backend] for f in findings}
    rows = (
        [name, *(str(sum(map(is_counted, group))) for is_counted in COUNTS.values())]
        for name, group in {**groups, "All": distinct}.items()
    )
    return table(["Backend", *COUNTS], rows)


def with_table(page: str, heading: str, new_table: str) -> str:
    pattern = rf"^## {heading}\n(?:(?![|#]).*\n)*((?:\|.*\n)+)"
    if not (match := re.search(pattern, page, re.MULTILINE)):
        sys.exit(f"{PAGE.relative_to(ROOT)} has no table under the heading '{heading}'")
    return page[: match.start(1)] + new_table + page[match.end(1) :]


def write_page(findings: list[Finding], replays: Replays) -> None:
    rows = [finding_cells(finding, replays) for finding in findings]
    tables = {
        "Counts": counts_table(findings),
        "Silent wrong results": findings_table(rows, ["silent"], "Optimization"),
        "Crashes and refusals": findings_table(rows, ["crash", "refusal"], "Kind"),
        "Limits": findings_table(rows, ["limit"]),
    }
    page = PAGE.read_text()
    for heading, new_table in tables.items():
        page = with_table(page, heading, new_table)
    PAGE.write_text(page)


def main() -> None:
    findings = read_findings()
    backends = sorted({finding.backend for finding in findings})
    edgewise, chosen = sys.argv[1:2], sys.argv[2:]
    if not set(chosen) <= set(backends) or not all(Path(path).is_file() for path in edgewise):
        sys.exit(__doc__)
    replays = replays_on_the_page()
    for backend in (chosen or backends) if edgewise else []:
        replays |= replay(Path(edgewise[0]).resolve(), backend, findings)
        # A replay is slow, so its results are kept even if a later one fails.
        write_page(findings, replays)
        print(f"{backend} is replayed", flush=True)
    write_page(findings, replays)
    for finding in findings:
        if finding.path not in replays:
            print(f"{finding.path} still needs a replay", file=sys.stderr)
    print(f"{len(findings)} findings are in {PAGE.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
