"""Prints measurements as the rows of a Markdown table, and fails if any misses its bar."""

import sys


class Scorecard:
    def __init__(self):
        self.missed = []

    def note(self, what, measured, bar=""):
        print(f"| {what} | {measured} | {bar} |", flush=True)

    def check(self, what, measured, bar, met):
        self.note(what, measured, bar if met else f"{bar}: **missed**")
        if not met:
            self.missed.append(what)

    def run(self, cases, names):
        """Run the cases that are named, or all of them."""
        known = {case.__name__: case for case in cases}
        if set(names) - set(known):
            sys.exit(f"The cases are: {', '.join(known)}")
        print("| what | measured | bar |\n|---|---|---|")
        for name in names or known:
            known[name](self)
        if self.missed:
            sys.exit(f"Missed: {'; '.join(self.missed)}")
