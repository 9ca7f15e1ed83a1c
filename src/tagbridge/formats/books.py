"""The books of the Bible, and the codes, numbers and names by which files call them."""

import unicodedata
from functools import cache, lru_cache

import regex

# USFM's code, the chapters, the English name, then other abbreviations and the names in French,
# Spanish and Portuguese. Any opening of just one English name also stands for it.
_PROTESTANT = """
GEN 50 Genesis Gn Ge Genese; EXO 40 Exodus Ex Exd Exode Exodo
LEV 27 Leviticus Lv Le Levitique Levitico; NUM 36 Numbers Nm Nu Nombres Numeros
DEU 34 Deuteronomy Dt De Deuteronome Deuteronomio; JOS 24 Joshua Jsh Josue
JDG 21 Judges Jg Jdgs Juges Jueces Juizes; RUT 4 Ruth Ru Rth Rute
1SA 31 1Samuel 1Sm; 2SA 24 2Samuel 2Sm
1KI 22 1Kings 1Kgs 1Kg 1Rois 1Reyes 1Reis; 2KI 25 2Kings 2Kgs 2Kg 2Rois 2Reyes 2Reis
1CH 29 1Chronicles 1Chroniques 1Cronicas; 2CH 36 2Chronicles 2Chroniques 2Cronicas
EZR 10 Ezra Esdras; NEH 13 Nehemiah Ne Nehemie Nehemias Neemias; EST 10 Esther Es Ester
JOB 42 Job Jb; PSA 151 Psalms Ps Psm Psaumes Salmos; PRO 31 Proverbs Pr Prv Proverbes Proverbios
ECC 12 Ecclesiastes Ec Eccl Eccles Qoh Ecclesiaste Eclesiastes
SNG 8 SongOfSolomon SongOfSongs Song Son Sol Sos Canticles Cantares CantiqueDesCantiques Canticos
ISA 66 Isaiah Is Esaie Isaie Isaias; JER 52 Jeremiah Jr Jeremie Jeremias
LAM 5 Lamentations La Lm Lamentaciones Lamentacoes; EZK 48 Ezekiel Ezechiel Ezequiel
DAN 14 Daniel Da Dn; HOS 14 Hosea Ho Osee Oseas Oseias; JOL 4 Joel Jl; AMO 9 Amos Am
OBA 1 Obadiah Ob Obd Abdias Obadias; JON 4 Jonah Jnh Jonas; MIC 7 Micah Mi Michee Miqueas Miqueias
NAM 3 Nahum Na Naum; HAB 3 Habakkuk Habacuc Habacuque; ZEP 3 Zephaniah Zph Sophonie Sofonias
HAG 2 Haggai Hg Aggee Hageo Ageu; ZEC 14 Zechariah Zch Zacharie Zacarias
MAL 4 Malachi Ml Malachie Malaquias
MAT 28 Matthew Mt Matthieu Mateo Mateus; MRK 16 Mark Mk Mr Mc Marc Marcos
LUK 24 Luke Lk Lu Lc Luc Lucas; JHN 21 John Jn Jean Juan Joao
ACT 28 ActsOfTheApostles Ac Actes Hechos Atos; ROM 16 Romans Ro Rm Romains Romanos
1CO 16 1Corinthians 1Corinthiens 1Corintios; 2CO 13 2Corinthians 2Corinthiens 2Corintios
GAL 6 Galatians Ga Galates Galatas; EPH 6 Ephesians Ep Ephesiens Efesios
PHP 4 Philippians Phi Phil Phl Philippiens Filipenses
COL 4 Colossians Colossiens Colosenses Colossenses
1TH 5 1Thessalonians 1Ts 1Thessaloniciens 1Tesalonicenses 1Tessalonicenses
2TH 3 2Thessalonians 2Ts 2Thessaloniciens 2Tesalonicenses 2Tessalonicenses
1TI 6 1Timothy 1Tm 1Timothee 1Timoteo; 2TI 4 2Timothy 2Tm 2Timothee 2Timoteo
TIT 3 Titus Tt Tite Tito; PHM 1 Philemon Phlm Filemon Filemom
HEB 13 Hebrews Hebreux Hebreos Hebreus; JAS 5 James Jm Jacques Santiago Tiago
1PE 5 1Peter 1Pt 1Pierre 1Pedro; 2PE 3 2Peter 2Pt 2Pierre 2Pedro
1JN 5 1John 1Jhn 1Jean 1Juan 1Joao; 2JN 1 2John 2Jhn 2Jean 2Juan 2Joao
3JN 1 3John 3Jhn 3Jean 3Juan 3Joao; JUD 1 Jude Jde Judas
REV 22 RevelationOfJohn Re Rv Revelations Apocalypse Apocalipsis Apocalipse
"""
_OTHERS = """
TOB 14 Tobit; JDT 16 Judith; ESG 16 GreekEsther EsthGr AddEsth; WIS 19 WisdomOfSolomon
SIR 52 Sirach Ecclesiasticus; BAR 6 Baruch; LJE 1 LetterOfJeremiah EpJer
S3Y 1 PrayerOfAzariah PrAzar; SUS 1 Susanna; BEL 1 BelAndTheDragon
1MA 16 1Maccabees; 2MA 15 2Maccabees; 3MA 7 3Maccabees; 4MA 18 4Maccabees
1ES 9 1Esdras; 2ES 16 2Esdras; MAN 1 PrayerOfManasseh PrMan; PS2 1 AddPs; DAG 14 GreekDaniel DanGr
"""
_RARE_CODES = """
ODA PSS JSA JDB TBS SST DNT BLT EZA 5EZ 6EZ PS3 2BA LBA JUB ENO 1MQ 2MQ 3MQ REP 4BA LAO
FRT BAK OTH INT CNC GLO TDX NDX XXA XXB XXC XXD XXE XXF XXG
"""
_ORDINALS = {"I": "1", "II": "2", "III": "3", "IV": "4", "FIRST": "1", "SECOND": "2", "THIRD": "3"}
_NUMBER = regex.compile(r"([0-9]{1,2})[ON]?")
SHORTEST_OPENING = 3


def _rows(table: str) -> list[list[str]]:
    return [row.split() for row in table.strip().upper().replace("\n", ";").split(";")]


@cache
def chapter_counts() -> dict[str, int]:
    """The most that any numbering has."""
    return {code: int(chapters) for code, chapters, *_ in _rows(_PROTESTANT) + _rows(_OTHERS)}


@cache
def book_places() -> dict[str, int]:
    return {code: place for place, code in enumerate([*chapter_counts(), *_RARE_CODES.split()])}


@cache
def _codes() -> dict[str, str]:
    rows = _rows(_PROTESTANT) + _rows(_OTHERS)
    openings: dict[str, set[str]] = {}
    for code, _, name, *_ in rows:
        for end in range(SHORTEST_OPENING, len(name) + 1):
            openings.setdefault(name[:end], set()).add(code)
    codes = {opening: min(books) for opening, books in openings.items() if len(books) == 1}
    codes |= {name: code for code, _, *names in rows for name in names}
    return codes | {code: code for code in book_places()}


@lru_cache(maxsize=1_000)
def book_code(written: str) -> str | None:
    """USFM's code for a code, a name, or a number from 1 (Genesis) to 66 (Revelation)."""
    if number := _NUMBER.fullmatch(written.strip()):
        return list(chapter_counts())[int(number[1]) - 1] if 1 <= int(number[1]) <= 66 else None
    plain = regex.sub(r"\p{M}", "", unicodedata.normalize("NFKD", written.upper()))
    first, *others = regex.split(r"[\s._]++", plain.strip())
    return _codes().get("".join([_ORDINALS.get(first, first), *others]))
