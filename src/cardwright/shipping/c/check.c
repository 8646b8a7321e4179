/* Replays recorded games, and compares every hash: check FILE... */

#include <stdio.h>
#include <string.h>

#include "cardwright.h"
#include "crc32.h"

enum { DECK_LIMIT = 2000 };

typedef struct {
  FILE *file;
  cw_game *game;
  int decisions;
  /* The first thing that went wrong, or "". */
  char fault[120];
} replay;

static void fail(replay *it, const char *fault) {
  if (!*it->fault) snprintf(it->fault, sizeof it->fault, "%s", fault);
}

static long long next(replay *it) {
  long long number = 0;
  if (fscanf(it->file, "%12lld", &number) != 1) fail(it, "a number is missing");
  return number;
}

static void expect(replay *it, const char *what, long long found, long long recorded) {
  if (found != recorded && !*it->fault)
    snprintf(it->fault, sizeof it->fault, "%s is %lld, not %lld", what, found, recorded);
}

static uint32_t hash_answer(replay *it, int32_t words, uint32_t earlier) {
  return crc32_of(cw_words(it->game), words, earlier);
}

static void compare(replay *it, int32_t result) {
  cw_game *game = it->game;
  expect(it, "the call's result", result, 0);
  expect(it, "the state's hash", cw_hash(game), next(it));
  uint32_t shown = hash_answer(it, cw_options(game), 0);
  int32_t players = cw_status(game) < 0 ? 0 : cw_words(game)[CW_PLAYERS];
  for (int32_t seat = 0; seat < players; seat++) {
    shown = hash_answer(it, cw_view(game, seat), shown);
    shown = hash_answer(it, cw_log(game, seat), shown);
  }
  expect(it, "the hash of what is shown", shown, next(it));
}

static void set_deck(replay *it, int32_t seat) {
  static int32_t deck[2 * DECK_LIMIT];
  int32_t picked = (int32_t)next(it), is_legal = (int32_t)next(it), cards = (int32_t)next(it);
  for (int32_t place = 0; place / 2 < cards && place < 2 * DECK_LIMIT; place++)
    deck[place] = (int32_t)next(it);
  expect(it, "the call's result", cw_set_deck(it->game, seat, deck, cards), 0);
  expect(it, "the deck's legality", !cw_check_deck(it->game, picked, deck, cards), is_legal);
}

/* The game goes on in another instance, which has nothing but the save. */
static void save_and_load(replay *it, long long checksum) {
  cw_game *old = it->game, *fresh = cw_open(CW_VERSION);
  int32_t words = cw_save(old);
  if (words < 0 || !fresh) {
    cw_close(fresh);
    fail(it, "the game could not be saved");
    return;
  }
  expect(it, "the save's checksum", (uint32_t)cw_words(old)[words - 1], checksum);
  expect(it, "the call's result", cw_load(fresh, cw_words(old), words), 0);
  it->game = fresh;
  cw_close(old);
}

static void follow(replay *it, const char *command) {
  cw_game *game = it->game;
  long long whole = next(it);
  int32_t first = (int32_t)whole;
  if (!strcmp(command, "number")) {
    expect(it, "the call's result", cw_set_number(game, first, (int32_t)next(it)), 0);
  } else if (!strcmp(command, "deck")) {
    set_deck(it, first);
  } else if (!strcmp(command, "new")) {
    uint64_t low = (uint64_t)next(it), high = (uint64_t)next(it);
    compare(it, cw_new_game(game, first, high << 32 | low));
  } else if (!strcmp(command, "take")) {
    it->decisions++;
    compare(it, cw_apply(game, first));
  } else if (!strcmp(command, "bot")) {
    int32_t budget = (int32_t)next(it), words = cw_advise(game, first, budget, (uint64_t)next(it));
    expect(it, "the bot's choice", words < 0 ? words : cw_words(game)[0], next(it));
  } else if (!strcmp(command, "save")) {
    save_and_load(it, whole);
  } else if (!strcmp(command, "limit")) {
    expect(it, "the call's result", cw_apply(game, first), CW_LIMIT);
    expect(it, "the state's hash", cw_hash(game), next(it));
  } else {
    fail(it, "this is no line of a recorded game");
  }
}

static int check(const char *name) {
  replay it = {fopen(name, "r"), cw_open(CW_VERSION), 0, ""};
  char command[20] = "";
  int line = 1;
  if (!it.file || !it.game)
    fail(&it, it.file ? "there is no memory for the game" : "the file cannot be read");
  else if (fscanf(it.file, "%19s", command) != 1 || strcmp(command, "cardwright-check") || next(&it) != 1)
    fail(&it, "this is not a recorded game of version 1");
  while (!*it.fault && strcmp(command, "end")) {
    line++;
    if (fscanf(it.file, "%19s", command) != 1) fail(&it, "the file is cut short");
    else if (strcmp(command, "end")) follow(&it, command);
  }
  if (!*it.fault && cw_status(it.game) < 0) fail(&it, "no game has begun");
  if (*it.fault) fprintf(stderr, "%s:%d: %s\n", name, line, it.fault);
  else printf("%s: %d decisions agree, up to %lu\n", name, it.decisions, (unsigned long)cw_hash(it.game));
  if (it.file) fclose(it.file);
  cw_close(it.game);
  return !*it.fault;
}

int main(int count, char **names) {
  int passed = 0;
  if (count < 2) {
    fputs("usage: check FILE...\n", stderr);
    return 2;
  }
  for (int it = 1; it < count; it++) passed += check(names[it]);
  return passed == count - 1 ? 0 : 1;
}
