"""Finds a recipe's rows, columns and next link again after a redesign."""
