"""Timers. Each takes rivals in turns, so that a busy moment hits them alike."""

import re
import shutil
import statistics
import subprocess
import time

from support.machine import MODULES, write

CLOCK = 'string(TIMESTAMP {} "%s%f" UTC)'


class Configure:
    """Times `call` inside a configure, with what it defers to the end and the override's start-up."""

    def __init__(self, machine, name, call, cmake, options=(), env=None, override=False, rest=""):
        self.env = env
        self.options = ["-GNinja", *options]
        self.project = machine.project(
            f"""
            {CLOCK.format("before")}
            {call}
            {CLOCK.format("after")}
            math(EXPR spent "${{after}} - ${{before}} + ${{start_up}}")
            {rest}
            # CUDARedist defers twice, so its work lies between these two.
            cmake_language(DEFER CALL string TIMESTAMP before "%s%f" UTC)
            cmake_language(DEFER CALL cmake_language DEFER CALL report)
            function(report)
              {CLOCK.format("after")}
              math(EXPR spent "${{spent}} + ${{after}} - ${{before}}")
              message(STATUS "microseconds ${{spent}}")
            endfunction()
            """,
            files={"a.cpp": ""},
            languages="CXX",
            before="set(start_up 0)",
            name=name,
            cmake=cmake,
        )
        if override:
            timed = f"""
                {CLOCK.format("before")}
                include("{MODULES}/CUDARedistOverride.cmake")
                {CLOCK.format("after")}
                math(EXPR start_up "${{after}} - ${{before}}")
            """
            hook = write(self.project.source / "override.cmake", timed)
            self.options.append(f"-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES={hook}")

    def again(self):
        output = self.project.configure(*self.options, env=self.env)
        return int(re.search(r"microseconds (\d+)", output)[1]) / 1000

    def first(self):
        shutil.rmtree(self.project.binary, ignore_errors=True)
        return self.again()


def medians(rounds, *timers):
    samples = [[timer() for timer in timers] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def process(machine, *command, env=None):
    """A timer for a whole process, in milliseconds."""
    words, environment = [str(word) for word in command], machine.environment(env)

    def timer():
        start = time.perf_counter()
        result = subprocess.run(words, env=environment, capture_output=True, check=False)
        spent = (time.perf_counter() - start) * 1000
        assert result.returncode == 0, result.stderr
        return spent

    return timer


def peak_megabytes(machine, *command, env=None):
    """Of the largest process that the command starts, itself included."""
    report = machine.folder / "peak"
    machine.run("/usr/bin/time", "-o", report, "-f", "%M", *command, env=env)
    return int(report.read_text().split()[-1]) / 1024


def table(title, *headings):
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")


def row(*cells):
    texts = [f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print(f"| {' | '.join(texts)} |", flush=True)
