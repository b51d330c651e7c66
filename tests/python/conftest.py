"""Prints TAP, as the other tests do."""

import sys

RESULTS = []


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        RESULTS.append(report)


def pytest_unconfigure():
    print(f"1..{len(RESULTS)}")
    for number, report in enumerate(RESULTS, 1):
        print("not ok" if report.failed else "ok", number, report.nodeid, "# SKIP" if report.skipped else "")
        if report.failed:
            print(report.longreprtext, file=sys.stderr)
