"""Requests from one who sits at a game."""

import asyncio
from collections.abc import Callable

import msgspec

from cardwright.engine.errors import limit_error
from cardwright.engine.machine import Trapped
from cardwright.kernel import codes
from cardwright.table import edits, messages, opponents, origins, sandboxes
from cardwright.table.courses import Course
from cardwright.table.layouts import reason_text
from cardwright.table.matches import Match
from cardwright.table.messages import Json, Refusal
from cardwright.table.plans import same_token
from cardwright.table.rooms import Room
from cardwright.table.sessions import Session, answers

_MOST_ADVICE = 5


@answers(messages.Sit)
async def sit(session: Session, request: messages.Sit) -> Json:
    room = await session.hub.room_with(request.token)
    plan = room.match.plan
    seats = [n for n, it in enumerate(plan.seats) if same_token(request.token, it.token)]
    if not seats and not same_token(request.token, plan.watch):
        raise Refusal("forbidden", "That is an invitation: `join` with it first.")
    seat = seats[0] if seats else None
    if session.room is not room:
        await session.leave()
    state = await room.do(lambda match: match.seat_viewer(session, seat))
    session.room, session.seat, session.invited_to = room, seat, None
    if room.match.stopped and session.is_host:
        push = {"push": "reload", "game": plan.id, "stopped": room.match.stopped}
        # It follows the reply, since a client must know the game first.
        asyncio.get_running_loop().call_soon(session.send, msgspec.json.encode(push))
    return state


@answers(messages.Leave)
async def leave(session: Session, _: messages.Leave) -> None:
    await session.leave()


async def _change(room: Room, work: Callable[[Match], object], slow: bool = False) -> Json:
    def changed(match: Match) -> Json:
        work(match)
        return {"at": match.at}

    return await room.do(changed, slow)


@answers(messages.Decide)
async def decide(session: Session, request: messages.Decide) -> Json:
    seat = session.own_seat()
    return await _change(session.seated(), lambda it: it.decide(request.at, seat, request.option))


@answers(messages.Concede)
async def concede(session: Session, _: messages.Concede) -> None:
    seat = session.own_seat()
    await session.seated().do(lambda match: match.concede(seat))


def _reasons(match: Match, seat: int, card: int, target: int) -> list[tuple[str | None, str]]:
    game, manifest = match.begun.game, match.edition.manifest
    if match.plan.result:
        return [(None, "GameOver")]
    if seat != game.player:
        return [(None, "NotYourDecision")]
    for option in (options := game.options()):
        aimed = not target or (option.target and option.target.handle == target)
        if option.card and option.card.handle == card and aimed:
            return []
    if not options[0].ability:
        return [(None, "NotAnOption")]
    machine = game._machine()
    try:
        explain = machine.exports["explain_refusal"]
        found = {it.name: explain(n, card, target) for n, it in enumerate(manifest.abilities)}
    except Trapped as trap:
        raise limit_error(machine, trap) from None
    if 0 in found.values():
        return []
    told: list[tuple[str | None, str]] = [
        (name, manifest.reasons[it - 1]) for name, it in found.items() if it != codes.NOT_GRANTED
    ]
    return told or [(None, "NotGranted")]


@answers(messages.Why)
async def why(session: Session, request: messages.Why) -> Json:
    seat = session.own_seat()

    def explained(match: Match) -> Json:
        reasons = [
            {"ability": ability, "reason": it, "message": reason_text(match.edition.manifest, it)}
            for ability, it in _reasons(match, seat, request.card, request.target or 0)
        ]
        return {"reasons": reasons}

    return await session.seated().do(explained)


@answers(messages.Hint)
async def hint(session: Session, request: messages.Hint) -> Json:
    seat, room = session.own_seat(), session.seated()
    view = await room.do(lambda match: match.awaiting(request.at, seat).view(seat))
    if not view._knowledge:
        raise Refusal("not-now", "This game began under a Cardwright that had no hints.")
    # One game's hints take one thread, however many connections ask.
    async with room.hinting:
        room.match.check_at(request.at)
        advice = await session.hub.threads.think(lambda: opponents.advice(view))
    best = [{"option": it.text, "value": value} for it, value in advice[:_MOST_ADVICE]]
    return {"at": request.at, "advice": best}


@answers(messages.Replay)
async def replay(session: Session, _: messages.Replay) -> Json:
    return await session.seated().do(lambda it: it.begun.replay_data(session.seat), slow=True)


def _laid_open(session: Session, match: Match) -> Course:
    if not match.plan.result and not session.may_see_secrets:
        raise Refusal(
            "not-now", "That would show hidden cards, so it waits until the game is over."
        )
    return match.begun


@answers(messages.Timeline)
async def timeline(session: Session, _: messages.Timeline) -> Json:
    return await session.seated().do(lambda it: _laid_open(session, it).timeline_data())


@answers(messages.Moment)
async def moment(session: Session, request: messages.Moment) -> Json:
    seat = (session.seat or 0) if request.seat is None else request.seat

    def frame(match: Match) -> Json:
        course = _laid_open(session, match)
        if request.point >= len(course.points) or seat >= course.game.players:
            raise Refusal("input", "This game has no such point, or no such seat.")
        return course.moment_data(request.point, seat)

    return await session.seated().do(frame, slow=True)


@answers(messages.Record)
async def record(session: Session, _: messages.Record) -> Json:
    room = session.seated()
    game = await room.do(lambda match: _laid_open(session, match).game)
    content = await session.hub.threads.errand(lambda: origins.record_of(game))
    return {"name": f"{game.rules.name}-{room.match.plan.id}.cwr", "base64": content}


def _sandbox(session: Session) -> Room:
    if not session.may_see_secrets:
        raise Refusal("forbidden", "That is for the host, at a sandbox.")
    return session.seated()


async def _edit(session: Session, at: int, text: Callable[[Match], str]) -> Json:
    def make(match: Match) -> None:
        match.pending(at)
        sandboxes.make_edit(match, text(match))

    return await _change(_sandbox(session), make, slow=True)


@answers(messages.Spawn)
async def spawn(session: Session, request: messages.Spawn) -> Json:
    what = request.card, request.owner, request.pile
    return await _edit(
        session, request.at, lambda it: edits.spawning(it.edition, it.feed(session.seat), *what)
    )


@answers(messages.Set)
async def set_value(session: Session, request: messages.Set) -> Json:
    what = request.entity, request.field, request.value
    return await _edit(
        session, request.at, lambda it: edits.setting(it.edition, it.feed(session.seat), *what)
    )


@answers(messages.Run)
async def run(session: Session, request: messages.Run) -> Json:
    return await _edit(session, request.at, lambda _: request.text)


@answers(messages.Undo)
async def undo(session: Session, request: messages.Undo) -> Json:
    def take_back(match: Match) -> None:
        sandboxes.undo(match, request.at)
        # It may have been over, or have held the very decision that newer rules refuse.
        session.hub.bring_up_to_date(match)

    return await _change(_sandbox(session), take_back, slow=True)


@answers(messages.Log)
async def log(session: Session, request: messages.Log) -> Json:
    return await _sandbox(session).do(lambda it: sandboxes.log_data(it, request.start), slow=True)


@answers(messages.PlayFile)
async def play_file(session: Session, _: messages.PlayFile) -> Json:
    catalog = session.hub.catalog
    return await _sandbox(session).do(lambda it: sandboxes.play_file(it, catalog), slow=True)


@answers(messages.Reload)
async def reload(session: Session, request: messages.Reload) -> Json:
    def go_on(match: Match) -> None:
        match.pending(request.at)
        sandboxes.reload(match, session.hub.edition, even_if_stopped=True)

    return await _change(_sandbox(session), go_on, slow=True)
