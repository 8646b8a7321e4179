#include "cardwright.h"

#include <stdlib.h>
#include <string.h>

#include "crc32.h"
#include "facts.h"
#include "game.h"
#include "wasm-rt-impl.h"

/* wasm2c changed its names after 1.0.32, the last version to have this macro. */
#ifdef WASM_RT_SIGNAL_RECOVERY_SUPPORTED
typedef Z_game_instance_t instance;
#define EXPORT(name) Z_gameZ_##name
#define PREPARE_MODULE() Z_game_init_module()
#define INSTANTIATE Z_game_instantiate
#define FREE_INSTANCE Z_game_free
#else
#include "wasm-rt-exceptions.h"
typedef w2c_game instance;
#define EXPORT(name) w2c_game_##name
#define PREPARE_MODULE() (void)0
#define INSTANTIATE wasm2c_game_instantiate
#define FREE_INSTANCE wasm2c_game_free
#endif

#define ASK(name) (int32_t) EXPORT(name)(&game->module)
#define CALL(name, ...) (int32_t) EXPORT(name)(&game->module, __VA_ARGS__)
/* A trap later in the same function comes back here. */
#define CATCH_LIMITS() \
  if (wasm_rt_impl_try() != 0) return trapped(game)

enum { LOG_CHANGES = 2, OPTION_WORDS = 6, STATUS_WORDS = 8, DECK_LIMIT = 2000 };
enum { SAVE_MARK = 0x31535743, SAVE_HEAD = 3 };

typedef struct {
  int32_t *words;
  int32_t count;
} block;

struct cw_game {
  instance module;
  int32_t *buffer;
  /* The game is kept out here, since a limit, a bot or a deck's check spoils the module's copy. */
  block state, log;
  int is_loaded;
  /* Room for one call's own use. It is here, where a trap cannot lose it. */
  block spare;
  const int32_t *answer;
  int32_t numbers[SETTINGS + 1];
};

static int resize(block *it, int32_t count) {
  int32_t *words = realloc(it->words, sizeof *words * ((size_t)count + 1));
  if (words) *it = (block){words, count};
  return words != NULL;
}

static int keep(block *it, const int32_t *words, int32_t count) {
  if (!resize(it, count)) return 0;
  memcpy(it->words, words, sizeof *words * (size_t)count);
  return 1;
}

static void put(cw_game *game, const int32_t *words, int32_t count) {
  if (count) memcpy(game->buffer, words, sizeof *words * (size_t)count);
}

static void swap(block *one, block *other) {
  block first = *one;
  *one = *other;
  *other = first;
}

static int32_t answer(cw_game *game, const int32_t *words, int32_t count) {
  game->answer = words;
  return count;
}

static int32_t trapped(cw_game *game) {
  game->is_loaded = 0;
  (void)CALL(set_logging, LOG_CHANGES);
  (void)ASK(last_failure);
  return answer(game, game->buffer, CW_LIMIT);
}

/* Whether there is a game, which the module then holds. */
static int ready(cw_game *game) {
  if (game->state.count && !game->is_loaded) {
    put(game, game->state.words, game->state.count);
    (void)ASK(load_state);
    game->is_loaded = 1;
  }
  return game->is_loaded;
}

static int32_t adopt_what_was_played(cw_game *game) {
  if (!keep(&game->spare, game->buffer, ASK(take_log))) return CW_NO_MEMORY;
  if (!keep(&game->state, game->buffer, ASK(save_state))) return CW_NO_MEMORY;
  swap(&game->log, &game->spare);
  game->is_loaded = 1;
  return 0;
}

cw_game *cw_open(int32_t version) {
  static int is_prepared;
  cw_game *game = version == CW_VERSION ? calloc(1, sizeof *game) : NULL;
  if (!game) return NULL;
  if (!is_prepared) {
    wasm_rt_init();
    PREPARE_MODULE();
    is_prepared = 1;
  }
  if (wasm_rt_impl_try() != 0) {
    /* The module's data does not fit a memory that could not be had. */
    free(game);
    return NULL;
  }
  INSTANTIATE(&game->module);
  game->buffer = (int32_t *)(EXPORT(memory)(&game->module)->data + ASK(buffer_address));
  game->answer = game->buffer;
  memcpy(game->numbers, DEFAULTS, sizeof DEFAULTS);
  (void)CALL(set_logging, LOG_CHANGES);
  return game;
}

void cw_close(cw_game *game) {
  if (!game) return;
  FREE_INSTANCE(&game->module);
  free(game->state.words);
  free(game->log.words);
  free(game->spare.words);
  free(game);
}

const int32_t *cw_words(cw_game *game) { return game->answer; }

int32_t cw_set_number(cw_game *game, int32_t setting, int32_t value) {
  if (CALL(set_number, setting, value)) return CW_REFUSED;
  game->numbers[setting] = value;
  return 0;
}

int32_t cw_set_deck(cw_game *game, int32_t seat, const int32_t *deck, int32_t cards) {
  if (cards < 0 || cards > DECK_LIMIT) return CW_REFUSED;
  put(game, deck, 2 * cards);
  return CALL(set_deck, seat, cards);
}

int32_t cw_check_deck(cw_game *game, int32_t picked, const int32_t *deck, int32_t cards) {
  if (cards < 0 || cards > DECK_LIMIT) return CW_REFUSED;
  CATCH_LIMITS();
  game->is_loaded = 0;
  put(game, deck, 2 * cards);
  return answer(game, game->buffer, CALL(check_deck, picked, cards));
}

int32_t cw_new_game(cw_game *game, int32_t players, uint64_t seed) {
  if (players < FEWEST_PLAYERS) return CW_REFUSED;
  CATCH_LIMITS();
  game->is_loaded = 0;
  if (CALL(new_game, players, (uint32_t)seed, (uint32_t)(seed >> 32))) return CW_REFUSED;
  return adopt_what_was_played(game);
}

int32_t cw_apply(cw_game *game, int32_t option) {
  CATCH_LIMITS();
  if (!ready(game)) return CW_REFUSED;
  game->is_loaded = 0;
  return CALL(apply_option, option) ? CW_REFUSED : adopt_what_was_played(game);
}

int32_t cw_status(cw_game *game) {
  return game->state.count ? answer(game, game->state.words, STATUS_WORDS) : CW_REFUSED;
}

int32_t cw_options(cw_game *game) {
  CATCH_LIMITS();
  return ready(game) ? answer(game, game->buffer, ASK(list_options)) : CW_REFUSED;
}

int32_t cw_why_not(cw_game *game, int32_t ability, int32_t card, int32_t target) {
  CATCH_LIMITS();
  return ready(game) ? CALL(explain_refusal, ability, card, target) : CW_REFUSED;
}

int32_t cw_view(cw_game *game, int32_t seat) {
  CATCH_LIMITS();
  return ready(game) ? answer(game, game->buffer, CALL(view_for, seat)) : CW_REFUSED;
}

int32_t cw_log(cw_game *game, int32_t seat) {
  CATCH_LIMITS();
  if (!ready(game) || seat >= game->state.words[CW_PLAYERS]) return CW_REFUSED;
  put(game, game->log.words, game->log.count);
  return answer(game, game->buffer, CALL(read_changes, seat, game->log.count));
}

static int32_t think(cw_game *game) {
  CATCH_LIMITS();
  return answer(game, game->buffer, CALL(advise, game->spare.count / OPTION_WORDS));
}

int32_t cw_advise(cw_game *game, int32_t bot, int32_t budget, uint64_t seed) {
  CATCH_LIMITS();
  if (!ready(game) || bot < CW_RANDOM) return CW_REFUSED;
  int32_t seat = game->state.words[CW_PLAYER], result;
  if (CALL(set_bot, seat, bot, budget, 1)) return CW_REFUSED;
  (void)CALL(seed_bots, (uint32_t)seed, (uint32_t)(seed >> 32));
  if (!keep(&game->spare, game->buffer, ASK(list_options))) return CW_NO_MEMORY;
  game->is_loaded = 0;
  (void)CALL(known_to, seat);
  (void)ASK(load_state);
  put(game, game->spare.words, game->spare.count);
  /* A limit that only one of its imagined games has passed does not stop it. */
  do result = think(game);
  while (result == CW_LIMIT && ASK(recover_bots));
  return result;
}

int32_t cw_save(cw_game *game) {
  block *saved = &game->spare;
  if (!game->state.count) return CW_REFUSED;
  if (!resize(saved, SAVE_HEAD + 2 * SETTINGS + game->state.count + 1)) return CW_NO_MEMORY;
  int32_t *words = saved->words, count = SAVE_HEAD;
  for (int32_t setting = 0; setting < SETTINGS; setting++) {
    if (game->numbers[setting] == DEFAULTS[setting]) continue;
    words[count++] = setting;
    words[count++] = game->numbers[setting];
  }
  words[0] = SAVE_MARK;
  words[1] = (int32_t)MODULE_CRC;
  words[2] = (count - SAVE_HEAD) / 2;
  memcpy(words + count, game->state.words, sizeof *words * (size_t)game->state.count);
  count += game->state.count;
  words[count] = (int32_t)crc32_of(words, count, 0);
  return answer(game, words, count + 1);
}

int32_t cw_load(cw_game *game, const int32_t *saved, int32_t words) {
  int32_t room = words < 0 ? -1 : words - SAVE_HEAD - STATUS_WORDS - 1;
  if (room < 0 || saved[0] != SAVE_MARK || (uint32_t)saved[1] != MODULE_CRC) return CW_BAD_SAVE;
  if ((uint32_t)saved[words - 1] != crc32_of(saved, words - 1, 0)) return CW_BAD_SAVE;
  if (saved[2] < 0 || saved[2] > room / 2) return CW_BAD_SAVE;
  const int32_t *state = saved + SAVE_HEAD + 2 * saved[2];
  int32_t count = (int32_t)(saved + words - 1 - state);
  const wasm_rt_memory_t *memory = EXPORT(memory)(&game->module);
  if (count > (int32_t *)(memory->data + memory->size) - game->buffer) return CW_BAD_SAVE;
  if (!keep(&game->state, state, count)) return CW_NO_MEMORY;
  for (int32_t setting = 0; setting < SETTINGS; setting++)
    cw_set_number(game, setting, DEFAULTS[setting]);
  for (const int32_t *pair = saved + SAVE_HEAD; pair < state; pair += 2)
    cw_set_number(game, pair[0], pair[1]);
  game->log.count = game->is_loaded = 0;
  return 0;
}

uint32_t cw_hash(cw_game *game) { return crc32_of(game->state.words, game->state.count, 0); }
