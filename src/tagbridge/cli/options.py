"""Options that several commands share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Group, Parameter, validators

Files = Annotated[Sequence[str], Parameter(show_default=False, metavar="FILE")]
Output = Annotated[str, Parameter(alias="-o", metavar="FILE")]
Column = Annotated[
    Literal["upos", "xpos"], Parameter(help="The CoNLL-U column that holds the tags.")
]
Format = Annotated[
    Literal["conllu", "columns", "jsonl"],
    Parameter(help="CoNLL-U, a word and its tag on each line, or JSON Lines with offsets."),
]
Report = Annotated[
    str | None, Parameter(metavar="FILE.html", help="Also write a web page that shows the result.")
]

# What `--encoder` means with no value after it.
DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"

GENERAL_GROUP = Group("General options", sort_key=9)


@Parameter(name="*", group=GENERAL_GROUP)
@dataclass(frozen=True, kw_only=True)
class General:
    """
    Parameters
    ----------
    pretokenized
        Text has one sentence a line, with spaces already between the words.
    encoding
        The encoding of input files that have no byte order mark.
    threads
        How many threads to use; by default, one for each core. Results do not depend on it.
    seed
        The seed of every random choice.
    """

    pretokenized: bool = False
    encoding: str = "utf-8"
    threads: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None
    seed: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 0


GENERAL = General()


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Inputs:
    """
    Parameters
    ----------
    treebank
        Tagged text in the source language, or a saved tagger for it.
    source
        Text in the source language. Repeat --treebank, --source and --target in step for more
        corpora or source languages; one given once serves all.
    target
        Its translation, line for line. Bibles (USFM, USX, verse-keyed TSV, eBible) are paired by
        reference.
    parallel
        A source and its translation in one file: TSV, `|||` or TMX.
    sides
        Which columns or languages of --parallel to use, source first: 1,3 or en,fr.
    unchecked
        Take the pairs as they stand, without checking their language or that they are in step.
    text
        More text in the target language, untagged.
    relay
        The same text in another language with no treebank. It is tagged first, then votes too.
    dictionary
        Target words with their tags: a filled-in sheet from `review`, or any word list.
    gold
        A little tagged text in the target language.
    encoder
        Also use a pretrained multilingual encoder: a Hugging Face name or a folder, or XLM-R if no
        value follows. With --text, no parallel text is needed.
    keep_encoder
        Save the encoder itself as the tagger: more accurate, but far larger and slower.
    method
        default, or a published method: huck, yarowsky-ngai, das-petrov, agic or mishra.
    tagger
        With --method huck, the kind of tagger to train in place of the BLSTM.
    vectors
        With --method huck, word vectors in fastText's or word2vec's text format.
    """

    treebank: Files
    source: Files = ()
    target: Files = ()
    parallel: Files = ()
    sides: Annotated[Sequence[str], Parameter(show_default=False, metavar="A,B")] = ()
    unchecked: bool = False
    text: Files = ()
    relay: Files = ()
    dictionary: Files = ()
    gold: Files = ()
    encoder: str | None = None
    keep_encoder: bool = False
    method: str = "default"
    tagger: str | None = None
    vectors: str | None = None
    column: Column = "upos"

    def files(self) -> list[str | None]:
        texts = [*self.source, *self.target, *self.parallel, *self.text, *self.relay]
        return [*self.treebank, *texts, *self.dictionary, *self.gold, self.vectors]
