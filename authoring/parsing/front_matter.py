"""Finds a lesson's front matter, and changes one setting while leaving the rest as it was typed."""

import re

import yaml

FRONT_MATTER = re.compile(r"(\s*)---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)


def write_setting(text: str, name: str, value: str | None) -> str:
    """Give a setting a value, written as YAML, or remove it. The front matter must be sound."""
    head = FRONT_MATTER.match(text)
    assert head is not None
    front = head[2]
    root = yaml.compose(front, Loader=yaml.BaseLoader)
    assert isinstance(root, yaml.MappingNode)
    setting = "" if value is None else f"{name}: {value}"
    for key, old in root.value:
        if key.value == name:
            before, after = front[: key.start_mark.index], front[_find_end(old, front) :]
            if value is None and root.flow_style:
                after = after.lstrip(", ")
            elif value is None and after.startswith("\n"):
                before, after = before.rstrip(" "), after[1:]
            front = before + setting + after
            break
    else:
        if setting and root.flow_style:
            front = front.replace("{", f"{{{setting}, ", 1)
        elif setting:
            front += f"{' ' * root.start_mark.column}{setting}\n"
    return text[: head.start(2)] + front + text[head.end(2) :]


def _find_end(node: yaml.Node, front: str) -> int:
    """Find where a value ends.

    YAML's own end of a block includes later comments and blank lines.
    """
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        return _find_end(node.value[-1], front)
    return len(front[: node.end_mark.index].rstrip())
