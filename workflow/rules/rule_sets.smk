"""The rule sets that the config defines. Only if there is one is pinset imported, to check it."""

DEFINED = {}
"""The keywords of `Rules` under each name that the config defines."""
RESERVED = ["all", "set", "games", "bowlers", "leagues", "triples"]  # targets and folders


def defined_rules(name):
    from pinset.pipeline.job import checked_rules

    return checked_rules(DEFINED[name])


def define(name, **keywords):
    if name in [*RULE_SETS, *RESERVED]:
        taken = ", ".join([*RULE_SETS, *RESERVED])
        raise ValueError(f"the name {name!r} is taken. These are in use: {taken}")
    DEFINED[name] = keywords
    defined_rules(name)
    RULE_SETS.append(name)


def settle_rule_sets():
    """Take the definitions out of `rule_sets`, leaving names, and check each use of a name."""
    items = config["rule_sets"]
    names = [item if isinstance(item, str) else item["name"] for item in items]
    config["rule_sets"] = list(dict.fromkeys(names))
    uses = {}
    for number, item in enumerate(items):
        try:
            if isinstance(item, dict):
                define(**item)
            else:
                uses[f"rule_sets.{number}"] = item
        except ValueError as error:
            raise WorkflowError(f"The config is wrong at rule_sets.{number}: {error}") from None
    for kind in ("games", "leagues"):
        for name, entry in config[kind].items():
            uses[f"{kind}.{name}.rules"] = entry.get("rules", "tenpin")
    for place, name in uses.items():
        if name not in RULE_SETS:
            raise WorkflowError(f"The config is wrong at {place}: {name!r} is not one of {RULE_SETS}")


def rule_keywords(wildcards):
    """As a parameter, these rerun a job when its definition changes. None for a built-in name."""
    return DEFINED.get(wildcards.rule_set)


def frames_of(rule_set):
    return DEFINED.get(rule_set, {}).get("frames", 10)


def longest_block(wildcards):
    """The most frames before the last that threes add up to; a short game has no such block."""
    frames = (frames_of(wildcards.rule_set) - 1) // 3 * 3
    return expand(BLOCK, rule_set=wildcards.rule_set, frames=frames) if frames else []


def whole_game(wildcards):
    """Of other lengths than ten, a number could be mistaken for a block of regular frames."""
    frames = 10 if frames_of(wildcards.rule_set) == 10 else "game"
    return BLOCK.format(rule_set=wildcards.rule_set, frames=frames)
