"""Training with Lightning: devices, callbacks, and a fit for each split."""
