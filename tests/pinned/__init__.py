"""Files that a released tagbridge saved, and what they gave. See README.md here."""

from pathlib import Path

import tagbridge

FOLDER = Path(__file__).parent
TEXT = (
    "The dog doesn't see Mr. Smith's 25 well-known goats. “Where is l'enfant?” she asked...\n"
    "El niño come 3,5 manzanas (¡y pan!). ¿Dónde está María? Escribe a ana@example.org: 50%.\n"
    "m+suta mesuta' !esuta Ո՞ւր ሰላም፡ነው። ང་ཡིན། İÇİN\n"
)
SAMPLE = Path(tagbridge.__file__).parent / "sample"


def tagger_outputs(path):
    model = tagbridge.load(path)
    sentences = model.tag_text(TEXT)
    words = [word for word, _ in sentences[0]]
    outputs = {
        "tagged": [" ".join(f"{word}/{tag}" for word, tag in each) for each in sentences],
        "confidences": [round(max(each.values()), 3) for each in model.probabilities(words)],
        "known": [tagbridge.explain(model, word).is_known for word in ("dog", "perro", "zebra")],
    }
    if entry := tagbridge.explain(model, "perro").entry:
        outputs["perro"] = [entry.tags, *map(list, entry.translations), *map(list, entry.examples)]
        outputs["review"] = [each.word for each in tagbridge.review(model, words=5).entries]
    return outputs


def aligner_outputs(path):
    alignment = tagbridge.align(SAMPLE / "english.txt", SAMPLE / "spanish.txt", model=path)
    return {
        "links": alignment.formatted().splitlines()[:12],
        "confidences": [round(chance, 3) for chance in alignment.probabilities()[1]],
    }


def prepared_outputs(path):
    """What the file holds. What is fitted from it may improve."""
    prepared = tagbridge.Prepared.load(path)
    (source,) = prepared.sources
    links = source.links.part(0, 2)
    return {
        "lines": prepared.documents[0].lines[:3],
        "words": [" ".join(each) for each in prepared.target.corpus.sentences()][:3],
        "tags": [source.tags[tag] for tag in source.best_path[:20]],
        "links": [f"{i}-{j}" for i, j in zip(links.source, links.target, strict=True)],
        "confidences": [round(chance, 3) for chance in links.probability.tolist()],
        "fits": prepared.fit().tag(["El", "perro"])[1][1],
    }


READERS = {".tagger": tagger_outputs, ".aligner": aligner_outputs, ".prepared": prepared_outputs}


def outputs(path):
    return READERS[path.suffix](path)
