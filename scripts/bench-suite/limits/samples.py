"""Made-up inputs of any size."""

import io
import json
import random
import string
import zipfile
from collections.abc import Iterable
from functools import cache

LAST_WORD = "finis"
LINE_BYTES, LINES_A_PAGE = 75, 40


@cache
def vocabulary() -> list[str]:
    chance = random.Random(1)
    return ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 8))) for _ in range(20_000)]


def words(count: int) -> str:
    """A few are common and most are rare, which matters to the search index."""
    chance, known = random.Random(count), vocabulary()
    return " ".join([*(known[int(len(known) ** chance.random()) - 1] for _ in range(count - 1)), LAST_WORD])


@cache
def prose(size: int) -> str:
    """Words on one line, which end with LAST_WORD. They repeat after a megabyte or so."""
    block = words(200_000) + " " if size > 100_000 else words(size) + " "
    block = block.removesuffix(f"{LAST_WORD} ")
    return (block * (size // len(block) + 1))[: size - len(LAST_WORD) - 1] + f" {LAST_WORD}"


def pieces(text: str, size: int) -> list[str]:
    """Cut from the end, so that the last word stays whole."""
    return [text[max(0, end - size) : end] for end in range(len(text), 0, -size)][::-1]


def nested(depth: int) -> str:
    return '{"a":' * depth + "1" + "}" * depth


def zipped(name: str, chunks: Iterable[bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(name, "w") as entry:
            entry.writelines(chunks)
    return buffer.getvalue()


@cache
def word_file(text_bytes: int) -> bytes:
    run = '<w:r><w:rPr><w:lang w:val="en-GB"/></w:rPr><w:t xml:space="preserve">{}</w:t></w:r>'
    body = "".join(f"<w:p>{run.format(line)}</w:p>" for line in pieces(prose(text_bytes), 300))
    schemas = "http://schemas.openxmlformats.org"
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    relation = f"Id='r' Type='{schemas}/officeDocument/2006/relationships/officeDocument' Target='word/document.xml'"
    text = f"<w:document xmlns:w='{schemas}/wordprocessingml/2006/main'><w:body>{body}</w:body></w:document>"
    file = io.BytesIO(zipped("word/document.xml", [text.encode()]))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("[Content_Types].xml", f"<Types><Override PartName='/word/document.xml' ContentType='{main}'/></Types>")
        archive.writestr("_rels/.rels", f"<Relationships><Relationship {relation}/></Relationships>")
    return file.getvalue()


@cache
def pdf_file(pages: int) -> bytes:
    """Each page has 3,000 characters. Pages share their drawings past the 1,000th, to keep the file small."""
    page_bytes, drawings = LINE_BYTES * LINES_A_PAGE, min(pages, 1_000)
    first_drawing = 4
    first_page = first_drawing + drawings
    kids = " ".join(f"{first_page + page} 0 R" for page in range(pages))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {pages}/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for text in pieces(prose(drawings * page_bytes), page_bytes):
        lines = " T* ".join(f"({line}) Tj" for line in pieces(text, LINE_BYTES))
        drawing = f"BT /F 11 Tf 18 TL 50 790 Td {lines} ET"
        objects.append(f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream")
    objects += [f"<</Type/Page/Parent 2 0 R/Contents {first_drawing + page % drawings} 0 R>>" for page in range(pages)]

    file, table = io.StringIO(), [f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"]
    file.write("%PDF-1.4\n")
    for number, body in enumerate(objects, 1):
        table.append(f"{file.tell():010} 00000 n \n")
        file.write(f"{number} 0 obj\n{body}\nendobj\n")
    file.write(f"{''.join(table)}trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{file.tell()}\n%%EOF")
    return file.getvalue().encode()


@cache
def chatgpt_export(chats: int, messages: int, seconds_apart: int) -> bytes:
    """Each chat has that many messages, of 500 bytes."""
    texts = pieces(prose(1_000_000), 500)

    def node(chat: int, position: int) -> object:
        serial = chat * messages + position
        message = {
            "author": {"role": "assistant" if position % 2 else "user"},
            "create_time": 1_700_000_000 + serial * seconds_apart,
            "content": {"content_type": "text", "parts": [texts[serial % len(texts)]]},
        }
        return {"parent": f"{chat}-{position - 1}" if position else None, "message": message}

    def conversation(chat: int) -> object:
        mapping = {f"{chat}-{position}": node(chat, position) for position in range(messages)}
        return {"id": str(chat), "title": f"Chat {chat}", "mapping": mapping}

    return json.dumps([conversation(chat) for chat in range(chats)]).encode()
