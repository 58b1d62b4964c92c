"""Merging another copy of a campaign into this one, by uids and edits, for every table alike."""
