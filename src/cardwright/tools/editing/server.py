"""The language server: the protocol's messages and positions, over standard input and output."""

from collections import defaultdict
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument

from cardwright.language.diagnostics import Diagnostic, InputError, Span
from cardwright.language.packs import PACK_FILE
from cardwright.language.sources import Source, is_folder
from cardwright.tools.editing import assistance
from cardwright.tools.editing.checking import Checker
from cardwright.tools.editing.formatting import formatted
from cardwright.tools.editing.names import Outline
from cardwright.tools.editing.project import Project, path_of
from cardwright.tools.files import raw_lines, seen_offsets

_WATCHED = "**/*.{ledger,csv,tsv,xlsx,ods}"
_outline = lru_cache(maxsize=4)(Outline)
_Kind = types.CompletionItemKind
_KINDS = {
    "keyword": _Kind.Keyword,
    "pack": _Kind.Module,
    "event": _Kind.Event,
    "moment": _Kind.Event,
    "tag": _Kind.EnumMember,
    "family": _Kind.Enum,
    "local": _Kind.Variable,
    "option": _Kind.Constant,
    **dict.fromkeys(("card", "template"), _Kind.Class),
    **dict.fromkeys(("verb", "definition", "ability", "effect"), _Kind.Function),
}


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls applies a partial change wrongly after a form feed or U+2028.
        whole = types.TextDocumentSyncKind.Full
        super().__init__("cardwright", version("cardwright"), text_document_sync_kind=whole)
        self.checker = Checker(self._publish)
        #: Editors know a file only by the spelling that they opened it with.
        self._uris: dict[Path, str] = {}
        self._marked: set[str] = set()

    def note_change(self) -> None:
        self._uris, buffers = {}, {}
        for document in self.workspace.text_documents.values():
            if path := _file_at(document.uri):
                self._uris[path], buffers[path] = document.uri, document.source
        self.checker.note(buffers)

    def ask_to_watch_files(self) -> None:
        """A sheet is saved by another program, of which the editor tells only if it is asked."""
        workspace = self.client_capabilities.workspace
        watching = workspace.did_change_watched_files if workspace else None
        if watching and watching.dynamic_registration:
            files = types.DidChangeWatchedFilesRegistrationOptions(
                [types.FileSystemWatcher(_WATCHED)]
            )
            wish = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, files)
            self.client_register_capability(types.RegistrationParams([wish]))

    def document(self, uri: str) -> TextDocument | None:
        """pygls files them under their decoded addresses."""
        return next((it for it in self.workspace.text_documents.values() if it.uri == uri), None)

    async def place(self, uri: str, position: types.Position) -> assistance.Place | None:
        path = _file_at(uri)
        if path is None or path not in self.checker.buffers:
            return None
        text = self.checker.buffers[path]
        lines = raw_lines(text)
        if position.line >= len(lines):
            return None
        line, units, offset = lines[position.line], 0, 0
        while offset < len(line) and units < position.character:
            units += self.units(line[offset])
            offset += 1
        outline, column = _outline(Source(str(path), text)), len(seen_offsets(line[:offset])) + 1
        return assistance.Place(
            outline, await self.checker.game_of(path), position.line + 1, column
        )

    def units(self, text: str) -> int:
        """In UTF-16, unless the editor has asked for another encoding."""
        return int(self.workspace.position_codec.client_num_units(text))

    def location(self, span: Span, texts: dict[Path, list[str]] | None = None) -> types.Location:
        """`texts` spares splitting a file again for each of its errors."""
        path = path_of(span.file)
        path = path / PACK_FILE if is_folder(path) else path
        texts = {} if texts is None else texts
        if path not in texts:
            texts[path] = raw_lines(self.checker.buffers.get(path, ""))
        lines, row = texts[path], max(0, span.line - 1)
        line = lines[row] if path in self._uris and row < len(lines) else span.text
        seen = seen_offsets(line)
        first = max(0, span.column - 1)
        covered = seen[first : first + span.length]
        start = seen[first] if first < len(seen) else len(line)
        ends = (start, covered[-1] + 1 if covered else start)
        extent = types.Range(*(types.Position(row, self.units(line[:it])) for it in ends))
        return types.Location(self._uris.get(path) or path.as_uri(), extent)

    def _publish(self, project: Project) -> None:
        found: dict[str, list[types.Diagnostic]] = defaultdict(list)
        texts: dict[Path, list[str]] = {}
        for error in project.errors:
            where = self.location(error.span, texts)
            found[where.uri].append(_diagnostic(error, where.range))
        for uri in sorted({*found, *self._marked, *self._uris.values()}):
            document = self.document(uri)
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(
                    uri, found.get(uri, []), document.version if document else None
                )
            )
        self._marked = set(found)


def _file_at(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return path_of(path) if path else None


def _diagnostic(error: Diagnostic, extent: types.Range) -> types.Diagnostic:
    message = f"{error.message}\nhint: {error.hint}" if error.hint else error.message
    severity = types.DiagnosticSeverity.Error
    return types.Diagnostic(extent, message, severity, code=error.code, source="cardwright")


async def _complete(ls: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    place = await ls.place(params.text_document.uri, params.position)
    return [
        types.CompletionItem(word, kind=_KINDS.get(sort, _Kind.Field), detail=sort)
        for word, sort in (assistance.completions(place) if place else {}).items()
    ]


async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    place = await ls.place(params.text_document.uri, params.position)
    if not (found := assistance.hover(place) if place else None):
        return None
    span, text = found
    return types.Hover(
        types.MarkupContent(types.MarkupKind.Markdown, text), ls.location(span).range
    )


async def _define(ls: Server, params: types.DefinitionParams) -> list[types.Location]:
    place = await ls.place(params.text_document.uri, params.position)
    return [ls.location(span) for span in assistance.definitions(place)] if place else []


def _format(ls: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    document = ls.document(params.text_document.uri)
    if not document:
        return []
    try:
        text = formatted(Source(document.path, document.source))
    except InputError:
        # The reason is on show already, as an error.
        return []
    if text == document.source:
        return []
    lines = raw_lines(document.source)
    end = types.Position(len(lines) - 1, ls.units(lines[-1]))
    return [types.TextEdit(types.Range(types.Position(0, 0), end), text)]


def serve() -> None:
    server = Server()
    for change in (
        types.TEXT_DOCUMENT_DID_OPEN,
        types.TEXT_DOCUMENT_DID_CHANGE,
        types.TEXT_DOCUMENT_DID_SAVE,
        types.TEXT_DOCUMENT_DID_CLOSE,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
    ):
        server.feature(change)(lambda _params: server.note_change())
    server.feature(types.INITIALIZED)(lambda _params: server.ask_to_watch_files())
    after_dots = types.CompletionOptions(trigger_characters=["."])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, after_dots)(_complete)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(_define)
    server.feature(types.TEXT_DOCUMENT_FORMATTING)(_format)
    server.start_io()
