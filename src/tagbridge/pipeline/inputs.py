"""The options of `induce` and its kin, declared once for Python, the command line and experiments.

Nothing slow is imported here, since `--help` reads it.
"""

import os
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal, Union, get_args, get_origin

from tagbridge.errors import UsageError
from tagbridge.memory import Input, PathLike
from tagbridge.settings import Changes, Settings
from tagbridge.text.tagset import Column

if TYPE_CHECKING:
    from tagbridge.model import Model

Files = Input | Sequence[Input]
TreebankLike = Union["Model", Input]

# Options that only one method can use.
_METHOD_OF = {"tagger": "huck", "vectors": "huck"} | dict.fromkeys(
    ("dictionary", "gold", "encoder", "settings", "combiner"), "default"
)


@dataclass(frozen=True, kw_only=True)
class General:
    """
    Parameters
    ----------
    pretokenized
        Text has one sentence a line, with spaces already between the words. Follow it with source
        or target if that holds of one side only.
    encoding
        The encoding of input files that have no byte order mark.
    threads
        How many threads to use; by default, one for each core. Results do not depend on it.
    seed
        The seed of every random choice.
    """

    pretokenized: bool | Literal["source", "target"] = False
    encoding: str = "utf-8"
    threads: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise UsageError(f"--threads must be at least 1, not {self.threads}")
        if self.seed < 0:
            raise UsageError(f"--seed must be at least 0, not {self.seed}")

    def is_pretokenized(self, side: Literal["source", "target"]) -> bool:
        return self.pretokenized in (True, side)


@dataclass(frozen=True)
class Corpora(General):
    """
    Parameters
    ----------
    treebank
        Tagged text in the source language, or a saved tagger for it. A folder of them is paired
        with a folder as --source, by the names of their files.
    source
        Text in the source language; if it is tagged, it needs no treebank. Repeat --treebank,
        --source and --target in step for more corpora or languages; one given once serves all.
    target
        Its translation: line for line, or as a whole text. Folders are paired by file name, and
        Bibles by reference. For a Bible given alone, sources are downloaded.
    text
        More text in the target language, untagged.
    relay
        The same text in another language with no treebank. It is tagged first, then votes too.
    parallel
        A source and its translation in one file.
    sides
        Which columns, languages, tiers or markers to use, source first: 1,3 or en,fr. One name
        chooses the tier of an interlinear --text or --gold.
    unchecked
        Take the pairs as they stand, without checking their language or that they are in step.
        Long lines stay whole.
    aligner
        The kind of aligner, as in `align`.
    links
        Your own links for each corpus, in Pharaoh format, in place of an aligner's.
    more_sources
        Also pick from the Bibles and treebanks that are used when no source is given.
    most_sources
        How many source languages may vote, the best on a sample; 6 for the default method.
    letters
        The marks that are letters in the target language, such as "+'", in place of those that
        are learned.
    column
        The CoNLL-U column that holds the tags.
    """

    treebank: TreebankLike | Sequence[TreebankLike] = ()
    source: Files = ()
    target: Files = ()
    text: Files = ()
    relay: Files = ()
    _: KW_ONLY
    parallel: Files = ()
    sides: str | Sequence[str] = ()
    unchecked: bool = False
    aligner: str = "hmm"
    links: Files = ()
    more_sources: bool = False
    most_sources: int | None = None
    letters: str | None = None
    column: Column = "upos"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.most_sources is not None and self.most_sources < 1:
            raise UsageError(f"--most-sources must be at least 1, not {self.most_sources}")
        if self.relay and (self.parallel or self.links):
            raise UsageError("--relay goes with --source, and not with --parallel or --links")


@dataclass(frozen=True, kw_only=True)
class Fitting:
    """
    Parameters
    ----------
    dictionary
        Target words with their tags: a sheet from `review`, a word list, or a LIFT or Toolbox
        lexicon.
    gold
        A little tagged text in the target language.
    labels
        A table that maps your own labels in those files to tags.
    settings
        Change a tuned number of the default method, such as votes.certainty=2.
    combiner
        Other weights for its combiner, such as those that leave a language out.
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

    dictionary: Files = ()
    gold: Files = ()
    labels: Files = ()
    settings: Changes = ()
    combiner: PathLike | None = None
    encoder: str | None = None
    keep_encoder: bool = False
    method: str = "default"
    tagger: str | None = None
    vectors: PathLike | None = None

    def __post_init__(self) -> None:
        Settings.of(self.settings)
        for option, owner in _METHOD_OF.items():
            if getattr(self, option) and self.method != owner:
                flag = "set" if option == "settings" else option
                raise UsageError(f"--{flag} goes only with --method {owner}")
        if self.keep_encoder and not self.encoder:
            raise UsageError("--keep-encoder goes only with --encoder")


@dataclass(frozen=True)
class Inputs(Fitting, Corpora):
    """All that `induce` takes: what to prepare, and how to fit."""

    def __post_init__(self) -> None:
        Fitting.__post_init__(self)
        Corpora.__post_init__(self)


def names_files(hint: Any) -> bool:
    """Whether an option of this type takes files."""
    return get_origin(hint) is os.PathLike or any(map(names_files, get_args(hint)))


def help_of(options: type) -> str:
    """The `Parameters` of a class of options, with those of its bases."""
    parts = ((each.__doc__ or "").partition("----------")[2] for each in reversed(options.__mro__))
    return "\n    Parameters\n    ----------" + "".join(map(str.rstrip, parts))
