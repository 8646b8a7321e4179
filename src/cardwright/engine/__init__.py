"""Compiled rules at work: executors, games, views and batches."""
