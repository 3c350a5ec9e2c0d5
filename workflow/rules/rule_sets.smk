"""What the counting rules need to know of a rule set that the config defines."""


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
