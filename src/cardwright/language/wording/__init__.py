"""Card text, generated from the rules. It knows English; a game's words come from its pack."""
