"""The config groups: ours, and those in the user's own conf/ folder."""

import filecmp
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pipeline.config.files.inputs import current_inputs
from pipeline.config.groups.composing import composed
from pipeline.config.groups.experiments import experiment_content, without_choices
from pipeline.config.groups.options import BUILT_IN, NOT_SETTINGS, Option
from pipeline.config.groups.yaml_files import REQUIRED, Document, interpolated, parse_document, read_document
from pipeline.config.keys.settings import SETTINGS
from pipeline.config.keys.values import text_of
from pipeline.config.secret_settings import without_unset_secrets
from pipeline.errors import BadInput, unknown
from pipeline.support.messages import warn
from pipeline.support.paths import check_text

_CLUSTER_KEYS = [key.removeprefix("cluster.") for key in SETTINGS if key.startswith("cluster.")]
_NAMES_A_KEY = re.compile(r"(?<!\\)\$\{(?!oc\.env:)")


class Catalogue:
    def __init__(self, own_folder: Path, objects: Mapping[str, bytes], secrets: Mapping[str, str]) -> None:
        """`objects` are files that stand for a notebook's objects, as if they were in that folder.

        `secrets` are what the placeholders in those files stand for.
        """
        self._secrets = secrets
        self.own_folder = Path(os.path.realpath(own_folder))
        self._folders = list(dict.fromkeys([BUILT_IN, self.own_folder]))
        self.own_files: set[Path] = set()
        """The user's YAML files that have been read, those that they build on included."""
        self._documents: dict[str, Document | None] = {}
        self._options: dict[tuple[str, str], Option] = {}
        self.unwritten = {self.own_folder / file: content for file, content in objects.items()}
        for path in (path for path in self.unwritten if path.suffix == ".yaml"):
            self._documents[f"{path.parent.name}/{path.name}"] = parse_document(path, self.unwritten[path].decode())
            self.own_files.add(path)
        root = read_document(BUILT_IN / "config.yaml")
        self._choices = {key: each[key] for each in root.defaults if isinstance(each, dict) for key in each}
        if edited := self._namesake("config.yaml"):
            warn(
                f"{edited} is not read. Give the keys that you changed on the command line, or put them in "
                f"{edited.parent / 'experiment/NAME.yaml'} and add experiment=NAME."
            )

    def default(self, group: str) -> str:
        return self._choices[group]

    def names(self, group: str) -> list[str]:
        paths = (path for folder in self._folders if os.path.isdir(folder) for path in (folder / group).glob("*.yaml"))
        on_disk = {path.stem for path in paths if not path.name.startswith(".") and os.path.isfile(path)}
        return sorted(on_disk | {path.stem for path in self.unwritten if path.parent.name == group})

    def option(self, group: str, name: object) -> Option:
        key = (group, text_of(name))
        if key not in self._options:
            option = self._load(*key)
            for remark in _remarks(group, option) if option.is_own else ():
                warn(f"In {option.path}, {remark}" + ("" if remark[-1] in ".?" else "."))
            self._options[key] = option
        return self._options[key]

    def _load(self, group: str, name: str) -> Option:
        if name not in self.names(group):
            for folder in self._folders:
                if os.path.isfile(stray := folder / group / f"{name}.yml"):
                    raise BadInput(f"{stray} must end in .yaml. Rename it.")
            raise unknown(group, name, self.names(group))
        check_text(name, "A name")
        if edited := self._namesake(f"{group}/{name}.yaml"):
            raise BadInput(f"{edited} has the name of a built-in {group}. Rename it, or delete it to use ours.")
        option = self._compose(group, name)
        if not option.is_own or not (built_in := self._built_in(group, option)):
            return option
        # These defaults are no part of a cell's identity, so a file that lacks them can have them.
        unset = {key: value for key, value in built_in.settings.items() if value in (None, REQUIRED)}
        content = option.content | {key: value for key, value in unset.items() if key not in option.content}
        return replace(option, content=content, built_in=built_in)

    def _compose(self, group: str, name: str) -> Option:
        file = f"{group}/{name}.yaml"
        path = next(
            (folder / file for folder in self._folders if os.path.isfile(folder / file)), self.own_folder / file
        )
        if group == "experiment":
            root, documents = composed(group, name, path, lambda part: without_choices(self._document(part)))
            originals = {each.path: each for each in self._documents.values() if each}
            return Option(name, path, experiment_content(path, root, [originals[each.path] for each in documents]))
        root, documents = composed(group, name, path, self._document)
        for key in sorted(root.keys() - {group}):
            warn(f"In {path}, `{key}` has no effect, since the file's package or `defaults` puts it outside {group}.")
        root.pop("hydra", None)
        inputs, written = current_inputs(), Option(name, path, root.get(group) or {})
        if isinstance(written.content, dict) and inputs.is_never_called(written):
            root[group] = without_unset_secrets(written)
        content = interpolated(root, path).get(group) or {}
        if not isinstance(content, dict) or not isinstance(content.get("allowed", {}), dict):
            raise BadInput(f"{path} must hold `key: value` lines, and so must its `allowed` section.")
        first = {key: value for each in reversed(documents) for key, value in each.content.items() if value != REQUIRED}
        option = Option(name, path, content, inherited=first, secrets=self._secrets if path in self.unwritten else {})
        option = replace(option, has_python=inputs.can_find(option, f"{name}.py"))
        if "command" in option.declared and _NAMES_A_KEY.search(str(root[group]["command"])):
            raise BadInput(
                f"In {path}, `command` refers to another key, and would keep its value even where that key is swept. "
                "Have the program read its `setting` lines instead."
            )
        return option

    def _document(self, name: str) -> Document | None:
        file = name if name.endswith((".yaml", ".yml")) else f"{name}.yaml"
        if file not in self._documents:
            folder = next((folder for folder in self._folders if os.path.isfile(folder / file)), None)
            self._documents[file] = read_document(folder / file) if folder else None
            if folder and folder != BUILT_IN:
                self.own_files.add(folder / file)
            elif edited := self._namesake(file):
                warn(f"{edited} is not read, since it has the name of a built-in. Rename it, or delete it.")
        return self._documents[file]

    def _namesake(self, file: str) -> Path | None:
        """A file of the user's that has the name of one of ours, and is no mere copy of it."""
        ours, own = BUILT_IN / file, self.own_folder / file
        are_two = os.path.isfile(ours) and os.path.isfile(own)
        return own if are_two and not filecmp.cmp(own, ours) else None

    def _built_in(self, group: str, option: Option) -> Option | None:
        """Our own file for the code that a user's file runs."""
        if group == "rules":
            path = BUILT_IN / group / f"{self.default(group)}.yaml"
            return Option(path.stem, path, read_document(path).content)
        if group not in ("strategy", "placement") or option.module is None:
            return None
        for path in sorted((BUILT_IN / group).glob("*.yaml")):
            if (content := read_document(path).content).get("module") == option.module:
                return Option(path.stem, path, content)
        raise BadInput(
            f"{option.path} names the module '{option.module}', which is not ours, or is no {group}. "
            "For your own, write `file: NAME.py`."
        )


def _remarks(group: str, option: Option) -> Iterator[str]:
    """What in a user's file has no effect."""
    known: Any = option.content
    if group == "cluster":
        known = ["description", *_CLUSTER_KEYS]
    elif group == "rules":
        known = ["description", "allowed", *option.settings]
    elif group == "placement" and option.built_in:  # A strategy refuses a setting that it doesn't take.
        known = [*NOT_SETTINGS, *option.declared, *option.built_in.settings]
    for key in option.content:
        if key not in known:
            yield f"`{key}` has no effect. {unknown('key', key, known)}"
    if group in ("strategy", "placement", "rules"):
        yield from option.idle_limits()
        yield from option.doubtful_values()
        if option.module:
            yield from (
                f"`{key}` has no effect on our code"
                for key in ("compiled", "files", "secrets", "recorded", "sees_race")
                if key in option.declared
            )
        elif isinstance(option.settings.get("files"), list | str):
            yield "`files` names no setting, so it is taken for one. Write `model: PATH`, say, and `files: [model]`"
        if option.module and os.path.isfile(code := option.path.with_suffix(".py")):
            yield f"the code is {option.module}, so {code.name} is not used. To use it, add `file: {code.name}`"
