import csv
import io
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import pytest

from cardwright import InputError
from cardwright.language.checker import check
from cardwright.language.packs import bundle_of
from cardwright.language.wording.cards import Printer

HERE = Path(__file__).parent
_SPACES = " ".join(
    f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"'
    for it in ("office", "table", "text")
)


class Desk:
    """A folder with the sample game in it, whose sheet a test saves in its own way."""

    def __init__(self):
        self.text = (HERE / "cards.csv").read_text(encoding="utf-8")
        self.rows = list(csv.reader(io.StringIO(self.text)))
        self.rules((), "cards.csv")
        self.save(self.text)

    def rules(self, more=(), path="cards.csv", after=""):
        text = (HERE / "game.ledger").read_text(encoding="utf-8")
        text = text.replace('"cards.csv"', f'"{path}" {after}') + "".join(f"{it}\n" for it in more)
        Path("game.ledger").write_text(text, encoding="utf-8")

    def save(self, text, encoding="utf-8"):
        Path("cards.csv").write_bytes(text.encode(encoding))

    def written(self, rows=None, **dialect):
        out = io.StringIO()
        csv.writer(out, **dialect).writerows(rows or self.rows)
        return out.getvalue()

    def put(self, row, header, text):
        self.rows[row - 1][self.rows[0].index(header)] = text
        self.save(self.written())

    def xlsx(self, tabs, change=lambda book: None, after=""):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in tabs.items():
            tab = book.create_sheet(name)
            for row in rows:
                tab.append([float(it) if it.isdigit() else it or None for it in row])
        change(book)
        book.save("cards.xlsx")
        self.rules(path="cards.xlsx", after=after)

    def ods(self, rows):
        """A cell that starts with `<` is given as XML."""

        def cell(text):
            if text.startswith("<") or not text:
                return text or "<table:table-cell/>"
            lines = "".join(
                f"<text:p>{escape(it).replace('  ', '<text:s/><text:s/>')}</text:p>"
                for it in text.split("\n")
            )
            sort = f'"float" office:value="{text}"' if text.isdigit() else '"string"'
            return f"<table:table-cell office:value-type={sort}>{lines}</table:table-cell>"

        body = "".join(
            f"<table:table-row>{''.join(map(cell, it))}</table:table-row>" for it in rows
        )
        # LibreOffice pads a tab to its last row.
        body += (
            '<table:table-row table:number-rows-repeated="1048000">'
            '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
        )
        with zipfile.ZipFile("cards.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr(
                "content.xml",
                f'<office:document-content {_SPACES} xmlns:calcext="calcext"><office:body>'
                f'<office:spreadsheet><table:table table:name="Cards">{body}</table:table>'
                "</office:spreadsheet></office:body></office:document-content>",
            )
        self.rules(path="cards.ods")

    def catalogue(self):
        return check(bundle_of("game.ledger")).catalogue

    def cards(self):
        """All that the sheet says, without a compile."""
        catalogue = self.catalogue()
        printer = Printer(catalogue)
        cards = {
            name: (it.title, [tag.name for tag in it.tags], it.flavour, printer.text(it))
            for name, it in catalogue.archetypes.items()
        }
        return cards, {it.name: it.value for it in catalogue.settings}

    def errors(self):
        with pytest.raises(InputError) as refusal:
            self.catalogue()
        return [f"{it.span}: {it.message}" for it in refusal.value.diagnostics]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Desk()
