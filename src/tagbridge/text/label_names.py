"""The names that linguists and dictionaries give to parts of speech, where they are unambiguous."""

import regex
from anyascii import anyascii

from tagbridge.text.tagset import UPOS_KEY

# In English, French, Spanish and Portuguese, without accents. A name under two tags is either.
_NAMES = {
    "ADJ": "adjectif adjetivo adjective",
    "ADP": "adposition postposition prep post postp preposicion posposicion preposicao posposicao",
    "ADV": "adverbe adverbio",
    "AUX": "auxiliaire auxiliar cop copula copule",
    "CCONJ": "coordconn coordconj conj conjunction conjonction conjuncion conjuncao cnj conn "
    "connective",
    "SCONJ": "subordconn subordconj subordinator complementizer conj conjunction conjonction "
    "conjuncion conjuncao cnj conn connective",
    "DET": "art article articulo artigo determinant determinante dtm dem demonstrative",
    "INTJ": "interj interjeccion interjeicao excl exclamation",
    "NOUN": "n nom subst substantive substantif sustantivo substantivo nm nf",
    "NUM": "numeral cardnum numero",
    "PART": "prt ptcl ptl pcl particule particula",
    "PRON": "pro prn pronom pronombre pronome pers relpro dem demonstrative",
    "PROPN": "nprop npr",
    "PUNCT": "punc ponctuation",
    "VERB": "v vb verbe verbo vi vt vd vtr vintr",
}
_PHRASES = {
    "AUX": "auxiliary verb, aux v, v aux, verbe auxiliaire, verbo auxiliar",
    "CCONJ": "coordinating conjunction, coordinating connective, conjonction de coordination",
    "SCONJ": "subordinating conjunction, subordinating connective, conjonction de subordination",
    "NUM": "cardinal number, cardinal numeral",
    "PRON": "demonstrative pronoun, dem pron",
    "PROPN": "proper noun, proper name, n prop, prop n, nom propre, nombre propio, nome proprio",
}
# These narrow a part of speech down, and leave it what it is.
_QUALIFIERS = regex.compile(
    r"(?:in|di)?tr(?:ans(?:itiv[eo]|itif)?)?|itr|stative|common|commun|count|mass|(?:in)?animate"
    r"|m|f|masc(?:ulin[eo]?)?|fem(?:inin[eo]?)?|neut(?:er)?|sg|pl|singular|plural"
    r"|personal|personnel|relative|interrogative|possessive|reflexive|(?:in)?definite|question|\d+"
)


def _table() -> dict[str, frozenset[str]]:
    table: dict[str, frozenset[str]] = {}
    for tag, (name, _) in UPOS_KEY.items():
        phrases = _PHRASES[tag].split(", ") if tag in _PHRASES else []
        for each in (tag.lower(), name, *_NAMES.get(tag, "").split(), *phrases):
            table[each] = table.get(each, frozenset()) | {tag}
    return table


TAGS_BY_NAME = _table()


def tags_named(label: str) -> frozenset[str]:
    """The UPOS tags that a label such as `n`, `v.t.` or `Transitive verb` may mean, if any."""
    words = regex.findall(r"\d+|[^\d\s._:()-]+", anyascii(label).lower())
    heads = [word for word in words if not _QUALIFIERS.fullmatch(word)]
    joined = "".join(words) if words[:1] == ["v"] else ""
    names = (" ".join(words), " ".join(heads), joined)
    return next((TAGS_BY_NAME[name] for name in names if name in TAGS_BY_NAME), frozenset())
