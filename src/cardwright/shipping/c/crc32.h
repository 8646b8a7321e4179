/* CRC-32, as zlib has it, of little-endian words. `earlier` is that of all that came before. */
#ifndef CARDWRIGHT_CRC32_H
#define CARDWRIGHT_CRC32_H

#include <stdint.h>

static inline uint32_t crc32_of(const int32_t *words, int32_t count, uint32_t earlier) {
  uint32_t crc = ~earlier;
  for (int32_t place = 0; place < count; place++) {
    crc ^= (uint32_t)words[place];
    for (int bit = 0; bit < 32; bit++) crc = (crc >> 1) ^ (crc & 1 ? 0xEDB88320u : 0);
  }
  return ~crc;
}

#endif
