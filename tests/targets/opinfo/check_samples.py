"""Usage: check_samples.py EDGEWISE FOLDER [-b BACKEND] [NAME]...

Replays what write_samples.py has written, and counts the samples of our operators by their end.
With names, it shows what has become of each sample of those that does not pass. It fails if the
backend disagrees with PyTorch.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

NOT_OURS = re.compile(
    r"unknown operator|no such form|has nothing from|'\w+' is left out|takes `out`"
)
HARMLESS = ("pass", "inconclusive", "unsupported", "refused", "skipped")
SHOWN = 3


def ends_of(edgewise, folder, backend):
    """Yields the end, the file and the message of each sample."""
    for reason in (folder / "skipped.txt").read_text().splitlines():
        yield "skipped", "", reason
    if not any(folder.glob("*.json")):
        return
    command = [edgewise, "replay", str(folder), "-b", backend, "--json"]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    for result in report["results"]:
        yield result["verdict"], result["case"], result.get("message", "")
    for error in report.get("errors", []):
        yield "refused", error["case"], error["message"].removeprefix(error["case"] + ": ")


def is_ours(ends):
    return any(end != "skipped" and not NOT_OURS.search(message) for end, _, message in ends)


def show(ends, kinds):
    seen = Counter()
    for end, path, message in ends:
        cause = (
            end,
            re.sub(
                r"[-\d.]+", "", message.splitlines()[0].rpartition("), run")[2] if message else ""
            ),
        )
        seen[cause] += 1
        if end in kinds and seen[cause] <= SHOWN:
            print(f"  {end} {path}\n    {message[:500]}")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("edgewise")
    parser.add_argument("folder", type=Path)
    parser.add_argument("-b", default="reference")
    parser.add_argument("names", nargs="*")
    options = parser.parse_intermixed_args()
    totals, infos = Counter(), 0
    for folder in sorted(options.folder.iterdir()):
        if options.names and folder.name.partition("-")[0].rpartition(".")[2] not in options.names:
            continue
        ends = list(ends_of(options.edgewise, folder, options.b))
        if not options.names and not is_ours(ends):
            continue
        counts = Counter(end for end, _, _ in ends)
        totals += counts
        infos += 1
        if counts["pass"] < len(ends):
            print(folder.name, dict(counts))
        show(ends, set(counts) - set(("pass", "skipped") if options.names else HARMLESS))
    print(f"{infos} OpInfos, {totals.total()} samples: {dict(totals.most_common())}")
    sys.exit(not totals["pass"] or any(end not in HARMLESS for end in totals))


main()
