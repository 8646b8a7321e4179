from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright.cli.output import AsJson, diagnostic_data, print_errors, print_json
from cardwright.engine.phrases import counted, unwon

if TYPE_CHECKING:
    from cardwright.engine.log import Event
    from cardwright.engine.views import Entity, View
    from cardwright.records.replays import Replay
    from cardwright.records.telling import Passage

_DEEPEST_INDENT = 30


def replay(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A save or a replay.")],
    game: Annotated[
        str | None,
        typer.Argument(
            metavar="[GAME]",
            help="With --verify: today's rules, if the game's own name does not lead to them.",
            show_default=False,
        ),
    ] = None,
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Show only what this seat may know.")
    ] = None,
    turn: Annotated[int | None, typer.Option(metavar="N", help="Show only this turn.")] = None,
    last_turn: Annotated[
        bool,
        typer.Option(
            "--last-turn", help="Show the opponent's last turn, to --seat or the seat to decide."
        ),
    ] = False,
    verify: Annotated[
        bool,
        typer.Option("--verify", help="Play it under today's rules; name the first difference."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show a recorded game, or check that today's rules still play it the same way.

    \b
    Examples:
      cardwright replay game.cwr --seat 0 --last-turn
      cardwright replay game.cwr --verify my_pack
    """
    from cardwright.engine.errors import LimitError
    from cardwright.language.diagnostics import InputError
    from cardwright.records.replays import Replay

    if game is not None and not verify:
        raise typer.BadParameter("GAME goes with --verify; a file is shown under its own rules")
    if verify and (seat is not None or turn is not None or last_turn):
        raise typer.BadParameter("--verify checks the whole game, for every seat")
    if last_turn and turn is not None:
        raise typer.BadParameter("give --turn or --last-turn, not both")
    try:
        recorded = Replay(file)
        if verify:
            _verify(recorded, file, game, as_json)
        else:
            _show(recorded, seat, turn, last_turn, as_json)
    except (InputError, LimitError) as error:
        if as_json:
            print_json({"errors": [diagnostic_data(it) for it in error.diagnostics]})
        print_errors(["\n".join(map(_printable, str(error).split("\n")))])
        raise typer.Exit(1) from None


def _verify(recorded: "Replay", file: str, game: str | None, as_json: bool) -> None:
    from cardwright.engine.errors import input_error
    from cardwright.engine.rules import load
    from cardwright.language.packs import bundle_of

    if game is None:
        game = recorded.rules.name
        # The name is the file's word, and must not lead to another folder.
        if game in ("", "..") or PurePath(game).name != game or not bundle_of(game).sources:
            message = f"this is a game of `{game}`, whose rules are not here"
            hint = f"say where they are: cardwright replay {file} --verify PATH"
            raise input_error("missing-file", message, file, hint)
    difference = recorded.verify(load(game))
    decisions = len(recorded.history)
    if as_json:
        print_json({"same": not difference, "decisions": decisions, "difference": difference})
    elif difference:
        print(_printable(f"{file}: differs {difference}"))
    else:
        print(f"{file}: the same under today's rules, for {counted(decisions, 'decision')}")
    if difference:
        raise typer.Exit(1)


def _show(
    recorded: "Replay", seat: int | None, turn: int | None, last_turn: bool, as_json: bool
) -> None:
    from cardwright.engine.errors import input_error
    from cardwright.records.telling import passages

    if last_turn:
        seat = recorded.seek().player if seat is None and not recorded.seek().over else seat
        if seat is None:
            raise typer.BadParameter("this game is over, so --last-turn needs --seat")
        if (turn := recorded._last_turn_number(seat)) is None:
            message = f"no opponent of seat {seat} has had a turn"
            raise input_error("no-turn", message, recorded._where, "leave out --last-turn")
    told = list(passages(recorded, seat, turn))
    before = None
    if seat is not None and turn is not None:
        before = recorded.seek(recorded._span(turn).start).view(seat)
    summary = _summary(recorded, secrets=seat is None)
    if as_json:
        table = [_entity_data(it) for it in before.entities.values()] if before else None
        shown = {"seat": seat, "turn": turn, "before": table}
        print_json({**summary, **shown, "steps": [_passage_data(it) for it in told]})
        return
    for line in (*_heading(summary), *_table(before), *_story(told), "", _outcome(summary)):
        print(_printable(line))


def _summary(recorded: "Replay", secrets: bool) -> dict[str, Any]:
    """With the seed, a seat could work out every hidden card."""
    end = recorded.seek()
    setup = end._setup if secrets else None
    return {
        "game": recorded.rules.name,
        "players": end.players,
        "decks": [deck.label for deck in setup.decks] if setup else None,
        "seed": setup.seed if setup else None,
        "settings": dict(recorded.settings),
        "turns": end.turn,
        "decisions": len(recorded.history),
        "over": end.over,
        "winners": list(end.winners),
        "player": None if end.over else end.player,
    }


def _heading(summary: dict[str, Any]) -> Iterator[str]:
    seed = "" if summary["seed"] is None else f", seed {summary['seed']}"
    yield f"{summary['game']}: {counted(summary['players'], 'player')}{seed}"
    if summary["decks"]:
        yield f"decks: {', '.join(summary['decks'])}"
    if summary["settings"]:
        yield "tuning: " + ", ".join(f"{name}={it}" for name, it in summary["settings"].items())


def _outcome(summary: dict[str, Any]) -> str:
    after = f"after {counted(summary['decisions'], 'decision')}, in turn {summary['turns']}"
    if not summary["over"]:
        return f"Seat {summary['player']} is to decide, {after}."
    winners = " and ".join(f"seat {it}" for it in summary["winners"])
    result = f"Won by {winners}" if winners else unwon(summary["players"]).capitalize()
    return f"{result} {after}."


def _table(view: "View | None") -> Iterator[str]:
    if view:
        yield from ("", f"Before it, as seat {view.seat} saw it")
        for entity in (view.game, *view.players):
            whose = "" if entity is view.game else f"seat {entity.seat}: "
            yield f"  {whose}{_described(entity)}"
            for name, pile in entity.piles.items():
                unseen = sum(card is None for card in pile)
                cards = [_described(card) for card in pile if card]
                if pile:
                    yield f"    {name}" + (f": {counted(unseen, 'unseen card')}" if unseen else "")
                    yield from (f"      {card}" for card in cards)


def _described(entity: "Entity") -> str:
    facts = [*(f"{name} {it}" for name, it in entity.fields.items() if it), *entity.effects]
    return f"{entity} ({', '.join(facts)})" if facts else str(entity)


def _story(told: Sequence["Passage"]) -> Iterator[str]:
    turn = None
    for passage in told:
        if not passage.decision:
            yield from ("", "Start")
        else:
            if passage.turn != turn:
                turn = passage.turn
                whose = "" if passage.active is None else f", seat {passage.active}'s"
                yield from ("", f"Turn {turn}{whose}")
            choice = f": {passage.text}" if passage.text else " decides"
            yield f"  {passage.decision}. seat {passage.seat}{choice}"
        for depth, event in passage.events:
            yield f"{'  ' * (2 + min(depth, _DEEPEST_INDENT))}{event}"


def _passage_data(passage: "Passage") -> dict[str, Any]:
    place = {"decision": passage.decision, "turn": passage.turn, "seat": passage.seat}
    events = [{**_event_data(event), "depth": depth} for depth, event in passage.events]
    return {**place, "text": passage.text, "events": events}


def _event_data(event: "Event") -> dict[str, Any]:
    return {
        "position": event.position,
        "cause": event.cause,
        "name": event.name,
        "subject": _value_data(event.subject),
        "source": _value_data(event.source),
        "fields": {name: _value_data(it) for name, it in event.fields.items()},
        "cancelled": event.cancelled,
        "line": event.line,
    }


def _entity_data(entity: "Entity") -> dict[str, Any]:
    return {
        "name": entity.name,
        "handle": entity.handle,
        "seat": entity.seat,
        "tags": sorted(entity.tags),
        "fields": {name: _value_data(it) for name, it in entity.fields.items()},
        "effects": entity.effects,
        "piles": {name: [it and it.handle for it in pile] for name, pile in entity.piles.items()},
    }


def _value_data(value: object) -> object:
    from cardwright.engine.options import Ref

    return {"name": value.name, "handle": value.handle} if isinstance(value, Ref) else value


def _printable(line: str) -> str:
    """Names come from the file, and must not steer the terminal."""
    return line if line.isprintable() else "".join(it if it.isprintable() else " " for it in line)
