"""Writes small PDFs for tests, with each line of text at a given place."""

import textwrap

REGULAR, BOLD, ITALIC, TYPEWRITER = "F1", "F2", "F3", "F4"
_FONTS = {REGULAR: "Times-Roman", BOLD: "Times-Bold", ITALIC: "Times-Italic", TYPEWRITER: "Courier"}
PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def text(x, y, words, size=10, font=REGULAR):
    """A line of text. `y` counts down from the top of the page."""
    return f"BT /{font} {size} Tf {x} {792 - y} Td <{words.encode('cp1252').hex()}> Tj ET"


def column(x, y, words, width=52, font=REGULAR):
    lines = textwrap.wrap(words, width)
    return [text(x, y + 12 * n, line, font=font) for n, line in enumerate(lines)]


def tint(x, y, width, height):
    return f"q 0.9 g {x} {792 - y - height} {width} {height} re f Q"


def pdf(pages, outline=(), locked=False):
    """`pages` lists what each page draws, and `outline` has a title and a page's index for each."""
    fonts = " ".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for key, name in _FONTS.items()
    )
    first_mark = 5 + 2 * len(pages)
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 612 792] >>",
        f"<< /First {first_mark} 0 R >>" if outline else "<< >>",
        f"<< /Font << {fonts} >> >>",
    ]
    for n, drawn in enumerate(pages):
        stream = "\n".join(drawn)
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /Resources 4 0 R /Contents {6 + 2 * n} 0 R >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    for n, (title, page) in enumerate(outline, 1):
        following = f"/Next {first_mark + n} 0 R" if n < len(outline) else ""
        objects.append(f"<< /Title ({title}) /Dest [{5 + 2 * page} 0 R /Fit] {following} >>")
    parts, places, size = ["%PDF-1.4\n"], [], 9
    for n, body in enumerate(objects, 1):
        parts.append(f"{n} 0 obj\n{body}\nendobj\n")
        places.append(f"{size:010} 00000 n \n")
        size += len(parts[-1])
    key = f"<{'ab' * 32}>"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key} >>" * locked
    parts += [f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n", *places]
    parts.append(f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {lock} >>\n")
    return "".join([*parts, f"startxref\n{size}\n%%EOF\n"]).encode()
