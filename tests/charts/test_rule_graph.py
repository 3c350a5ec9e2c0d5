"""The docs' picture of the rules shows the jobs that Snakemake plans."""

import re
from xml.etree import ElementTree


def with_ancestors(rules, arrows):
    """Each job's rule, with the rules of all the jobs that lead to it. The picture may leave out
    an arrow that others imply."""

    def ancestors(job):
        parents = {start for start, end in arrows if end == job}
        return parents.union(*map(ancestors, parents))

    return sorted((rules[job], sorted(map(rules.get, ancestors(job)))) for job in rules)


def test_the_picture_has_the_jobs_of_ten_pin_and_set_in_their_order(root, built, snakemake):
    plan = snakemake(built, "tenpin", "set", "--dag").out
    jobs = dict(re.findall(r'(\d+)\[label = "(?!tenpin|set)(\w+)', plan))
    needs = re.findall(r"(\d+) -> (\d+)", plan)
    picture = ElementTree.parse(root / "docs/rule_graph.svg")
    boxes = {box.get("id"): box[-1].text for box in picture.iterfind("{*}g[@id]")}
    arrows = [
        (way.get("data-from"), way.get("data-to")) for way in picture.iterfind(".//*[@data-to]")
    ]
    assert with_ancestors(boxes, arrows) == with_ancestors(jobs, needs), "edit docs/rule_graph.svg"
