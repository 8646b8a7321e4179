"""Requests from away from a table: making and joining games, decks and tuning."""

import secrets
import unicodedata
from functools import partial

import segno
from msgspec import structs

from cardwright.engine.errors import LimitError
from cardwright.engine.machine import GARBLED
from cardwright.engine.tuning import tuning_text
from cardwright.table import decks, messages, opponents, origins
from cardwright.table.courses import Course, first_position
from cardwright.table.editions import Edition, Settings
from cardwright.table.hub import Hub
from cardwright.table.layouts import sentence_case
from cardwright.table.matches import Match
from cardwright.table.messages import Json, Refusal
from cardwright.table.plans import Plan, Result, Seat, new_plan, new_token, same_token
from cardwright.table.sessions import Session, answers
from cardwright.table.wire import diagnostics_data

_MOST_LISTED = 200
_PACE_FOR_WATCHING = 700


@answers(messages.Hello)
async def hello(session: Session, request: messages.Hello) -> Json:
    hub = session.hub
    if request.protocol != messages.VERSION:
        raise Refusal("version", f"This server speaks version {messages.VERSION}.")
    if request.token is not None:
        if not same_token(request.token, hub.store.host_token):
            raise Refusal("forbidden", "That is not the host's link. Use the one that was printed.")
        session.is_host = True
    session.greeted = True
    hub.viewers.add(session)
    manifest = hub.edition.manifest
    return {
        "protocol": messages.VERSION,
        "title": manifest.layout.title or sentence_case(manifest.name),
        "host": session.is_host,
        "address": hub.address,
        "problems": diagnostics_data(hub.problems if session.is_host else ()),
    }


async def _rules_for(session: Session, current: bool = False) -> tuple[Edition, Settings]:
    """Those of the client's own game, or else of the next."""
    hub, room = session.hub, session.room
    if not room and session.invited_to and not current:
        room = await hub.room(session.invited_to)
    if room and not current:
        return room.match.edition, room.match.plan.settings
    if not (session.is_host or room or session.invited_to):
        raise Refusal("forbidden", "Open the host's link, or an invitation.")
    edition = hub.edition
    return edition, await hub.threads.errand(partial(hub.tuner.settings, edition))


@answers(messages.Catalogue)
async def catalogue(session: Session, request: messages.Catalogue) -> object:
    edition, settings = await _rules_for(session, request.current)
    return await session.hub.threads.errand(partial(edition.catalogue, settings))


@answers(messages.CheckDeck)
async def check_deck(session: Session, request: messages.CheckDeck) -> Json:
    rules = await _rules_for(session, current=not session.invited_to)
    return await session.hub.threads.errand(partial(decks.verdict_data, *rules, request.deck))


@answers(messages.DeckPool)
async def deck_pool(session: Session, request: messages.DeckPool) -> Json:
    rules = await _rules_for(session, current=not session.invited_to)
    return await session.hub.threads.errand(partial(decks.pool_data, *rules, request.headings))


@answers(messages.Qr)
async def qr(session: Session, request: messages.Qr) -> Json:
    await _rules_for(session)
    code = await session.hub.threads.errand(partial(segno.make_qr, request.text))
    return {"rows": ["".join(map(str, row)) for row in code.matrix]}


def _plain_name(name: str | None, otherwise: str) -> str:
    """Control characters could rearrange the text around a name."""
    spaced = " ".join((name or "").split())
    joiner = "\u200d"
    kept = (it for it in spaced if it == joiner or unicodedata.category(it) not in ("Cc", "Cf"))
    return "".join(kept).strip() or otherwise


def _planned(hub: Hub, edition: Edition, request: messages.Create) -> Plan:
    settings, allowed = hub.tuner.settings(edition), edition.rules.players
    if not request.sandbox and (request.seed is not None or request.any_deck):
        raise Refusal("forbidden", "Only a sandbox takes a seed, or an illegal deck.")
    if len(request.seats) not in allowed:
        count = f"{allowed[0]}" + (f" to {allowed[-1]}" if len(allowed) > 1 else "")
        raise Refusal("input", f"This game is for {count} players.")
    seats = []
    for number, wanted in enumerate(request.seats, 1):
        deck, bot, name = None, None, f"Player {number}"
        if wanted.deck is not None:
            deck = decks.accepted(edition, settings, wanted.deck, request.any_deck)
        elif edition.takes_decks and wanted.kind != "invite":
            raise Refusal("input", f"Seat {number} needs a deck.")
        if wanted.kind == "bot":
            bot = wanted.bot or opponents.DEFAULT
            if bot not in edition.bots:
                raise Refusal(
                    "input", f"There is no such bot. There are: {', '.join(edition.bots)}."
                )
            name = f"{edition.bots[bot].label} bot"
        token = new_token() if wanted.kind == "here" else None
        invitation = new_token() if wanted.kind == "invite" else None
        seats.append(
            Seat(wanted.kind, _plain_name(wanted.name, name), bot, deck, token, invitation)
        )
    seed = secrets.randbits(64) if request.seed is None else request.seed % 2**64
    pace = _PACE_FOR_WATCHING if all(it.kind == "bot" for it in seats) else 0
    return structs.replace(
        new_plan(edition.key, tuple(seats), seed, settings),
        sandbox=request.sandbox,
        any_deck=request.any_deck,
        clocks=request.clocks,
        pace=pace if request.pace is None else request.pace,
    )


@answers(messages.Create)
async def create(session: Session, request: messages.Create) -> Json:
    session.need_host()
    hub, edition = session.hub, session.hub.edition
    try:
        match = await hub.threads.errand(lambda: hub.add(edition, _planned(hub, edition, request)))
    except LimitError as error:
        # There is no game yet whose secrets the lines could tell.
        raise Refusal("limit", "The rules ran away in the set-up.", error.diagnostics) from None
    hub.house(match)
    return match.plan.listing(hub.address, match.turn)


@answers(messages.Games)
async def games(session: Session, _: messages.Games) -> Json:
    session.need_host()
    hub = session.hub
    stored = await hub.threads.errand(partial(hub.store.newest, _MOST_LISTED))
    tables = {game: room.match.table_data() for game, room in hub.rooms().items()}
    return {"games": [it.listing(hub.address, turn, tables.get(it.id)) for it, turn in stored]}


@answers(messages.Delete)
async def delete(session: Session, request: messages.Delete) -> None:
    session.need_host()
    await session.hub.delete(request.game)


def _invited_seat(plan: Plan, token: str) -> int:
    for number, seat in enumerate(plan.seats):
        if same_token(token, seat.invitation):
            return number
    raise Refusal("forbidden", "That is not an invitation.")


@answers(messages.Invitation)
async def invitation(session: Session, request: messages.Invitation) -> Json:
    match = (await session.hub.room_with(request.token)).match
    seat = _invited_seat(match.plan, request.token)
    session.invited_to = match.plan.id
    needs_deck = match.edition.takes_decks and not match.plan.seats[seat].deck
    return {"table": match.table_data(), "seat": seat, "needs_deck": needs_deck}


def _join(request: messages.Join, match: Match) -> Json:
    plan, edition = match.plan, match.edition
    number = _invited_seat(plan, request.token)
    seat = plan.seats[number]
    if seat.taken and not same_token(request.key, seat.key):
        raise Refusal("forbidden", "This invitation has been used.")
    if not seat.taken:
        deck = seat.deck
        if edition.takes_decks and not deck:
            if request.deck is None:
                raise Refusal("input", "Bring a deck.")
            deck = decks.accepted(edition, plan.settings, request.deck, plan.any_deck)
        name = _plain_name(request.name, seat.name)
        seat = structs.replace(seat, name=name, deck=deck, token=new_token(), key=request.key)
        plan = structs.replace(plan, seats=(*plan.seats[:number], seat, *plan.seats[number + 1 :]))
        if plan.stage == "playing":
            match.leap("start", plan, Course(edition, first_position(edition, plan)))
        else:
            match.store.keep(plan.id, match.at, 0, plan=plan)
            match.plan = plan
            match.tell_table()
    return {"token": seat.token, "game": plan.id, "seat": number}


@answers(messages.Join)
async def join(session: Session, request: messages.Join) -> Json:
    room = await session.hub.room_with(request.token)
    joined = await room.do(partial(_join, request), slow=True)
    await room.do(session.hub.bring_up_to_date, slow=True)
    return joined


def _opened(hub: Hub, request: messages.OpenRecord) -> Match:
    game = origins.opened_record(request.name, request.base64)
    try:
        edition = Edition(game.rules, hub.files, has_text=False)
        plan, moves = origins.as_plan(edition, game)
        edition.catalogue(plan.settings)
    except (*GARBLED, TypeError):
        raise Refusal("input", "The rules in this record are damaged.") from None
    return hub.add(edition, structs.replace(plan, result=Result((), "unfinished")), moves)


@answers(messages.OpenRecord)
async def open_record(session: Session, request: messages.OpenRecord) -> Json:
    session.need_host()
    hub = session.hub
    match = await hub.threads.errand(partial(_opened, hub, request))
    hub.house(match)
    return match.plan.listing(hub.address, match.turn)


@answers(messages.Tuning)
async def tuning(session: Session, _: messages.Tuning) -> Json:
    session.need_host()
    hub = session.hub
    return await hub.threads.errand(partial(hub.tuner.data, hub.edition))


@answers(messages.Tune)
async def tune(session: Session, request: messages.Tune) -> object:
    session.need_host()
    hub = session.hub
    await hub.threads.errand(partial(hub.tuner.change, hub.edition, request.set, request.reset))
    hub.broadcast({"push": "catalogue"})
    return await hub.threads.errand(partial(hub.tuner.data, hub.edition))


@answers(messages.TuningFile)
async def tuning_file(session: Session, _: messages.TuningFile) -> Json:
    session.need_host()
    edition, settings = await _rules_for(session, current=True)
    return {"name": f"{edition.manifest.name}-tuning.toml", "text": tuning_text(settings)}
