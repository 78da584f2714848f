"""From a user's file to rows that are split and scaled. No torch."""
