"""Each species' build, colours and pattern, by family."""

from art.species import colubrids, constrictors, elapids, vipers

SPECIES = (*elapids.SPECIES, *colubrids.SPECIES, *vipers.SPECIES, *constrictors.SPECIES)
