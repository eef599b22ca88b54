"""The docs keep up with the product."""

import re

import pytest
import yaml

from support.machine import SOURCE


def test_each_finding_has_an_entry_and_a_test():
    checks = "".join(file.read_text() for file in SOURCE.glob("probe/*/*.cpp"))
    tests = "".join(
        file.read_text()
        for pattern in ("cases/*.cases", "module/*.py", "real/*.py")
        for file in SOURCE.glob(f"tests/{pattern}")
    )
    ids = set(
        re.findall(r'"([a-z]+(?:-[a-z]+)+)"(?= : "[a-z-]+",|,\s+(?:[\w |]+\? )?Severity::)', checks)
    )
    assert ids == set(
        re.findall(r"^\| `([a-z-]+)` \|", (SOURCE / "docs/findings.md").read_text(), re.M)
    )
    assert [name for name in ids if name not in tests] == []


@pytest.mark.parametrize(
    "command",
    ["find", "list", "doctor", "flags", "env", "run", "manifest", "fetch", "cache", "matrix"],
)
def test_each_option_is_in_the_manual_and_the_man_page(machine, command):
    def options_in(text):
        return set(re.findall(r"--[a-z][a-z-]*", text))

    usage = machine.cudaredist(command, "--help").stdout
    listed = set(re.findall(r"^ +(--[a-z-]+)", usage, re.M))
    manual = "".join((SOURCE / f"docs/{page}.md").read_text() for page in ("command", "fetching"))
    assert len(listed) >= 4
    assert listed <= options_in(manual)
    assert listed <= options_in((SOURCE / "docs/cudaredist.1").read_text().replace("\\-", "-"))
    examples = usage.split("Examples:")[1].replace(" -- ", "\n#")
    own = re.findall(rf"cudaredist {command} ([^)\n]*)", examples)
    assert options_in(" ".join(own)) <= listed


def test_links_lead_somewhere():
    for page in [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                assert anchor.replace("-", " ") in headings, (page, anchor)


def test_the_gitlab_example_writes_a_whole_pipeline(machine):
    example = yaml.safe_load((SOURCE / "examples/ci/gitlab-ci.yml").read_text())
    machine.run("sh", "-c", example["plan"]["script"][-1])
    job = yaml.safe_load((machine.folder / "jobs.yml").read_text())["build"]
    assert job["extends"] == ".cuda-matrix"
    assert job["cache"]["key"] == "$CACHE_KEY"
