"""What a session does for recorded jobs, in place of scheduling them: it finds their tapes, and has them filled."""

from collections.abc import Callable, Collection, Mapping, Sequence

from pipeline.cells import MOST_RECORDED, Decisions, Job, in_whole_series, recorded_parts
from pipeline.config.files.inputs import Inputs
from pipeline.config.grid import JobT
from pipeline.config.keys.settings import Settings
from pipeline.errors import BadInput
from pipeline.parts import Part
from pipeline.run import adversaries, taped
from pipeline.run.taping import OpenTape
from pipeline.store.cell_record import CellRecord
from pipeline.store.paths import code_folder
from pipeline.store.store import Store
from pipeline.store.surveying import Survey
from pipeline.store.tape import Tape


def check_affordable(settings: Settings, games: Mapping[JobT, int]) -> None:
    """Refuses, before any call is made, what can't be recorded or would cost more than the user has asked for."""
    for job, count in games.items():
        dear = [part for part in recorded_parts(job) if part.is_dear]
        if dear and "games" not in settings.model_fields_set:
            raise BadInput(
                f"{dear[0].name} is recorded, and each of its calls may cost time or money. "
                "Say how many games each cell is to have, as with games=20."
            )
        if recorded_parts(job) and count > in_whole_series(job, MOST_RECORDED):
            raise BadInput(
                f"{recorded_parts(job)[0].name} is recorded, and a tape holds up to {MOST_RECORDED:,} games. Ask for "
                "fewer, or put `recorded: false` in its YAML if its games can be played again from their seeds."
            )
        check_unstudied(job, dear)


def check_unstudied(job: Job, dear: Collection[Part]) -> None:
    for cell in filter(adversaries.needs_study, job.sides):
        if set(dear).isdisjoint(cell.strategy.players):
            continue
        placement = cell.placement
        raise BadInput(
            f"The placement {placement.name} would first call on {cell.strategy.name} for thousands of games that "
            f"can't be kept. Give placement.{placement.traits.studied} in place of that, or use another placement."
        )


def tape_in_record(inputs: Inputs, job: Job) -> Tape | None:
    """In a rerun, a recorded job's games come from the record."""
    if not (inputs.is_of_a_record and recorded_parts(job)):
        return None
    content = inputs.recorded_tape(job.id)
    if not (tape := content and Tape.decode(content)):
        raise BadInput(f"Its tape of the cell c{job.id} is missing or damaged. Get a whole copy of the folder.")
    return tape


def attach(store: Store, inputs: Inputs, job: Job, code: str, games: int) -> None:
    """From now on the job's games are read from the first so many on its tape, which also go into the record."""
    if tape := store.tape(code_folder(job, code), games):
        inputs.tapes[job.id] = content = tape.encode()
        taped.attach(job, content)


def fill(
    store: Store,
    inputs: Inputs,
    codes: Mapping[Job, str],
    surveys: Mapping[Job, Survey],
    decide: Callable[[Job], Decisions],
    record: Callable[[Sequence[OpenTape]], None],
) -> dict[Job, CellRecord]:
    """`decide` has a job's adversaries study it, and `record` plays the games that some tapes lack."""

    def opened(job: Job) -> OpenTape:
        folder, survey = code_folder(job, codes[job]), surveys[job]
        due = (survey.gaps[0][0], survey.gaps[-1][1]) if survey.gaps else (0, 0)
        if of_record := tape_in_record(inputs, job):
            store.keep_tape(folder, of_record, job.sides[0].series)
        tape = store.tape(folder, due[1] or 1)
        decisions = tape.decisions if tape else survey.decisions or decide(job)
        cell_record = CellRecord.new(job, codes[job], decisions, survey.unrecorded, survey.timings)
        store.note(job, cell_record)
        return OpenTape(store, job, cell_record, due, tape)

    records: dict[Job, CellRecord] = {}
    studied = [job for job in surveys if any(map(adversaries.needs_study, job.sides))]
    # Those without a study go first, since they show whether a study of these players could ever end.
    for jobs in ([job for job in surveys if job not in studied], studied):
        tapes = list(map(opened, jobs))
        try:
            if unfinished := [tape for tape in tapes if tape.missing]:
                if inputs.is_of_a_record:
                    raise BadInput(f"Its tape of the cell c{unfinished[0].job.id} lacks games that the command needs.")
                record(unfinished)
        finally:
            for tape in tapes:
                tape.file()
        records |= {tape.job: tape.record for tape in tapes}
    return records
