"""Source languages that may be chosen without asking: both licences allow any use, with credit."""

from typing import NamedTuple

from tagbridge.datasets import ebible, ud

_PUBLIC, _BY, _SHARE_ALIKE = "Public Domain", "CC BY 4.0", "CC BY-SA 4.0"


class SourceData(NamedTuple):
    """A treebank and a Bible in one language. `code` is ISO 639-3, and the download is rough."""

    code: str
    language: str
    treebank: str
    bible: str
    bible_licence: str
    megabytes: int
    treebank_licence: str = _SHARE_ALIKE

    def is_cached(self) -> bool:
        """Whether both can be used with no network."""
        treebank, bible = self.treebank.removeprefix("ud:"), self.bible.removeprefix("ebible:")
        return ud.is_cached(treebank) and ebible.is_cached(bible)


SOURCES = (
    SourceData("eng", "English", "ud:en_ewt", "ebible:engwebp", _PUBLIC, 11),
    SourceData("spa", "Spanish", "ud:es_gsd", "ebible:spapddpt", _BY, 9),
    SourceData("fra", "French", "ud:fr_gsd", "ebible:fraLSG", _PUBLIC, 9),
    SourceData("ind", "Indonesian", "ud:id_gsd", "ebible:ind", _SHARE_ALIKE, 4),
    SourceData("rus", "Russian", "ud:ru_gsd", "ebible:russyn", _PUBLIC, 8),
    SourceData("deu", "German", "ud:de_gsd", "ebible:deu1912", _PUBLIC, 8),
    SourceData("por", "Portuguese", "ud:pt_bosque", "ebible:porbr2018", "CC BY 3.0 BR", 10),
    SourceData("pes", "Persian", "ud:fa_seraji", "ebible:pesOPV", _PUBLIC, 9),
    SourceData("hrv", "Croatian", "ud:hr_set", "ebible:hrv", _PUBLIC, 7),
    SourceData("heb", "Hebrew", "ud:he_iahltwiki", "ebible:heb", _PUBLIC, 6),
    SourceData("ron", "Romanian", "ud:ro_rrt", "ebible:ronbtf", _PUBLIC, 8),
    SourceData("nld", "Dutch", "ud:nl_alpino", "ebible:nld1939", _PUBLIC, 7),
)
