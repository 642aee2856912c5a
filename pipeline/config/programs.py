"""Reads the `command` of a strategy or a placement that is an outside program."""

import json
import shutil

from pipeline.config.files.inputs import Inputs
from pipeline.config.groups.options import Option
from pipeline.errors import BadInput
from pipeline.support.data_files import DataFile
from pipeline.support.messages import note
from sim.own_code import OwnCode


def program_of(inputs: Inputs, option: Option) -> tuple[OwnCode, tuple[DataFile, ...]]:
    """Returns the program, and the files that its command names. They travel with it, and count in its fingerprint."""
    program, *arguments = option.declared["command"]
    is_run = not inputs.is_never_called(option)
    if inputs.is_beside(option, program):
        program = program if "/" in program else f"./{program}"
    elif is_run and not shutil.which(option.path.parent / program if "/" in program else program):
        raise BadInput(
            f"{option.path} runs '{program}', which is neither in that file's folder nor installed. Build it there, "
            "or install it. Each word of a command is an item of the list, as in `command: [python3, bot.py]`."
        )
    words = dict.fromkeys(option.declared["command"])
    files = tuple(inputs.data_file(option, word) for word in words if inputs.is_beside(option, word))
    if is_run and inputs.is_of_a_record and all(each.name != option.name for each in inputs.own_parts):
        note(f"Running the program {program}, which the record names for {option.name}.")
    command = (program, *arguments)
    return OwnCode(str(option.path), json.dumps(command), command=command, folder=str(option.path.parent)), files
