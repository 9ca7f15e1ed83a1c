"""Write out a workspace's tagged corpus and its answers."""

from collections.abc import Iterator

import numpy as np

from tagbridge.errors import UsageError
from tagbridge.formats.conllu import sentence_texts
from tagbridge.formats.documents import Document
from tagbridge.formats.endings import tagged_format
from tagbridge.formats.output import check_output, write_text
from tagbridge.formats.sheets import Sheet
from tagbridge.formats.tagged import TaggedText
from tagbridge.memory import PathLike
from tagbridge.pipeline.translations import translated_documents
from tagbridge.text.segmented import Treebank
from tagbridge.workspace.learning import supervision_of
from tagbridge.workspace.tagging import GIVERS, Tagging
from tagbridge.workspace.texts import Texts
from tagbridge.workspace.workspace import Workspace


def export(
    workspace: PathLike,
    output: PathLike | None = None,
    *,
    dictionary: PathLike | None = None,
    gold: PathLike | None = None,
    own: bool = False,
) -> None:
    """Write the corpus as CoNLL-U, in which `TagBy` says who gave each tag; if `own`, only `text`.

    `dictionary` and `gold` get the answers, as files for those options of `induce`.
    """
    work, outputs = Workspace.of(workspace), [output, dictionary, gold]
    if not any(outputs):
        raise UsageError("name a file to write: --output, --dictionary or --gold")
    for place, path in enumerate(outputs):
        work.check_output(path, "sheet" if path is dictionary else None)
        check_output(path, [], outputs[:place])
    # Columns would have no room to say who gave a tag.
    is_json = output and tagged_format(output, None) == "jsonl"
    if gold:
        tagged_format(gold, "conllu")
    fit = work.fit()
    answered = supervision_of(fit.base.answers(fit.entries))
    if output:
        _corpus(work.tagging(), own).save(output, "jsonl" if is_json else "conllu")
    if dictionary:
        entries = sorted(answered.dictionary.entries.items())
        rows = [(word, ", ".join(sorted(tags))) for word, tags in entries if tags]
        Sheet(["word", "tags"], [24, 24], rows).save(dictionary)
    if gold:
        write_text(
            gold, (part for each in answered.sentences for part in _as_gold(each, fit.base.texts))
        )


def _corpus(tagging: Tagging, own: bool) -> TaggedText:
    texts, prepared = tagging.texts, tagging.texts.prepared
    text = prepared.text if own else texts.text
    if text is None:
        raise UsageError("--own writes the --text of a workspace, and this one has none")
    documents = [*(() if own else translated_documents(prepared)), *prepared.texts]
    words = slice(texts.corpus.word_count - text.corpus.word_count, None)
    labels, sure = tagging.labels[words].astype(np.int32), tagging.confidences[words]
    marks = [f"TagBy={giver}" for giver in GIVERS], tagging.givers[words].astype(np.int32)
    return TaggedText(text, documents, tagging.tags, labels, prepared.column, sure, marks=marks)


def _as_gold(answered: Treebank, texts: Texts) -> Iterator[str]:
    """The other words of a sentence have no tag. Of one that is gone, only the words are known."""
    found = np.array([[*texts.sentences_of(each), -1][0] for each in answered.corpus.sentences()])
    kept, gone = np.flatnonzero(found >= 0), np.flatnonzero(found < 0)
    for name, text, sentences in (
        ("answers", texts.text.select(found[kept]), kept),
        ("earlier", answered.text.select(gone), gone),
    ):
        if len(sentences):
            labels = answered.labels[answered.corpus.positions(sentences)]
            documents = [Document(name, sentence_texts(text))]
            yield TaggedText(
                text, documents, answered.tags, labels, texts.prepared.column
            ).formatted()
