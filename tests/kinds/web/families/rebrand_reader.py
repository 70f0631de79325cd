"""Renames from the prompt and the editor's fields alone. It shares nothing with the generator."""

import re


def section_in(prompt):
    return re.search(r'"(.*?)"', prompt)[1]


def renamed(prompt, pages):
    """Those of the pages that must change, as they must be."""
    opening, *lines = prompt.split("\n")
    _, old, new = re.findall(r'"(.*?)"', opening)
    exceptions = [line for line in lines if line.startswith("- ")]
    edited = [
        page._replace(
            title=_with_new_name(page.title, old, new, exceptions),
            text=_with_new_name(page.text, old, new, exceptions),
        )
        for page in pages
        if not any(_spares(exception, page) for exception in exceptions)
    ]
    return [page for page in edited if page not in pages]


def _spares(exception, page):
    kinds = {
        "Articles": "article",
        "Artikel": "article",
        "Events": "event",
        "Veranstaltungen": "event",
    }
    if kinds.get(re.search(r"\w+", exception)[0]) != page.type:
        return False
    if date := re.search(r"\d{4}-\d\d-\d\d", exception):
        return page.date < date[0]
    return page.linked in exception


def _with_new_name(text, old, new, exceptions):
    spares_quotations = any(re.search("quotation|Anführungszeichen", one) for one in exceptions)
    result, *pieces = text.split(old)
    for piece in pieces:
        is_quoted = result.count("“") > result.count("”")
        next_word = re.match(r"( \w+)?", piece)[0]
        is_longer = any(f'"{old}{next_word}"' in exception for exception in exceptions)
        result += (old if is_longer or (is_quoted and spares_quotations) else new) + piece
    return result
