"""The page and the summary that a study is read in."""
