"""The `augment` study: its options, the stages on one split, and the checks of what they made."""
