"""Writes every illustration into the pack."""

from art.plate import FOLDER, draw
from art.species import SPECIES

FOLDER.mkdir(parents=True, exist_ok=True)
for snake in SPECIES:
    (FOLDER / f"{snake.file}.svg").write_bytes(draw(snake).encode())
print(f"Drew {len(SPECIES)} snakes in {FOLDER}")
