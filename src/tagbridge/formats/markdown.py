"""Markdown: the words of its headings and paragraphs, without markup, code or credits."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import regex

from tagbridge.formats.textfile import TextFile

if TYPE_CHECKING:
    from markdown_it.token import Token

_FRONT_MATTER = regex.compile(r"(?s)---\n[\w-]++:.*?\n(?:---|\.\.\.)(?=\n|$)")
_CREDIT = regex.compile(r"(?i)(?:licen[cs]e|copyright|©|illustrat\w++|translat\w++|language)\s*+:")
_FIELD = regex.compile(r"[^:]{1,30}:")
_HIDDEN = regex.compile(r"(?is)<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)|<[^<>]*+>")
_IN_WORD = regex.compile(r"(?i)</?(?:a|b|i|u|em|strong|span|sub|sup)\b")


def parse_markdown(file: TextFile) -> list[tuple[int, str]]:
    """Each heading, paragraph or cell as one line of text, after the number of its first line."""
    from markdown_it import MarkdownIt

    content = "\n".join(file.lines).replace("\r", " ")
    if front := _FRONT_MATTER.match(content):
        content = "\n" * front[0].count("\n") + content[front.end() :]
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    blocks: list[tuple[int, str]] = []
    list_start = 0
    for token in parser.parse(content):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "bullet_list_open":
            list_start = len(blocks)
        elif token.type == "bullet_list_close" and _are_credits(blocks[list_start:]):
            del blocks[list_start:]
        elif token.type == "inline":
            blocks.append((line, "".join(_words(token.children or ()))))
        elif token.type == "html_block":
            [inline] = parser.parseInline(_HIDDEN.sub(" ", token.content))
            blocks.append((line, "".join(_words(inline.children or ()))))
    return [(line, " ".join(text.split())) for line, text in blocks if text.strip()]


def _words(tokens: Sequence["Token"]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("text", "code_inline"):
            yield token.content
        elif not token.nesting and not _IN_WORD.match(token.content):
            yield " "


def _are_credits(items: Sequence[tuple[int, str]]) -> bool:
    """A list of fields such as `License: ...`, which are not in the language of the text."""
    texts = [text for _, text in items]
    return all(map(_FIELD.match, texts)) and any(map(_CREDIT.match, texts))
