/* The C host, version 1. docs/shipping.md is its contract, and docs/module.md has the layouts.
 *
 * A call that answers with words gives their number, and cw_words has them until the next call.
 * A result below 0 is one of the errors, and the game is then as it was.
 * Make one call at a time, across all games: some versions of wasm2c's runtime are not thread-safe.
 */
#ifndef CARDWRIGHT_H
#define CARDWRIGHT_H

#include <stdint.h>

#if defined(_WIN32)
#define CW_API __declspec(dllexport)
#else
#define CW_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define CW_VERSION 1

enum cw_error {
  CW_REFUSED = -1,  /* An argument is out of range, or no game has begun. */
  CW_LIMIT = -2,    /* The rules passed a limit. cw_words starts with its code and its site. */
  CW_BAD_SAVE = -3, /* It is damaged, or from another module. */
  CW_NO_MEMORY = -4
};

/* The places in what cw_status gives. CW_PLAYER is -1 once the game is over; CW_WINNERS has a bit
 * for each seat. */
enum cw_place {
  CW_PLAYER, CW_OVER, CW_WINNERS, CW_TURN, CW_DECISIONS, CW_OPTIONS, CW_PLAYERS, CW_SITE
};

/* Add a place in the manifest's `strategies` to CW_STRATEGY. */
enum cw_bot { CW_RANDOM = 1, CW_GREEDY, CW_SEARCH, CW_STRATEGY };

typedef struct cw_game cw_game;

/* Give it CW_VERSION. It is NULL for another version, or if there is no memory. */
CW_API cw_game *cw_open(int32_t version);
CW_API void cw_close(cw_game *game);
CW_API const int32_t *cw_words(cw_game *game);

/* Before cw_new_game. A deck has a kind and a zone for each card, its `picked` headings' first. */
CW_API int32_t cw_set_number(cw_game *game, int32_t setting, int32_t value);
CW_API int32_t cw_set_deck(cw_game *game, int32_t seat, const int32_t *deck, int32_t cards);
/* Words: its faults, so none if it is legal. */
CW_API int32_t cw_check_deck(cw_game *game, int32_t picked, const int32_t *deck, int32_t cards);

/* Each plays up to the next decision. */
CW_API int32_t cw_new_game(cw_game *game, int32_t players, uint64_t seed);
CW_API int32_t cw_apply(cw_game *game, int32_t option);

/* Words: see cw_place. */
CW_API int32_t cw_status(cw_game *game);
/* Words: six for each option. */
CW_API int32_t cw_options(cw_game *game);
/* The reason why the deciding seat may not take an action, counted from 1; or 0 if it may. */
CW_API int32_t cw_why_not(cw_game *game, int32_t ability, int32_t card, int32_t target);
/* Words: what a seat may know of the table, and of the last call's events and changes. */
CW_API int32_t cw_view(cw_game *game, int32_t seat);
CW_API int32_t cw_log(cw_game *game, int32_t seat);
/* Words: an option's index, value and visits, best first. The bot sees only what its seat may. */
CW_API int32_t cw_advise(cw_game *game, int32_t bot, int32_t budget, uint64_t seed);

/* Words: the state and the settings, for cw_load with this very module. */
CW_API int32_t cw_save(cw_game *game);
CW_API int32_t cw_load(cw_game *game, const int32_t *saved, int32_t words);
/* The CRC-32 of the state, which is the same in every host. */
CW_API uint32_t cw_hash(cw_game *game);

#ifdef __cplusplus
}
#endif
#endif
