"""Turns views into observations and masks, and actions into options."""

import contextlib
import hashlib
import operator
import os
import re
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardwright.engine.options import Option
from cardwright.engine.rules import Rules, load
from cardwright.engine.views import View
from cardwright.envs.desks import Desks, Sight
from cardwright.envs.reports import illegal_action
from cardwright.envs.shape import Shape
from cardwright.envs.survey import STRAYS, surveyed_slots
from cardwright.envs.variant import Halves, variant_of
from cardwright.kernel.environments import codes
from cardwright.language.diagnostics import suggestion

Mask = NDArray[np.bool_]
Number = TypeVar("Number", bound=np.generic)

#: It goes up when the same rules and slots would give an index another meaning.
VERSION = 1


class Encoding:
    """The actions and features of a game for some number of players, whatever its decks.

    `slots` changes how many slots some piles have. `detailed` replaces the list of piles whose
    cards show their tags and fields. `history` is how many recent actions, and other events, show.
    """

    def __init__(
        self,
        game: Rules | str | os.PathLike[str],
        *,
        players: int | None = None,
        slots: Mapping[str, int] | None = None,
        detailed: Collection[str] | None = None,
        history: int = 8,
    ) -> None:
        self.rules = rules = game if isinstance(game, Rules) else load(game)
        count = rules.players[0] if players is None else players
        takes_decks = rules._manifest.deck_zone is not None
        self.players = rules._seats(count if takes_decks else 0, count)
        self._variant = variant_of(rules)
        piles = self._variant.anatomy.piles
        if detailed is None:
            detailed = [it.name for it in piles if it.in_play or it.shared]
        detailed = [detailed] if isinstance(detailed, str) else detailed
        for name in detailed:
            _check_pile(name, [it.name for it in piles])
        self.detailed = tuple(it.name for it in piles if it.name in detailed)
        self.slots: Mapping[str, int] = MappingProxyType(self._slots(slots or {}))
        self.history = whole_number("history", history, 0, codes.HISTORY_LIMIT)
        manifest, anatomy = rules._manifest, self._variant.anatomy
        self._shape = Shape(manifest, anatomy, count, self.slots, self.detailed, self.history)
        #: The name of each action, and of each number in an observation.
        self.actions = tuple(self._shape.actions)
        self.features = tuple(self._shape.features)
        self._local = threading.local()

    def _slots(self, chosen: Mapping[str, int]) -> dict[str, int]:
        piles = self._variant.anatomy.piles
        needed = [*(it.name for it in piles), STRAYS]
        for name in chosen:
            _check_pile(name, [*needed, *(f"game.{it.name}" for it in piles if not it.shared)])
        slots = {} if chosen.keys() >= set(needed) else surveyed_slots(self.rules, self.players)
        for name, count in chosen.items():
            slots[name] = whole_number(f"slots[{name!r}]", count, 0, codes.SLOT_LIMIT - 1)
        return slots

    @cached_property
    def id(self) -> str:
        """The game's name and fingerprint, and a digest of what each index means."""
        meaning = hashlib.sha256(repr((VERSION, self.actions, self.features)).encode()).hexdigest()
        name = re.sub(r"[^A-Za-z0-9_]+", "_", self.rules.name)
        return f"{name}-{self.rules.fingerprint[:12]}-{meaning[:6]}"

    @cached_property
    def vocabulary(self) -> Mapping[str, tuple[str, ...]]:
        """The names behind the features that are codes: a value is a place in one of these."""
        manifest, anatomy = self.rules._manifest, self._variant.anatomy
        return {
            "card": ("", "unseen card", *(it.name for it in manifest.cards)),
            "slot": ("", *self._shape.slots),
            "pile": ("", *manifest.piles),
            "effect": ("", *manifest.effects),
            "event": ("", *(it.name for it in manifest.events[1:])),
            "verb": ("", *(it.word for it in anatomy.verbs)),
            "prompt": tuple(anatomy.prompts),
            "sort": ("", "action", "card", "number", "option"),
        }

    @cached_property
    def action_slots(self) -> NDArray[np.intp]:
        """The slot that each action names, or 0. Slot n's card is `split(...)["cards"][n - 1]`."""
        shape, slots = self._shape, np.zeros(len(self.actions), np.intp)
        slots[shape.first_pick :][: shape.pickable] = 1 + np.arange(shape.pickable)
        for slot, _, action in shape.slot_actions:
            slots[action] = slot
        slots.flags.writeable = False
        return slots

    def split(self, observations: NDArray[Number]) -> dict[str, NDArray[Number]]:
        """The blocks of one observation or of many, as tables. Nothing is copied."""
        if observations.shape[-1:] != (len(self.features),):
            wanted = f"{len(self.features):,} features"
            raise ValueError(f"an observation has {wanted}, but the shape is {observations.shape}")
        return {
            name: observations[..., it.start : it.end].reshape(*observations.shape[:-1], *it.shape)
            for name, it in self._shape.blocks.items()
        }

    def observe(self, view: View, taken: Sequence[SupportsIndex] = ()) -> tuple[Halves, Mask]:
        """The observation and the mask, once these actions of the decision have been `taken`."""
        observation, outcomes, option = self._follow(view, taken)
        if option:
            raise ValueError(f"those actions settle the decision already, as `{option}`")
        return observation, outcomes != 0

    def option(self, view: View, taken: Sequence[SupportsIndex]) -> Option | None:
        """The option that these actions spell, or None if it takes more of them."""
        return self._follow(view, taken)[2]

    def choose(self, view: View, policy: Callable[[Halves, Mask], SupportsIndex]) -> Option:
        """Ask a policy for actions, with an observation and a mask, until they spell an option."""
        if not view.options:
            raise ValueError(f"seat {view.seat} has nothing to decide")
        sight = self._sight_of(view)
        taken: list[int] = []
        while True:
            observation, outcomes = self._look(sight, taken)
            taken.append(self._checked(policy(observation, outcomes != 0), outcomes))
            if outcomes[taken[-1]] != codes.MORE_STEPS:
                return view.options[int(outcomes[taken[-1]]) - 1]

    def spellings(self, view: View) -> dict[Option, tuple[int, ...]]:
        """The actions that spell each option. With it, a policy can learn from a bot."""
        sight = self._sight_of(view)
        found: dict[int, tuple[int, ...]] = {}
        pending: list[list[int]] = [[]]
        while pending:
            taken = pending.pop()
            outcomes = self._look(sight, taken)[1]
            for action in np.flatnonzero(outcomes).tolist():
                if outcomes[action] == codes.MORE_STEPS:
                    pending.append([*taken, action])
                else:
                    found[int(outcomes[action]) - 1] = (*taken, action)
        return {view.options[index]: found[index] for index in sorted(found)}

    def __reduce__(self) -> tuple[Any, ...]:
        make = partial(Encoding, slots=dict(self.slots), detailed=self.detailed)
        return partial(make, players=self.players, history=self.history), (self.rules,)

    def __repr__(self) -> str:
        return (
            f"<Encoding {self.id}: {len(self.actions):,} actions, {len(self.features):,} features>"
        )

    def _follow(
        self, view: View, actions: Sequence[SupportsIndex]
    ) -> tuple[Halves, Halves, Option | None]:
        sight = self._sight_of(view)
        taken: list[int] = []
        observation, outcomes = self._look(sight, taken)
        option = None
        for action in actions:
            taken.append(self._checked(action, outcomes))
            if outcomes[taken[-1]] == codes.MORE_STEPS:
                observation, outcomes = self._look(sight, taken)
            else:
                option, outcomes = view.options[outcomes[taken[-1]] - 1], np.zeros_like(outcomes)
        return observation, outcomes, option

    def _checked(self, action: Any, outcomes: Halves) -> int:
        if hasattr(action, "__index__") and not isinstance(action, bool):
            with contextlib.suppress(TypeError):
                action = operator.index(action)
        if type(action) is not int or not 0 <= action < len(outcomes) or not outcomes[action]:
            raise illegal_action(action, self.actions, np.flatnonzero(outcomes).tolist())
        return action

    def _sight_of(self, view: View) -> Sight:
        if view.rules.fingerprint != self.rules.fingerprint or view._seats != self.players:
            theirs = f"{view.rules.name} ({view.rules.fingerprint[:12]}) for {view._seats}"
            raise ValueError(f"this view is of {theirs}, not of {self.id} for {self.players}")
        # Any sample will do: they all look alike to this seat.
        sample, known = view.sample(0), view._known()
        return Sight(view.seat, sample._state, known.tuning, known.options, known.heard)

    def _look(self, sight: Sight, taken: list[int]) -> tuple[Halves, Halves]:
        """The observation, and what each action would lead to."""
        try:
            desks: Desks = self._local.desks
        except AttributeError:
            desks = self._local.desks = Desks(self._variant, self._shape, 1, with_states=False)
        return desks.look(sight, taken)


def _check_pile(name: str, known: list[str]) -> None:
    if name not in known:
        raise ValueError(f"there is no pile `{name}`: {suggestion(str(name), known)}")


def whole_number(name: str, value: Any, lowest: int, highest: int) -> int:
    if not isinstance(value, int | np.integer) or not lowest <= value <= highest:
        raise ValueError(f"`{name}` goes from {lowest} to {highest:,}, and cannot be {value!r}")
    return int(value)
