"""A server on loopback with the layout of the sites that named data comes from."""

import io
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tagbridge.datasets import ebible, ud
from tagbridge.formats.verses import EBIBLE_LINES

TREEBANKS = ["UD_English-EWT", "UD_Norwegian-Bokmaal", "UD_Old_Irish-DipSGG"]
LANGUAGES = (
    "English:\n  flag: GB\n  lcode: en\n  iso3: eng\n"
    "Norwegian:\n  flag: 'NO'\n  lcode: no\n  iso3: nor\n"
    "Old Irish:\n  lcode: sga\n"
)
TRANSLATIONS = (
    '\ufeff"languageCode","translationId","languageNameInEnglish","title","Copyright",'
    '"OTverses","NTverses"\r\n'
    '"eng","engwebp","English","World English Bible","public domain","23145","7953"\r\n'
    '"hau","hausa","Hausa","Littafi Mai Tsarki","Copyright © 2020 Biblica, Inc.","23145","7957"\r\n'
    '"arb","arb-vd","Arabic","Van Dyck","public domain","0","7957"\r\n'
    '"xxx","closed","Hausa, Other","Not redistributed","Copyright","0","1"\r\n'
)
LICENCES = (
    "ID\tLicence Type\tLicence Version\n"
    "engwebp\tPublic Domain\t\nhausa\tby-sa\t4.0\narb_vd\tPublic Domain\t\n"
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
    """`files` maps places to their bytes. Of a place in `cut`, only half is sent."""

    def __init__(self, treebank_files, english, hausa):
        super().__init__(("127.0.0.1", 0), _Handler)
        releases = {"releases": {ud.RELEASE: {"treebanks": TREEBANKS}}}
        self.files = {
            f"{ud.CATALOGUES}/valdan/releases.json": json.dumps(releases).encode(),
            f"{ud.CATALOGUES}/codes_and_flags.yaml": LANGUAGES.encode(),
            ud.ARCHIVE.format(TREEBANKS[0]): archive(TREEBANKS[0], treebank_files),
            f"{ebible.REPOSITORY}/metadata/translations.csv": TRANSLATIONS.encode(),
            f"{ebible.REPOSITORY}/metadata/licences.tsv": LICENCES.encode(),
            f"{ebible.REPOSITORY}/corpus/eng-engwebp.txt": bible(english),
            f"{ebible.REPOSITORY}/corpus/hau-hausa.txt": bible(hausa),
        }
        self.cut, self.asked = set(), []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        place = self.path[1:]
        self.server.asked.append(place)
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
