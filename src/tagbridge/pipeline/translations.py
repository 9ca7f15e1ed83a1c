"""Give each line of a target text the source sentence that it translates."""

from dataclasses import replace

import numpy as np

from tagbridge.formats.documents import Document
from tagbridge.pipeline.prepared import Prepared


def translated_documents(prepared: Prepared) -> list[Document]:
    """`prepared.documents`. A file's own translation comes first, then that of the first source."""
    found = np.full(len(prepared.target.corpus), "", object)
    for source in reversed(prepared.sources):
        lines = prepared.target.corpus.sentence_of[source.target_positions]
        lines, firsts = np.unique(lines, return_index=True)
        found[lines] = np.array(source.sentences, object)[source.bitext.target.sentence_of[firsts]]
    documents, start = [], 0
    for document in prepared.documents:
        paired = found[start : start + len(document.lines)].tolist()
        start += len(paired)
        both = zip(document.translations or paired, paired, strict=True)
        documents.append(replace(document, translations=[own or other for own, other in both]))
    return documents
