"""What the user knows of the target language: `--dictionary` and `--gold`."""

from dataclasses import dataclass, replace
from typing import Self

from tagbridge.api.arguments import listed
from tagbridge.api.inputs import Inputs
from tagbridge.api.preparation import Prepared
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.formats.wordlist import WordList, dictionary_of
from tagbridge.text.evidence import Evidence
from tagbridge.text.segmented import Treebank


@dataclass(frozen=True, eq=False)
class Told:
    lists: list[WordList]
    gold: dict[TextFile, Treebank]

    @classmethod
    def read(cls, inputs: Inputs) -> Self:
        lists, gold = (
            [TextFile(path, inputs.encoding) for path in listed(paths)]
            for paths in (inputs.dictionary, inputs.gold)
        )
        treebanks = {file: read_treebank(file, inputs.column) for file in gold}
        return cls(list(map(WordList.read, lists)), treebanks)

    def added_to(self, prepared: Prepared) -> Prepared:
        task = prepared.task
        for file, treebank in self.gold.items():
            if not set(treebank.tags) & set(task.tags):
                theirs, ours = ", ".join(treebank.tags[:3]), ", ".join(task.tags[:3])
                raise file.error(f"its tags ({theirs}, ...) are not the source's ({ours}, ...)")
        if self.gold:
            task = replace(
                task, gold=Evidence.join([gold.evidence() for gold in self.gold.values()])
            )
        files = {
            "dictionary": [each.describe() for each in self.lists],
            "gold": [file.describe() for file in self.gold],
        }
        return replace(
            prepared,
            task=replace(task, dictionary=dictionary_of(self.lists, task.tags)),
            files=prepared.files | files,
            gold=tuple(gold.text for gold in self.gold.values()),
        )
