"""Read what the user knows of the target language: `--dictionary` and `--gold`."""

from dataclasses import dataclass
from typing import Any, Self

from tagbridge.formats.textfile import TextFile
from tagbridge.formats.treebank import read_treebank
from tagbridge.formats.wordlist import WordList, dictionary_of
from tagbridge.pipeline.arguments import listed
from tagbridge.pipeline.inputs import Fitting
from tagbridge.text.segmented import Treebank
from tagbridge.text.supervision import Supervision
from tagbridge.text.tagset import Column, TagSet, check_tags


@dataclass(frozen=True, eq=False)
class SupervisionFiles:
    """They are read before any slow work, and checked once the sources' tags are known."""

    lists: list[WordList]
    gold: dict[TextFile, Treebank]

    @classmethod
    def read(cls, options: Fitting, encoding: str, column: Column) -> Self:
        lists, gold = (
            [TextFile(path, encoding) for path in listed(paths)]
            for paths in (options.dictionary, options.gold)
        )
        treebanks = {file: read_treebank(file, column) for file in gold}
        return cls(list(map(WordList.read, lists)), treebanks)

    def checked(self, tags: TagSet) -> Supervision:
        for file, treebank in self.gold.items():
            check_tags(treebank.tags, file.name, tags, "the source")
        tags = tuple(sorted({*tags}.union(*(each.tags for each in self.gold.values()))))
        return Supervision(dictionary_of(self.lists, tags), tuple(self.gold.values()))

    def record(self) -> dict[str, Any]:
        return {
            "dictionary": [each.describe() for each in self.lists],
            "gold": [file.describe() for file in self.gold],
        }
