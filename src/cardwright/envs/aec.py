"""Any game as a PettingZoo environment, in which every seat is an agent."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils.seeding import np_random
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from cardwright.engine.game import Game
from cardwright.engine.rules import DeckLike
from cardwright.engine.settings import SettingValue
from cardwright.envs.episode import Episode, first_playable, seeds_from
from cardwright.envs.plan import GameLike, Plan
from cardwright.envs.spaces import RENDER_MODES, checked_render_mode, observation_box, rendered
from cardwright.language.diagnostics import CardwrightError


class AecEnv(AECEnv):  # type: ignore[misc]
    """Seat n is the agent `player_n`. An observation has `observation` and `action_mask`.

    The arguments are those of `Rules.new_game`. A game is truncated after `max_decisions`.
    """

    def __init__(
        self,
        game: GameLike,
        decks: Sequence[DeckLike] = (),
        *,
        players: int | None = None,
        settings: Mapping[str, SettingValue] | None = None,
        any_deck: bool = False,
        max_decisions: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.render_mode = checked_render_mode(render_mode)
        self._plan = Plan(game, decks, players, settings, any_deck, max_decisions)
        self.encoding, self.id = self._plan.encoding, self._plan.id
        self.metadata = {"name": self.id, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(self._plan.players)]
        actions = len(self.encoding.actions)
        self.action_spaces = {it: spaces.Discrete(actions) for it in self.possible_agents}
        self.observation_spaces = {
            it: spaces.Dict(
                observation=observation_box(self.encoding),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for it in self.possible_agents
        }
        self.agents: list[str] = []
        self._generator = np_random()[0]
        self._episode: Episode | None = None

    @property
    def game(self) -> Game:
        """A copy of the game as it stands, secrets and all, to look at or to save."""
        return self._current().game.copy()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With a seed, the game is that of `Rules.new_game`, and later games follow from it."""
        if seed is not None:
            self._generator = np_random(operator.index(seed))[0]
        dealt = (Episode(self._plan, it) for it in seeds_from(seed, self._generator))
        self._episode, failures = first_playable(dealt)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {it: {"failures": failures} if failures else {} for it in self.agents}
        self._skip_agent_selection = None
        self._select()

    def observe(self, agent: str) -> dict[str, Any]:
        if agent not in self.possible_agents:
            raise ValueError(f"there is no agent {agent!r}: {', '.join(self.possible_agents)} play")
        episode = self._current()
        observation, mask = episode.observe(self.possible_agents.index(agent))
        return {
            "observation": observation,
            "action_mask": (mask & (not episode.ended)).view(np.int8),
        }

    def last(self, observe: bool = True) -> Any:
        self._current()
        return super().last(observe)

    def step(self, action: Any) -> None:
        episode = self._current()
        if not self.agents:
            raise CardwrightError("the game has ended: call `reset`")
        if episode.ended:
            self._was_dead_step(action)
            return
        episode.step(episode.checked(action))
        for seat, agent in enumerate(self.possible_agents):
            self.rewards[agent] = self._cumulative_rewards[agent] = episode.reward(seat)
            self.terminations[agent], self.truncations[agent] = (
                episode.terminated,
                episode.truncated,
            )
            self.infos[agent] = {"failures": (episode.failure,)} if episode.failure else {}
        self._select()

    def render(self) -> str | None:
        """The game as the selected agent sees it."""
        episode = self._current()
        seat = self.possible_agents.index(self.agent_selection)
        return rendered(episode.picture(seat), self.render_mode)

    def close(self) -> None:
        self._episode = None

    def _select(self) -> None:
        episode = self._current()
        self.agent_selection = self.possible_agents[0 if episode.ended else episode.game.player]
        if self.render_mode == "human":
            self.render()

    def _current(self) -> Episode:
        if self._episode is None:
            raise CardwrightError("there is no game yet: call `reset`")
        return self._episode
