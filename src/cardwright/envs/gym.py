"""One seat of any game as a Gymnasium environment, with bots in the others."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

from cardwright.engine.game import Game
from cardwright.engine.rules import DeckLike
from cardwright.engine.settings import SettingValue
from cardwright.envs.encoding import Mask
from cardwright.envs.episode import Episode, first_playable, seeds_from
from cardwright.envs.opponents import Opponent, Opponents
from cardwright.envs.plan import GameLike, Plan
from cardwright.envs.reports import IllegalAction
from cardwright.envs.spaces import RENDER_MODES, checked_render_mode, observation_box, rendered
from cardwright.envs.variant import Halves
from cardwright.language.diagnostics import CardwrightError

Info = dict[str, Any]


class GymEnv(gymnasium.Env[Halves, Any]):
    """`opponent` is a bot, or what `load_bot` takes. With no `seat`, each game draws one.

    Gymnasium's tools try actions at random, so an illegal one loses the game, with a warning.
    With `illegal="raise"`, it raises `IllegalAction` and changes nothing.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: GameLike,
        decks: Sequence[DeckLike] = (),
        *,
        opponent: Opponent = "random",
        seat: int | None = None,
        players: int | None = None,
        settings: Mapping[str, SettingValue] | None = None,
        any_deck: bool = False,
        max_decisions: int | None = None,
        illegal: Literal["lose", "raise"] = "lose",
        render_mode: str | None = None,
    ) -> None:
        if illegal not in ("lose", "raise"):
            raise ValueError(f'`illegal` is "lose" or "raise", not {illegal!r}')
        self.render_mode = checked_render_mode(render_mode)
        self._plan = plan = Plan(game, decks, players, settings, any_deck, max_decisions)
        self._opponents = Opponents(plan, opponent)
        self._wanted_seat, self._illegal = plan.checked_seat(seat), illegal
        self.encoding, self.id = plan.encoding, plan.id
        self.observation_space = observation_box(self.encoding)
        self.action_space = spaces.Discrete(len(self.encoding.actions))
        arguments = {
            "game": self.encoding,
            "decks": plan.table.lists,
            "opponent": opponent,
            "seat": seat,
            "settings": dict(settings or {}),
            "max_decisions": max_decisions,
            "illegal": illegal,
            "render_mode": render_mode,
        }
        self.spec = EnvSpec(self.id, "cardwright.envs:GymEnv", kwargs=arguments)
        self._episode: Episode | None = None
        self._forfeited = False

    @property
    def game(self) -> Game:
        """A copy of the game as it stands, secrets and all, to look at or to save."""
        return self._current().game.copy()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Halves, Info]:
        """With a seed, the game is that of `Rules.new_game`, and later games follow from it."""
        super().reset(seed=seed)
        self._episode, failures = first_playable(self._deals(seed))
        self._forfeited = False
        observation, info = self._observed()
        return observation, {**info, "failures": failures} if failures else info

    def action_masks(self) -> Mask:
        episode = self._current()
        return episode.observe(episode.learner)[1] & (not episode.ended and not self._forfeited)

    def step(self, action: Any) -> tuple[Halves, float, bool, bool, Info]:
        episode = self._current()
        if episode.ended or self._forfeited:
            raise CardwrightError("the game has ended: call `reset`")
        try:
            legal = episode.checked(action)
        except IllegalAction as error:
            if self._illegal == "raise" or not self._is_action(action):
                raise
            warnings.warn(f"{error}. That loses the game; use `action_masks()`", stacklevel=2)
            self._forfeited = True
            observation, info = self._observed()
            return observation, -1.0, True, False, {**info, "illegal": str(error)}
        episode.step(legal)
        observation, info = self._observed()
        if episode.failure:
            info["failures"] = (episode.failure,)
        return (
            observation,
            episode.reward(episode.learner),
            episode.terminated,
            episode.truncated,
            info,
        )

    def render(self) -> Any:
        episode = self._current()
        return rendered(episode.picture(episode.learner), self.render_mode)

    def _is_action(self, action: Any) -> bool:
        is_whole = np.ndim(action) == 0 and np.asarray(action).dtype.kind in "iu"
        return bool(is_whole and 0 <= action < len(self.encoding.actions))

    def _deals(self, first_seed: int | None) -> Iterator[Episode]:
        for seed in seeds_from(first_seed, self.np_random):
            seat = self._wanted_seat
            seat = int(self.np_random.integers(self._plan.players)) if seat is None else seat
            yield Episode(self._plan, seed, seat, self._opponents)

    def _observed(self) -> tuple[Halves, Info]:
        episode = self._current()
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks(), "seat": episode.learner}
        return episode.observe(episode.learner)[0], info

    def _current(self) -> Episode:
        if self._episode is None:
            raise CardwrightError("there is no game yet: call `reset`")
        return self._episode
