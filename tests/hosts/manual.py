"""The commands of the first two sections of docs/cluster.md, as its reader would type them."""

import re
import shlex

from tests.support import ROOT

_PAGE = (ROOT / "docs" / "cluster.md").read_text()
TEXT = re.search(r"^## 1\. .*?(?=^## (?![12]\. ))", _PAGE, re.S | re.M)[0]
CONTACTS = re.search(r"^### What Ray contacts.*?(?=^#)", _PAGE, re.S | re.M)[0]
BLOCKS = {block.partition("\n")[0].removeprefix("# "): block for block in re.findall(r"```sh\n(.*?)```", TEXT, re.S)}
"""Each by the comment that opens it."""

EVERY_SHELL = "In every shell"
HEAD = "On the head"
WORKER = "On each worker, before or during a run"
SWEEP_ON_NODE = "On a node"
SWEEP_OUTSIDE = "Anywhere else"
JOB = "In the checkout"
KEYS = "For the services, and for all that use them"
SERVICES = "On the services' machine"
SWEEP_TO_SERVICES = "On a node, once both answer"


def script(titles, values):
    """Those blocks, changed only where they say `NAME=...`."""
    text = "".join(BLOCKS[title] for title in titles)
    return re.sub(r"\b([A-Z_]+)=\.\.\.", lambda blank: f"{blank[1]}={shlex.quote(str(values[blank[1]]))}", text)
