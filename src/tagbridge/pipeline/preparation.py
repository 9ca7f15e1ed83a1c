"""Read the inputs, split them, tag the source sides and align them: all that methods share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tagbridge.aligners.contract import ALIGNERS
from tagbridge.aligners.hmm import HmmAligner
from tagbridge.aligners.links import Links
from tagbridge.errors import UsageError
from tagbridge.formats.documents import Document
from tagbridge.formats.parallel import pair_documents
from tagbridge.pipeline.arguments import listed
from tagbridge.pipeline.checking import aligned, check_language, checked
from tagbridge.pipeline.choosing import with_sources
from tagbridge.pipeline.inputs import Corpora, Fitting
from tagbridge.pipeline.own_links import joined_links, own_links
from tagbridge.pipeline.pairing import Pairing
from tagbridge.pipeline.passages import Splitter, divided, sentence_pairs
from tagbridge.pipeline.prepared import Prepared
from tagbridge.pipeline.reading import Reader
from tagbridge.pipeline.rows import Row, read_rows
from tagbridge.pipeline.sources import SourceLanguage, SourceLanguages
from tagbridge.pipeline.splitting import link_ends, running_text, split_lines, target_tokenizer
from tagbridge.projection.task import Source
from tagbridge.runtime.arrays import offsets_of
from tagbridge.runtime.threads import both, use_threads
from tagbridge.text.segmented import Segmented
from tagbridge.text.tagset import check_tags
from tagbridge.text.tokenize.teaching import taught_splits
from tagbridge.text.tokenize.tokenizer import Tokenizer

# A person's own splittings: each written form with its words.
Splits = Sequence[tuple[str, Sequence[str]]]


def prepare(
    options: Corpora, languages: SourceLanguages | None = None, splits: Splits = ()
) -> Prepared:
    """`languages` may hold sources that are already read and tagged."""
    ALIGNERS[options.aligner]
    languages = languages or SourceLanguages(options)
    reader = languages.reader.copy()
    with use_threads(options.threads):
        texts = [reader.document(each, listed(options.sides)) for each in listed(options.text)]
        if texts and not (options.source or options.target or options.parallel):
            return _unpaired(texts, languages, options, splits)
        options = with_sources(options, reader)
        rows = read_rows(options, languages, reader)
        rows += _relay_rows(rows, reader, options)
        return _prepared(rows, texts, options, splits)


def _prepared(
    rows: list[Row], texts: list[Document], options: Corpora, splits: Splits = ()
) -> Prepared:
    """Split the target text once, then pair, tag and align each source language with it."""
    languages = _of_one_scheme([row.language for row in rows])
    tokenizer = target_tokenizer([row.parallel for row in rows], texts, options)
    tokenizer = taught_splits(tokenizer, splits)
    rows = rows if options.links else _in_sentences(rows, tokenizer, options)
    documents = list(dict.fromkeys(row.parallel.target for row in rows))
    targets = {
        each: split_lines(each, tokenizer, options.is_pretokenized("target")) for each in documents
    }
    running = [running_text(each, tokenizer, options.is_pretokenized("target")) for each in texts]
    corpora = {language: dict[Pairing, Row]() for language in languages}
    for row in rows:
        corpora[row.language][_paired(row, targets, options)] = row
    sources = [_source(each, corpora[each], targets, options) for each in languages]
    files = {
        "treebanks": [language.record for language in languages],
        "corpora": [corpus.report() for group in corpora.values() for corpus in group],
        "text": [text.record for text in texts],
    }
    if options.links:
        files["links"] = [row.links.describe() for row in rows if row.links]
    options = replace(options, column=languages[0].column)
    return Prepared.of([*targets.items()], running, tokenizer, sources, (), files, options)


def _of_one_scheme(languages: Sequence[SourceLanguage]) -> list[SourceLanguage]:
    """The distinct languages, which must share a tag set."""
    for language in languages[1:]:
        check_tags(language.tags, language.name, languages[0].tags, languages[0].name)
    return list(dict.fromkeys(languages))


def _in_sentences(rows: list[Row], tokenizer: Tokenizer, options: Corpora) -> list[Row]:
    """With whole texts and long lines divided into sentences, which `_paired` aligns."""
    sources = [Splitter(row.language.tokenizer, options.is_pretokenized("source")) for row in rows]
    target = Splitter(tokenizer, options.is_pretokenized("target"))
    corpora = divided([row.parallel for row in rows], sources, target, options.unchecked)
    return [row._replace(parallel=each) for row, each in zip(rows, corpora, strict=True)]


def _paired(row: Row, targets: dict[Document, Segmented], options: Corpora) -> Pairing:
    """The sentence pairs of a corpus, in words."""
    source = row.language.split(row.parallel.source, options.is_pretokenized("source"))
    sides = source.corpus, targets[row.parallel.target].corpus
    corpus = Pairing(sentence_pairs(row.parallel, *sides, options.unchecked), *sides)
    if not options.unchecked:
        check_language(corpus, row.language.tokenizer, row.language.name)
    return corpus


def _source(
    language: SourceLanguage,
    corpora: dict[Pairing, Row],
    targets: dict[Document, Segmented],
    options: Corpora,
) -> Source:
    """One language's tags and links, over all its corpora."""
    tagger, links = both(lambda: language.tagger, lambda: _links(corpora, targets, options))
    marginals, best_path = map(np.concatenate, zip(*map(language.tagging, corpora), strict=True))
    sizes = [text.corpus.word_count for text in targets.values()]
    starts = dict(zip(targets, offsets_of(sizes).tolist(), strict=False))
    positions = [starts[corpus.parallel.target] + corpus.target_positions() for corpus in corpora]
    sentences = [sentence for corpus in corpora for sentence in corpus.source_sentences()]
    tagged = language.tags, marginals, best_path, sentences
    return Source(
        language.name, links, np.concatenate(positions), *tagged, language.treebank, tagger
    )


def _links(rows: dict[Pairing, Row], targets: dict[Document, Segmented], options: Corpora) -> Links:
    """The user's own, or an aligner's. Checking those may realign the corpora."""
    corpora, kind, own = list(rows), ALIGNERS[options.aligner], []
    for corpus, (language, parallel, file) in rows.items():
        if file:
            ours = link_ends(
                parallel.source, language.split(parallel.source, options.is_pretokenized("source"))
            )
            theirs = link_ends(parallel.target, targets[parallel.target])
            own.append(own_links(file, corpus, (ours, theirs)))
    if own:
        return joined_links(own)
    if options.unchecked:
        return aligned(corpora, kind)
    links = checked(corpora, aligned(corpora))  # the check is tuned to the HMM's links
    return links if kind is HmmAligner else aligned(corpora, kind)


def _relay_rows(rows: list[Row], reader: Reader, options: Corpora) -> list[Row]:
    """Each relay language is first a target, and then a source with the tagger that it got."""
    relays = list(dict.fromkeys(map(reader.document, listed(options.relay))))
    if not relays:
        return []
    target, *others = dict.fromkeys(row.parallel.target for row in rows)
    if others:
        raise UsageError("--relay goes with one --target, of which each relay is a translation")
    fitting = Fitting()
    if isinstance(options, Fitting):
        fitting = Fitting(method=options.method, tagger=options.tagger)
    added = []
    for relay in relays:
        if relay in (target, *(row.parallel.source for row in rows)):
            raise UsageError(f"{relay.name} is a --relay and also a --source or --target")
        first = [
            Row(row.language, pair_documents(row.parallel.source, relay, loosely=True))
            for row in rows
        ]
        model = _prepared(first, [], options).fit(**vars(fitting))
        language = SourceLanguage.of_model(f"the tagger of {relay.name}", model)
        added.append(Row(language, pair_documents(relay, target, loosely=True)))
    return added


def _unpaired(
    texts: list[Document], read: SourceLanguages, options: Corpora, splits: Splits
) -> Prepared:
    """With no parallel text, which only an encoder can do without, the text is the target."""
    languages = _of_one_scheme(list(map(read.of, listed(options.treebank))))
    treebanks = [each.treebank for each in languages if each.treebank]
    if not treebanks or len(treebanks) < len(languages):
        raise UsageError("with no parallel text, --treebank must be tagged text, not a tagger")
    tokenizer = taught_splits(target_tokenizer([], texts, options), splits)
    targets = [running_text(each, tokenizer, options.is_pretokenized("target")) for each in texts]
    files = {"treebanks": [each.record for each in languages], "corpora": []}
    files["text"] = [text.record for text in texts]
    return Prepared.of(targets, [], tokenizer, [], treebanks, files, options)
