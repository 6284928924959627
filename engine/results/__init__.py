"""Stored results, read into one model of labelled cells."""
