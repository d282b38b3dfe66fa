"""How languages write numbers and dates, and small pieces of Rowpick's own sentences."""
