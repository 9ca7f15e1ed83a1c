"""Other tools, driven as their users would, a process a job: `python -m benchmarks.peers JOB`.

Nothing here imports tagbridge, so no peer pays for its start-up.
"""

import gzip
import random
import re
import sys
import tempfile
import time
from pathlib import Path

UDPIPE_TAGS_ONLY = ";".join(
    f"{verb}_{column}=0" for verb in ("use", "provide") for column in ("lemma", "xpostag", "feats")
)
CRF_ROUNDS = 50
SPACY_EPOCHS = 12
FAST_ALIGN_ROUNDS = 4
STEM_LETTERS = 4

_TOKEN = re.compile(r"\w+(?:['’-]\w+)*|[^\w\s]")


def _text(path):
    data = Path(path).read_bytes()
    return (gzip.decompress(data) if str(path).endswith(".gz") else data).decode()


def _lines(path):
    return _text(path).removesuffix("\n").split("\n")


def _treebank(path):
    """The words and the tags of each sentence."""
    blocks = ([row.split("\t") for row in b.split("\n")] for b in _text(path).split("\n\n"))
    rows = ([row for row in block if row[0].isdigit()] for block in blocks)
    return [([row[1] for row in each], [row[3] for row in each]) for each in rows if each]


def _write_conllu(path, tagged):
    with Path(path).open("w", encoding="utf-8") as stream:
        for words, tags in tagged:
            rows = enumerate(zip(words, tags, strict=True), 1)
            stream.writelines(f"{k}\t{w}\t_\t{t}\t_\t_\t_\t_\t_\t_\n" for k, (w, t) in rows)
            stream.write("\n")


def _sentences(path):
    """The words of a treebank, or else of raw lines."""
    if ".conllu" in Path(path).suffixes:
        return [words for words, _ in _treebank(path)]
    return [_TOKEN.findall(line) for line in _lines(path)]


def eflomal(source, target, forward, reverse):
    """Its best setting on XL-WA: the defaults, on four-letter stems."""
    from eflomal import Aligner

    aligner = Aligner(source_prefix_len=STEM_LETTERS, target_prefix_len=STEM_LETTERS)
    aligner.align(_lines(source), _lines(target), forward, reverse)


def fast_align(source, target, forward, reverse):
    from thot.alignment import FastAlignModel

    sides = [[line.lower().split() for line in _lines(path)] for path in (source, target)]
    for (given, emitted), output, step in ((sides, forward, 1), (sides[::-1], reverse, -1)):
        model = FastAlignModel()
        for pair in zip(given, emitted, strict=True):
            model.add_sentence_pair(*pair)
        model.start_training()
        for _ in range(FAST_ALIGN_ROUNDS):
            model.train()
        model.end_training()
        with Path(output).open("w") as stream:
            for _, matrix in model.get_best_alignments(given, emitted):
                ends = [end.tolist() for end in matrix.to_numpy().nonzero()[::step]]
                print(*map("{}-{}".format, *ends), file=stream)


def train_udpipe(treebank, model):
    from ufal import udpipe

    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(_text(treebank))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    method, held_out = "morphodita_parsito", udpipe.Sentences()
    trained = udpipe.Trainer.train(method, sentences, held_out, "none", UDPIPE_TAGS_ONLY, "none")
    Path(model).write_bytes(trained)


def tag_udpipe(model, text, output):
    from ufal import udpipe

    loaded = udpipe.Model.load(model)
    reader = "conllu" if ".conllu" in Path(text).suffixes else "generic_tokenizer"
    pipeline = udpipe.Pipeline(loaded, reader, udpipe.Pipeline.DEFAULT, "none", "conllu")
    Path(output).write_text(pipeline.process(_text(text)), encoding="utf-8")


def _features(words):
    lower = ["", *map(str.lower, words), ""]
    return [
        [
            f"w={low}",
            *(f"e{n}={low[-n:]}" for n in (1, 2, 3, 4)),
            *(f"s{n}={low[:n]}" for n in (1, 2, 3)),
            f"shape={word.istitle():d}{word.isupper():d}{word.isdigit():d}{word.isalpha():d}",
            f"before={before}",
            f"before_end={before[-2:]}",
            f"after={after}",
            f"after_end={after[-2:]}",
        ]
        for word, before, low, after in zip(words, lower, lower[1:], lower[2:], strict=False)
    ]


def _fit_crfsuite(examples, model):
    from pycrfsuite import Trainer

    trainer = Trainer(verbose=False, params={"c1": 0.1, "c2": 0.1, "max_iterations": CRF_ROUNDS})
    for features, tags in examples:
        trainer.append(features, tags)
    trainer.train(model)


def train_crfsuite(treebank, model):
    _fit_crfsuite(((_features(words), tags) for words, tags in _treebank(treebank)), model)


def _crfsuite_tags(model, sentences):
    from pycrfsuite import Tagger

    tagger = Tagger()
    tagger.open(model)
    return [tagger.tag(_features(words)) for words in sentences]


def tag_crfsuite(model, text, output):
    sentences = _sentences(text)
    _write_conllu(output, zip(sentences, _crfsuite_tags(model, sentences), strict=True))


def crfsuite_rate(model, tokenised):
    """Print the words a second that it tags in process, from lists of words."""
    sentences = [line.split() for line in _lines(tokenised)]
    start = time.process_time()
    words = sum(map(len, _crfsuite_tags(model, sentences)))
    print(words / (time.process_time() - start))


def train_spacy(treebank, model):
    import spacy
    from spacy.tokens import Doc
    from spacy.training import Example

    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("xx")
    nlp.add_pipe("tagger")
    examples = [
        Example.from_dict(Doc(nlp.vocab, words), {"words": words, "tags": tags})
        for words, tags in _treebank(treebank)
    ]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(SPACY_EPOCHS):
        random.shuffle(examples)
        for batch in spacy.util.minibatch(examples, 16):
            nlp.update(batch, sgd=optimizer, drop=0.1)
    nlp.to_disk(model)


def tag_spacy(model, text, output):
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(model)
    is_split = ".conllu" in Path(text).suffixes
    inputs = [Doc(nlp.vocab, words) for words in _sentences(text)] if is_split else _lines(text)
    documents = nlp.pipe(inputs, batch_size=64)
    _write_conllu(output, (([t.text for t in d], [t.tag_ for t in d]) for d in documents))


def induce(source_model, source, target, model):
    """Tag the source, align with eflomal, project through agreed links, train python-crfsuite."""
    sides = _sentences(source), _sentences(target)
    with tempfile.TemporaryDirectory() as folder:
        paths = [str(Path(folder, name)) for name in ("source", "target", "forward", "reverse")]
        for path, sentences in zip(paths, sides, strict=False):
            Path(path).write_text("".join(" ".join(s) + "\n" for s in sentences), encoding="utf-8")
        eflomal(*paths)
        ways = [[set(line.split()) for line in _lines(path)] for path in paths[2:]]
    rows = zip(sides[1], _crfsuite_tags(source_model, sides[0]), *ways, strict=True)
    _fit_crfsuite((_projected(words, tags, a & b) for words, tags, a, b in rows), model)


def _projected(words, source_tags, links):
    """The linked words, each with the features of its full context."""
    tags = {int(j): source_tags[int(i)] for i, j in (link.split("-") for link in links)}
    features = _features(words)
    return [features[j] for j in sorted(tags)], [tags[j] for j in sorted(tags)]


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
