"""CoNLL-U whose comments hold translations, such as `# text_en` and `# text[spa]`."""

from collections import Counter
from pathlib import Path

import regex

from tagbridge.formats.documents import Document
from tagbridge.formats.textfile import TextFile
from tagbridge.formats.tiers import Choice, Sentence, parts_of

# A language with under this share of the commonest one's comments is taken for a stray.
LEAST_SHARE = 0.1

_COMMENT = regex.compile(
    r"#\s*+(text[_\-\[][^=]++|\w+_text\s*|trans(?:lation)?\b[^=]*+|translation_[^=]++)=(.*)"
)
_NO_TRANSLATION = regex.compile(r"(?i)text.(?:orig|glos|mor[fp]|ortho|norm|phon|translit|ipa|seg)")


class Comments:
    """The sentences themselves are the tier `text`."""

    unit = "comment"

    def __init__(self, file: TextFile) -> None:
        self.document = Document.read(file, "conllu")
        self._file_name = parts_of(Path(file.path).name)
        self._comments: list[dict[str, str]] = []
        for number in self.document.line_numbers:
            self._comments.append({})
            while number > 1 and (line := file.lines[number - 2]).strip():
                if found := _COMMENT.match(line):
                    self._comments[-1][found[1].strip()] = " ".join(found[2].split())
                number -= 1
        used = Counter(name for each in self._comments for name in each)
        self.texts = ["text"]
        self.names = ["text", *(name for name, _ in used.most_common())]
        likely = [name for name in self.names[1:] if not _NO_TRANSLATION.match(name)]
        self.translations = [name for name in likely if used[name] >= LEAST_SHARE * used[likely[0]]]

    def named(self, name: str) -> str | None:
        """A treebank names its own language only in the name of its file."""
        is_comment = any(name.lower() in parts_of(each) for each in self.names)
        return "text" if name.lower() in self._file_name and not is_comment else None

    def sentences(self, choice: Choice) -> list[Sentence]:
        rows = zip(self.document.line_numbers, self.document.lines, self._comments, strict=True)
        return [
            Sentence(number, own.get(choice.text, ""), [], own.get(choice.translation, ""))
            for number, text, comments in rows
            for own in [comments | {"text": text}]
        ]
