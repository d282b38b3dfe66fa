"""What the user's clicks and edits do to a recipe, and what there is to show for it. No Qt."""
