"""What is noted about a page so that the audit can judge it when the run ends."""
