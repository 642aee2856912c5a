"""All the games that a store holds for one request, whichever code played them."""

from dataclasses import dataclass

from pipeline.cells import Job, parts_of
from pipeline.store import migrations
from pipeline.store.cell_record import CellRecord
from pipeline.store.paths import job_folder
from pipeline.store.store import Store
from pipeline.support.provenance import provenance


@dataclass(frozen=True)
class Stored:
    asked: Job
    job: Job
    """The job that was asked for, or what an earlier release made of the same request."""
    record: CellRecord

    def answers_to(self, name: str) -> bool:
        return name in ("newest", self.record.code, *self.record.provenance.values())

    @property
    def keys_to_read(self) -> str:
        return migrations.keys_for(self.asked, self.job) or f"code={self.record.code}"

    @property
    def played_by(self) -> str:
        """How the code that played these games differs from the running code."""
        made = self.record.provenance
        version = f"version {made['version']} (commit {made['commit']})"
        if self.job != self.asked:
            return f"{version}, {migrations.difference_in_words(self.asked, self.job)}"
        parts = [part for part in parts_of(self.job) if part.own]
        names = (name for part in parts for name in (part.module, *(file.name for file in part.data_files)))
        if not (own := " or ".join(dict.fromkeys(names))):
            return f"{version}, which plays differently"
        changed = f"{own} as it was before the file changed"
        return (
            changed if made["version"] == provenance()["version"] else f"{changed}, or by {version} playing differently"
        )


def stored_for(store: Store, job: Job) -> list[Stored]:
    """Lists them oldest first, and an earlier release's form of the job before the job itself."""
    return [
        Stored(job, form, record)
        for form in filter(None, (migrations.earlier_form(job), job))
        for record in store.records(job_folder(form)).values()
        if record.completed
    ]
