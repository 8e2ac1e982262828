"""Prints docs/settings.md."""

import json

from common.settings.loading import setting_fields
from common.settings.presets import PRESETS

OPENING = """\
# Settings

<!-- `make docs` writes this page from the schema. -->

A preset, then `--config FILE`, then `--set name=value`, then options such as `--archive`: each overrides the one
before. A misspelt name is refused with a suggestion. Relative paths start at the current folder.

```yaml
archive: [s3://eeg/tueg, s3://eeg/tuab]
out: s3://eeg/workspace
preset: autotuab
train:
  epochs: 35
```

Give every stage the same settings: a stage finds its inputs by them. The last column is the value under the paper's
presets, where that differs.
"""


def _code(value: object) -> str:
    return f"`{value if isinstance(value, str) and value else json.dumps(value)}`"


def settings_page() -> str:
    lines, section = [OPENING.rstrip()], None
    for name, field in setting_fields():
        group, _, key = name.rpartition(".")
        if group.partition(".")[0] != section:
            section = group.partition(".")[0]
            lines += [
                "",
                f"## {section or 'General'}",
                "",
                "| Setting | Default | Meaning | Presets |",
                "|---|---|---|---|",
            ]
        presets = dict.fromkeys(
            _code(preset[group][key]) for preset in PRESETS.values() if key in preset.get(group, ())
        )
        default, meaning = field.get_default(call_default_factory=True), " ".join(str(field.description).split())
        lines.append(
            f"| `{name}` | {'unset' if default is None else _code(default)} | {meaning} | {', '.join(presets)} |"
        )
    return "\n".join(lines)


if __name__ == "__main__":
    print(settings_page())
