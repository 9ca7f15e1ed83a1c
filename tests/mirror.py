"""A server on loopback with the layout of the sites that named data comes from."""

import io
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tagbridge.datasets import ebible, ud
from tagbridge.datasets.sources import SOURCES
from tagbridge.formats.verses import EBIBLE_LINES

TREEBANKS = ["UD_English-EWT", "UD_Norwegian-Bokmaal", "UD_Old_Irish-DipSGG"]
LANGUAGES = (
    "English:\n  flag: GB\n  lcode: en\n  iso3: eng\n"
    "Norwegian:\n  flag: 'NO'\n  lcode: no\n  iso3: nor\n"
    "Old Irish:\n  lcode: sga\n"
)
TRANSLATIONS = (
    '\ufeff"languageCode","translationId","languageNameInEnglish","title","Copyright",'
    '"OTverses","NTverses","Redistributable"\r\n'
    "eng,engwebp,English,World English Bible,public domain,23145,7953,True\r\n"
    'hau,hausa,Hausa,Littafi Mai Tsarki,"Copyright © 2020 Biblica, Inc.",23145,7957,True\r\n'
    "arb,arb-vd,Arabic,Van Dyck,public domain,0,7957,True\r\n"
    'xxx,closed,"Hausa, Other",Not redistributed,Copyright,0,1,False\r\n'
)
LICENCES = (
    "ID\tLicence Type\tLicence Version\tCC Licence Link\n"
    "engwebp\tPublic Domain\t\nhausa\tby-sa\t4.0\narb_vd\tPublic Domain\t\nclosed\tUnknown\t\n"
)


def archive(repository, files):
    readme = "# Summary\n\n=== Machine-readable metadata ===\nLicense: CC BY-SA 4.0\nGenre: toy\n"
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in (files | {"README.md": readme}).items():
            member = tarfile.TarInfo(f"{repository}-r{ud.RELEASE}/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def bible(verses):
    return ("\n".join(verses) + "\n" * (EBIBLE_LINES - len(verses) + 1)).encode()


class Mirror(ThreadingHTTPServer):
    """`files` maps places to their bytes. Of a place in `cut`, only half is sent.

    `faults` lists, for a place, the statuses to answer with before its bytes.
    """

    def __init__(self, treebank_files, english, hausa):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.treebanks = list(TREEBANKS)
        releases = {"releases": {ud.RELEASE: {"treebanks": TREEBANKS}}}
        self.files = {
            f"{ud.CATALOGUES}/valdan/releases.json": json.dumps(releases).encode(),
            f"{ud.CATALOGUES}/codes_and_flags.yaml": LANGUAGES.encode(),
            ud.ARCHIVE.format(TREEBANKS[0]): archive(TREEBANKS[0], treebank_files),
            f"{ebible.REPOSITORY}/metadata/translations.csv": TRANSLATIONS.encode(),
            f"{ebible.REPOSITORY}/metadata/licences.tsv": LICENCES.encode(),
            f"{ebible.INTACT}/corpus/eng-engwebp.txt": bible(english),
            f"{ebible.INTACT}/corpus/hau-hausa.txt": bible(hausa),
        }
        self.cut, self.asked, self.faults, self.retry_after = set(), [], {}, None
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def add_bible(self, identifier, code, language, verses, licence="by-sa\t4.0"):
        metadata = f"{ebible.REPOSITORY}/metadata"
        row = f"{code},{identifier},{language},A Bible,Copyright,0,{len(verses)},True\r\n"
        self.files[f"{metadata}/translations.csv"] += row.encode()
        self.files[f"{metadata}/licences.tsv"] += f"{identifier}\t{licence}\n".encode()
        self.files[f"{ebible.INTACT}/corpus/{identifier[:3]}-{identifier}.txt"] = bible(verses)

    def add_source(self, code, conllu, verses):
        """Serve one of `SOURCES`, by its code, from a treebank's text and a list of verses."""
        source = next(each for each in SOURCES if each.code == code)
        name = source.treebank.removeprefix("ud:")
        short, treebank = name.split("_")
        repository = f"UD_{source.language}-{treebank.upper()}"
        if repository not in self.treebanks:
            self.treebanks.append(repository)
            releases = {"releases": {ud.RELEASE: {"treebanks": self.treebanks}}}
            self.files[f"{ud.CATALOGUES}/valdan/releases.json"] = json.dumps(releases).encode()
            language = f"{source.language}:\n  lcode: {short}\n  iso3: {code}\n"
            self.files[f"{ud.CATALOGUES}/codes_and_flags.yaml"] += language.encode()
        files = {f"{name}-ud-train.conllu": conllu}
        self.files[ud.ARCHIVE.format(repository)] = archive(repository, files)
        self.add_bible(source.bible.removeprefix("ebible:"), code, source.language, verses)

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        place = self.path[1:]
        self.server.asked.append(place)
        if faults := self.server.faults.get(place):
            self.send_response(faults.pop(0))
            if self.server.retry_after:
                self.send_header("Retry-After", self.server.retry_after)
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        if place not in self.server.files:
            self.send_error(404)
            return
        content = self.server.files[place]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if place in self.server.cut else content)

    def log_message(self, *_):
        pass
