import re
import shutil

import pytest
import yaml

GROUP = re.compile(r"Group job (\S+) .*\n\n((?:    .*\n)+)")


@pytest.fixture
def plan(snakemake, root, tmp_path):
    """The groups of a dry run under the Slurm profile, on an executor that needs no Slurm."""
    profile = yaml.safe_load((root / "workflow/profiles/slurm/config.yaml").read_text())
    general = {key: value for key, value in profile.items() if not key.startswith("slurm-")}
    general |= {"executor": "cluster-generic", "cluster-generic-submit-cmd": "true"}
    (tmp_path / "profile").mkdir()
    (tmp_path / "profile/config.yaml").write_text(yaml.safe_dump(general))

    def run(*arguments):
        options = ["--snakefile", root / "Snakefile", "--profile", "profile", "--dry-run"]
        done = snakemake(tmp_path, *options, *arguments)
        assert done.status == 0, done.err
        found = GROUP.findall(done.out + done.err)
        return sorted((name, len(re.findall(r"Job \d+:", jobs))) for name, jobs in found)

    return run


def test_each_rule_set_is_one_submission_and_so_is_set(plan, root):
    rule_sets = yaml.safe_load((root / "config/config.yaml").read_text())["rule_sets"]
    groups = plan()
    assert [name for name, _ in groups] == sorted([*rule_sets, "set", "files", "report"])
    assert {dict(groups)[name] for name in rule_sets} == {8}
    assert dict(groups)["set"] == 5


def test_small_files_go_fifty_to_a_submission(plan, root, tmp_path):
    (tmp_path / "class").mkdir()
    for number in range(60):
        shutil.copy(root / "examples/triples.csv", tmp_path / f"class/{number}.csv")
    groups = plan("--config", "rule_sets=[]", "games={}", "leagues={}", "triples={a: class/*.csv}")
    assert [jobs for name, jobs in groups if name == "files"] == [10, 50]


def test_a_local_build_has_no_groups(built):
    told = "".join(log.read_text() for log in built.glob(".snakemake/log/*.log"))
    assert "tenpin: plot the charts" in told
    assert "Group job" not in told
