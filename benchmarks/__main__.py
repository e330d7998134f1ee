"""Runs suites and prints a Markdown table for each."""

import argparse
import os
from importlib import import_module

SUITES = ("check", "score", "api", "server", "commands", "ensemble", "features")


def _number(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.10g}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; all by default")
    parser.add_argument("--quick", action="store_true", help="smaller sizes")
    parser.add_argument("--models", help="comma-separated; fast,default,deep by default")
    arguments = parser.parse_args()
    if arguments.models:
        os.environ["WHOWROTE_MODELS"] = arguments.models
    for suite in arguments.suites or SUITES:
        print(f"\n## {suite}\n\n| What | Size | Figure | Peak MB | Peer | Ratio |\n{'|---' * 6}|")
        for row in import_module(f"benchmarks.{suite}").run(arguments.quick):
            peak = f"{row.peak_mb:.0f}" if row.peak_mb else ""
            peer = f"{row.peer[0]}: {_number(row.peer[1])}" if row.peer else ""
            ratio = _number(row.value / row.peer[1]) if row.peer else ""
            cells = row.what, row.size, f"{_number(row.value)} {row.unit}", peak, peer, ratio
            print(f"| {' | '.join(cells)} |", flush=True)


main()
